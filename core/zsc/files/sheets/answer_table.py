"""A file of answers as it stands at one moment, and the ways to change it."""

import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import (
    Literal,
    cell_text,
    label_text,
    length_in_excel,
    listed,
    literal_cells,
    quoted,
    without_apostrophe,
)
from zsc.files.formats import amending
from zsc.files.formats.amending import Cells, Change, CsvStyle, JsonLinesStyle
from zsc.files.formats.detection import BY_SUFFIX, format_of
from zsc.files.formats.reading import read_table, sheet_titles
from zsc.files.formats.writing import check_format, write_table
from zsc.files.layout.other_rows import without_totals
from zsc.files.limits import XLSX_CELL_CHARACTERS
from zsc.files.source import NoRowsError, ReadOptions, Source
from zsc.files.table import Table
from zsc.runtime.atomic import scratch_folder
from zsc.runtime.user_files import Stamp, append

_COLUMNS = ["text", "label"]


class AnswerTable:
    """`answers` has each text's label. Of several rows for one text, the last counts."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path, self._encoding = path, encoding
        self._source: Source | None = None
        self._table = Table(path.name, _COLUMNS, lambda: iter(()))
        self._format = path.suffix.lower().removeprefix(".")
        if BY_SUFFIX.get(path.suffix.lower()) == "sav":
            raise ZscError(
                f"zsc cannot add answers to {path.name}, which is an SPSS file.",
                Remedy("Give $answers a .csv file instead.", answers=...),
            )
        if path.exists() and path.stat().st_size:
            source = Source(path, ReadOptions(encoding, holds="answers"))
            with suppress(NoRowsError):
                self._table = _find_table(source)
                self._source, self._format = source, format_of(source, _COLUMNS)
        (self._text,), (self._label,) = map(self._table.matching, _COLUMNS)
        rows = map(self._as_read, without_totals([*self._table.subheaders, *self._table.rows()], self._label))
        self.answers = {text: label or None for text, label in rows if text}
        self._style: CsvStyle | JsonLinesStyle | None = None
        if self._source and self._format in ("csv", "tsv"):
            self._style = CsvStyle.of(self._source, self._table, [self._text, self._label])
        elif self._source and self._format in ("json", "jsonl"):
            self._style = JsonLinesStyle.of(self._source, self._table)

    @property
    def takes_lines(self) -> bool:
        """Whether rows can be added to the file itself, at a cost that does not grow with it."""
        return self._style is not None

    def add_lines(self, path: Path, answers: Mapping[str, str | None]) -> Stamp:
        """To the file or a copy of it. Afterwards, this table can add more lines but write no other change."""
        assert self._style
        assert self._source
        encoding, style = self._source.encoding, self._style

        def encoded(text: str) -> bytes:
            return text.encode(encoding).removeprefix("".encode(encoding))

        lines = "".join(style.line(self._cells({self._text: text, self._label: own})) for text, own in answers.items())
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - 4, 0))
            is_ended = stream.read().endswith((encoded("\n"), encoded("\r")))
        return append(path, encoded(lines if is_ended else style.end + lines))

    def check_holds(self, text: str) -> None:
        if self._format == "xlsx" and (length := length_in_excel(text)) > XLSX_CELL_CHARACTERS:
            raise ZscError(
                f"One of the texts has {length:,} characters, and a cell of {self._path.name} holds "
                f"{XLSX_CELL_CHARACTERS:,}.",
                Remedy("Give $answers a .csv file instead.", answers=...),
            )
        # Many TSV files have no quoting, so the reader takes such lines for rows.
        if self._format == "tsv" and "\t" in text and ("\n" in text or "\r" in text):
            raise ZscError(
                f"{self._path.name} cannot hold {quoted(text)}, which has both a tab and a line break.",
                Remedy("Give $answers a .csv file instead.", answers=...),
            )
        if self._source and self._format not in ("xlsx", "parquet"):
            try:
                cell_text(text).encode(self._source.encoding)
            except UnicodeEncodeError as error:
                raise ZscError(
                    f"{self._path.name} is in {self._source.encoding}, which lacks the {error.object[error.start]!r} "
                    f"of {quoted(text)}. Save it as UTF-8, which Excel calls 'CSV UTF-8'."
                ) from error

    def check_can_grow(self) -> None:
        """Try a new row on a copy, so that a layout which cannot take one is refused before any answer is given."""
        if self._source is None:
            check_format(self._path, self._table, 0, some_rows=True)
            return
        trial = f"A trial after {len(self.answers)} answers"
        with scratch_folder(self._path.resolve().parent) as scratch, suppress(ValueError):
            self.write_with_rows(draft := scratch / "new" / self._path.name, {trial: None})
            if AnswerTable(draft, self._encoding).answers == self.answers | {trial: None}:
                return
        raise ZscError(
            f"zsc cannot add rows to {self._path.name} and leave the rest as it is. Make it a plain table that ends "
            "with its last answer, with no totals or anything else around it.",
            Remedy("Or give $answers another name.", answers=...),
        )

    def write_with_rows(self, draft: Path, answers: Mapping[str, str | None]) -> list[str]:
        """Return the texts that were written. A format without lines takes only the first."""
        rows = [{self._text: text, self._label: label} for text, label in answers.items()]
        if self.takes_lines:
            self.add_lines(shutil.copyfile(self._path, draft), answers)
        elif self._source is None:
            self._write_new(draft, [list(self._cells(row).values()) for row in rows])
        else:
            self._write(draft, rows[0])
            return list(answers)[:1]
        return list(answers)

    def write_with_label(self, draft: Path, texts: Collection[str], label: str | None) -> None:
        self._write(draft, {self._label: label}, in_rows_of=texts)

    def write_without(self, draft: Path, text: str) -> None:
        """Any other cells of the text's row are a person's, and stay."""
        self._write(draft, {self._text: None, self._label: None}, in_rows_of={text})

    def _cells(self, values: Cells) -> Cells:
        cells = {at: None if value is None else Literal(cell_text(value)) for at, value in values.items()}
        for cell in filter(None, cells.values()):
            self.check_holds(cell)
        return cells

    def _write_new(self, draft: Path, rows: list[list[Any]]) -> None:
        write_table(self._path, replace(self._table, rows=lambda: iter(rows)), {}, [[]] * len(rows), draft=draft)

    def _write(self, draft: Path, values: Cells, in_rows_of: Collection[str] | None = None) -> None:
        if self._source is None:
            self._write_new(draft, [])
            return
        cells = self._cells(values)
        change = Change(cells, None if in_rows_of is None else lambda row: self._as_read(row)[0] in in_rows_of)
        if self._format == "xlsx":
            from zsc.files.formats.xlsx.amending import amend_xlsx

            amend_xlsx(draft, self._table, change)
        elif self._format == "parquet":
            amending.amend_parquet(draft, self._source, self._table, change)
        elif self._format in ("json", "jsonl"):
            amending.amend_json(draft, self._source, self._table, change)
        else:
            amending.amend_csv(draft, self._source, self._table, change)

    def _as_read(self, row: list[Any]) -> tuple[str, str]:
        cells = [row[self._text], row[self._label]]
        text, label = cells if self._format in ("csv", "tsv") else literal_cells(cells)
        return without_apostrophe(cell_text(text)), label_text(label)


def _find_table(source: Source) -> Table:
    """In a workbook, it is the first sheet that has both columns."""
    titles: list[Any] = sheet_titles(source.path)
    problem = None
    for title in titles if len(titles) > 1 else [None]:
        try:
            table = read_table(source.read_as(replace(source.options, sheet=title)), _COLUMNS, may_be_empty=True)
        except ZscError as error:
            problem = problem or error
            continue
        if all(len(table.matching(name)) == 1 for name in _COLUMNS):
            return table
        problem = ZscError(
            f"{source.path.name} is not a file of answers, which has the columns 'text' and 'label'. "
            f"It has the columns {listed(table.columns)}.",
            Remedy("Give $answers another name.", answers=...),
        )
    assert problem
    raise problem
