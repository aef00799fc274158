"""A project's files, read as the user has said, and one question's texts in all of them."""

import hashlib
import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import zsc
from zsc.files.cells import cell_text, folded
from zsc.files.fields import Field, sample_fields
from zsc.files.formats.reading import open_table, sheet_titles
from zsc.files.layout.other_rows import set_aside
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.files.texts import table_of
from zsc.model.texts import normalised
from zsc.workspace.listening import for_the_page, listening

MOST_ROWS = 500_000
_ROWS_SHOWN, _CHARACTERS_SHOWN = 5, 200
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Reading:
    """What the user has said about a file. zsc works out the rest."""

    sheet: str | None = None
    encoding: str | None = None
    header_rows: int | None = None
    format: str | None = None


@dataclass(eq=False)
class Wave:
    """If the file has no `table`, `problem` says why. `suggested` are the columns that zsc takes for the texts."""

    number: int
    name: str
    file: Path
    reading: Reading
    sheets: list[str] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)
    first_rows: list[list[str]] = field(default_factory=list)
    suggested: list[str] = field(default_factory=list)
    table: Table | None = None
    rows: int = 0
    notes: list[str] = field(default_factory=list)
    problem: str | None = None

    def column(self, name: str) -> str | None:
        """What this file calls the column, whose case and padding may differ."""
        return name if name in self.fields else next((own for own in self.fields if folded(own) == folded(name)), None)

    @cached_property
    def cells(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {name: [] for name in self.fields}
        # Equal cells share their memory.
        shared = lru_cache(maxsize=2**16, typed=True)(lambda cell: cell)
        for row in self.table.rows() if self.table else ():
            for name, one in self.fields.items():
                found[name].append(shared(cell_text(one.cell(row))))
        return found


class Part(NamedTuple):
    """A question's texts in one wave. They are the rows from `start` on."""

    wave: Wave
    opened: "zsc.Texts"
    columns: list[str]
    start: int
    digest: str

    @property
    def rows(self) -> range:
        return range(self.start, self.start + self.wave.rows)


class Corpus:
    """One question's texts, wave after wave. `keys` are the texts in the form in which answers name them."""

    def __init__(self, columns: Iterable[tuple[Wave, Sequence[str]]]) -> None:
        self.parts: list[Part] = []
        self.texts: list[str] = []
        self.keys: list[str] = []
        self.rows_of: dict[str, list[int]] = {}
        for wave, wanted in columns:
            names = [own for own in map(wave.column, wanted) if own]
            if wave.table and names and len(names) == len(wanted):
                opened = zsc.Texts(wave.table, [wave.fields[name] for name in names], wave.rows)
                keys = list(map(normalised, texts := list(map(valid, opened))))
                self.parts.append(Part(wave, opened, names, len(self.keys), digest(keys)))
                self.texts += texts
                self.keys += keys
        for row, key in enumerate(self.keys):
            self.rows_of.setdefault(key, []).append(row)

    @property
    def waves(self) -> list[tuple[str, int]]:
        """What stands for each wave's texts, and how many they are."""
        return [(part.digest, part.wave.rows) for part in self.parts]

    @cached_property
    def searched(self) -> list[str]:
        return list(map(as_searched, self.keys))

    def part_at(self, row: int) -> Part:
        return self.parts[bisect_right(self.parts, row, key=lambda part: part.start) - 1]

    def part_of(self, wave: int) -> Part:
        if not (part := next((one for one in self.parts if one.wave.number == wave), None)):
            raise zsc.ZscError("That wave is gone. It may have been removed in another tab.")
        return part

    def text_at(self, row: int) -> str:
        if not 0 <= row < len(self.keys) or not self.keys[row]:
            raise zsc.ZscError(f"Row {row + 1:,} has no text.")
        return self.keys[row]


def folder_of(project: Path, name: str, number: int) -> Path:
    """Release 1.1 had only the first of each, which stays where it was."""
    return project / (name if number == 1 else f"{name}-{number}")


def file_in(project: Path, wave: int) -> Path:
    # A file browser may have left a hidden file of its own there.
    return min(folder_of(project, "file", wave).iterdir(), key=lambda one: one.name.startswith("."))


def read(project: Path, number: int, name: str, reading: Reading, columns: Sequence[str]) -> Wave:
    """The questions' `columns` help to find the header."""
    wave = Wave(number, name, file_in(project, number), reading)
    try:
        with listening() as heard:
            wave.sheets = sheet_titles(wave.file)
            _read_table(wave, columns)
    except zsc.ZscError as error:
        wave.problem = for_the_page(error)
    wave.notes = list(dict.fromkeys(map(for_the_page, [*heard.warnings, *heard.notices])))
    return wave


def _read_table(wave: Wave, columns: Sequence[str]) -> None:
    table = open_table(wave.file, ReadOptions(**asdict(wave.reading)), columns)
    _show(wave, table)
    names = [folded(one.name) for one in wave.fields.values()]
    chosen = [name for name in columns if name and names.count(folded(name)) == 1]
    try:
        opened = zsc.read_texts(wave.file, chosen, **asdict(wave.reading))
        table, rows, wave.suggested = table_of(opened), len(opened), opened.text_columns
    except zsc.ZscError as error:
        # Which column holds the texts is for the user to say.
        asks = any(isinstance(one, zsc.Remedy) and "text_columns" in one.options for one in error.pieces)
        if chosen or not (asks or len(set(names)) < len(names)):
            raise
        table, rows = set_aside(table)
    if rows > MOST_ROWS:
        raise zsc.ZscError(f"The file has more than the page's limit of {MOST_ROWS:,} rows. Split it into waves.")
    _show(wave, table)
    # A column that is known by its place may hold a formula with no value, which is an error too.
    if placed := [wave.fields[name] for name in columns if name in wave.fields and name not in chosen]:
        list(zsc.Texts(table, placed, rows))
    wave.table, wave.rows = table, rows


def _show(wave: Wave, table: Table) -> None:
    """A column that has no name, or another's, is known by its place."""
    fields: dict[str, Field] = {}
    for one in sample_fields(table):
        name = valid(one.name)
        is_own = name and folded(name) not in map(folded, fields)
        fields[name if is_own else f"{name} (column {one.column + 1})".strip()] = one
    rows = islice(table.rows(), _ROWS_SHOWN)
    wave.first_rows = [[cell_text(one.cell(row))[:_CHARACTERS_SHOWN] for one in fields.values()] for row in rows]
    wave.fields = fields


def as_searched(text: str) -> str:
    return (text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def valid(text: str) -> str:
    """JSON can hold half a surrogate pair, which neither a reply nor the store can."""
    return text if text.isascii() else text.encode(errors="replace").decode()
