"""The workspace's file, read as the user has said."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

import zsc
from zsc.files.cells import cell_text
from zsc.files.fields import sample_fields
from zsc.files.formats.reading import open_table, sheet_titles
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.files.texts import table_of
from zsc.model.texts import normalised
from zsc.workspace.listening import for_the_page, listening

FOLDER = "file"
MOST_ROWS = 500_000
_ROWS_SHOWN, _CHARACTERS_SHOWN = 6, 200


@dataclass(frozen=True)
class Reading:
    """What the user has said about the file. zsc works out the rest."""

    text_columns: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    header_rows: int | None = None
    confirmed: bool = False
    format: str | None = None


@dataclass
class Source:
    """If the file has no `texts`, `problem` says why. `keys` are the texts in the form in which answers name them."""

    file: Path
    reading: Reading
    sheets: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    first_rows: list[list[str]] = field(default_factory=list)
    opened: "zsc.Texts | None" = None
    texts: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    rows_of: dict[str, list[int]] = field(default_factory=dict)
    folded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str | None = None

    @property
    def text_columns(self) -> list[str]:
        return self.opened.text_columns if self.opened else list(self.reading.text_columns)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.text_columns, self.keys]).encode()).hexdigest()

    @property
    def is_ready(self) -> bool:
        return bool(self.texts) and self.reading.confirmed

    def text_at(self, row: int) -> str:
        if not 0 <= row < len(self.keys) or not self.keys[row]:
            raise zsc.ZscError(f"Row {row + 1:,} has no text.")
        return self.keys[row]


def file_in(workspace: Path) -> Path:
    # A file browser may have left a hidden file of its own there.
    return min((workspace / FOLDER).iterdir(), key=lambda one: one.name.startswith("."))


def read(workspace: Path, reading: Reading) -> Source:
    source = Source(file_in(workspace), reading)
    try:
        with listening() as heard:
            source.sheets = sheet_titles(source.file)
            _read_texts(source)
    except zsc.ZscError as error:
        source.problem = for_the_page(error)
    source.notes = list(dict.fromkeys(map(for_the_page, [*heard.warnings, *heard.notices])))
    return source


def _read_texts(source: Source) -> None:
    columns = source.reading.text_columns
    options = {name: getattr(source.reading, name) for name in ("sheet", "format", "encoding", "header_rows")}

    def show(table: Table) -> None:
        fields, rows = list(sample_fields(table)), islice(table.rows(), _ROWS_SHOWN)
        source.columns = [valid(one.name) for one in fields]
        source.first_rows = [[cell_text(one.cell(row))[:_CHARACTERS_SHOWN] for one in fields] for row in rows]

    # First, so that the user has columns to choose from even if zsc cannot tell which has the texts.
    show(open_table(source.file, ReadOptions(**options), columns))
    opened = zsc.read_texts(source.file, columns, **options)
    show(table_of(opened))
    if len(opened) > MOST_ROWS:
        raise zsc.ZscError(f"The file has more than the page's limit of {MOST_ROWS:,} rows. Label it with `zsc run`.")
    source.opened, source.texts = opened, list(map(valid, opened))
    source.keys = list(map(normalised, source.texts))
    source.folded = [key.casefold() for key in source.keys]
    for row, key in enumerate(source.keys):
        source.rows_of.setdefault(key, []).append(row)


def valid(text: str) -> str:
    """JSON can hold half a surrogate pair, which neither a reply nor the store can."""
    return text if text.isascii() else text.encode(errors="replace").decode()
