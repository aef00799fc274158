"""`zsc.read_texts`: the texts in a user's file, with the rest of each row kept for the output."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, tee
from numbers import Integral
from pathlib import Path

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, is_blank, quoted
from zsc.files.fields import Field, text_of
from zsc.files.formats.reading import open_table
from zsc.files.layout.first_row import judge_first_row
from zsc.files.layout.header import ROWS_COMPARED, Cells, has_numbers
from zsc.files.layout.label_cells import label_reader
from zsc.files.layout.other_rows import repeats_header, set_aside
from zsc.files.layout.text_columns import no_texts, text_fields, text_fields_like
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.runtime.console import notice


class Texts:
    """The texts of a file, one for each row. They are read afresh in each loop, so a file of any size will do."""

    def __init__(self, table: Table, fields: Sequence[Field], length: int) -> None:
        self._table, self._fields, self._length = table, fields, length

    @property
    def name(self) -> str:
        """The file's name as messages give it."""
        return self._table.name

    @property
    def columns(self) -> list[str]:
        """The names of all the file's columns."""
        return list(self._table.columns)

    @property
    def text_columns(self) -> list[str]:
        """The names of the columns that the texts come from."""
        return [field.name for field in self._fields]

    def __iter__(self) -> Iterator[str]:
        return texts_of(self._table, self._table.rows(), self._fields)

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Texts in the column {' + '.join(map(repr, self.text_columns))} of {self.name}>"

    def labels(self, column: str = "label", *, sentiment: bool = False) -> list[str]:
        """Each row's cell in a column of known labels, which `fit` and `evaluate` take as `y`.

        With `sentiment`, the labels get the tones in any column `sentiment` that goes with them.
        """
        index = self._table.column(column, "label__column")
        if any(field.column == index for field in self._fields):
            raise ZscError(
                f"The column {column!r} is both the texts and the labels.",
                Remedy("Give $text_columns.", text_columns=...),
            )
        read = label_reader(self._table, index, sentiment)
        return ["" if repeats_header(self._table, row) else read(row) for row in self._table.rows()]

    def by_column(self) -> list["Texts"]:
        """The texts of each of the `text_columns` by itself."""
        return [Texts(self._table, [field], self._length) for field in self._fields]

    def sample(self, rows: int, seed: int = 0) -> "Texts":
        """This many rows, drawn at random and kept in the file's order."""
        check_rows_to_draw(rows)
        positions = random.Random(seed).sample(range(len(self)), min(rows, len(self)))
        return Texts(self._table.only(sorted(positions)), self._fields, len(positions))


def read_texts(
    file: Path | str,
    text_columns: str | Sequence[str] = (),
    *,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_rows: int | None = None,
    usual_columns: Sequence[str] = (),
    usual_encoding: str | None = None,
    other_columns: Sequence[str] = (),
) -> Texts:
    """Open a table, a text file or a folder of text files.

    Args:
        file: The path, or "-" for standard input.
        text_columns: The column that holds the texts, or several to join. By default zsc finds it, or asks.
        format: "csv", "tsv", "xlsx", "json", "jsonl", "parquet", "sav" or "lines", if the file's name does not say.
        encoding: The encoding of a text file that is not UTF-8, such as "cp1252".
        sheet: The title of the worksheet to read.
        header_rows: How many rows the header has. Give 0 if the first row is already a record.
        usual_columns: The text columns of an earlier file, such as a model's `text_columns_`. They stand in for
            `text_columns` unless this file has only one column.
        usual_encoding: The encoding of an earlier file, such as a model's `encoding_`. It stands in for `encoding`
            unless this file is UTF-8.
        other_columns: Further names that the header is known to hold, which help to find it below a title.
    """
    options = ReadOptions(encoding, sheet, format, header_rows, usual_encoding=usual_encoding)
    return texts_in(Path(file), options, names_in(text_columns), usual_columns, other_columns)


def texts_in(
    file: Path,
    options: ReadOptions,
    requested: Sequence[str],
    usual_columns: Sequence[str],
    other_columns: Sequence[str] = (),
) -> Texts:
    table, length = set_aside(open_table(file, options, [*(requested or usual_columns), *other_columns]))
    # A single column leaves no doubt, and nor does a folder or an e-mail.
    has_choice = len(table.columns) > 1 and not file.is_dir() and file.suffix.lower() != ".eml"
    fields = text_fields(table, requested or (usual_columns if has_choice else ()))
    texts = Texts(table, fields, length)
    if not any(texts):
        raise no_texts(table, fields)
    check_doubts(table, fields, chosen_by_zsc=not (requested or usual_columns))
    return texts


def texts_of(table: Table, rows: Iterable[Cells], fields: Sequence[Field]) -> Iterator[str]:
    at, last = fields[0].column if len(fields) == 1 and not fields[0].path else None, table.columns[-1]
    for row in rows:
        cell = None if at is None or row[-1] == last else row[at]
        # Most cells are their own text.
        if type(cell) is str and cell[:1].isalnum() and cell.isascii():
            yield cell
        else:
            yield "" if repeats_header(table, row) else text_of(row, fields)


def in_step(texts: Texts, readers: int) -> Texts:
    """The same texts, whose first readers share one pass over the file. All of those must keep pace with the first."""
    shared = list(tee(texts._table.rows(), readers))
    table = replace(texts._table, rows=lambda: shared.pop() if shared else texts._table.rows())
    return Texts(table, texts._fields, len(texts))


def read_more_texts(file: Path, text_columns: Sequence[str], sheet: str | None, encoding: str | None) -> Texts:
    """The texts of a further file, from the first file's text columns if it has them."""
    options = ReadOptions(encoding, sheet, holds="unlabelled")
    table, length = set_aside(open_table(file, options, text_columns))
    return Texts(table, text_fields_like(table, text_columns), length)


def check_rows_to_draw(rows: int) -> None:
    if not isinstance(rows, Integral) or rows < 1:
        raise ZscError(f"The number of rows to draw is {rows!r}. Give a whole number, 1 or more.")


def names_in(columns: str | Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def table_of(texts: Texts) -> Table:
    if not isinstance(texts, Texts):
        raise ZscError(f"The texts are a {type(texts).__name__}, with no file behind them. Give what read_texts gave.")
    return texts._table


def check_doubts(table: Table, fields: Sequence[Field], *, chosen_by_zsc: bool) -> None:
    """Refuse a column of texts that may not have been read as its owner means it."""
    first, body = fields[0], list(islice(table.rows(), ROWS_COMPARED))
    if table.is_sheet and table.origin:
        # A formula with no stored value is an error, which should come before any text is labelled.
        for row in table.rows():
            text_of(row, fields)
    if chosen_by_zsc and _holds_whole_rows(first, body):
        raise ZscError(
            f"The column {quoted(first.name)} of {table.name} seems to hold whole rows, as when a spreadsheet has "
            "opened a CSV file with the wrong separator.\nUse the original file, or split it with Text to Columns.",
            Remedy("If they are texts, name that column with $text_columns.", text_columns=...),
        )
    if table.header_assumed and not table.subheaders and judge_first_row(table.columns, body) != "header":
        raise ZscError(
            f"The row of {table.name} that holds {quoted(first.name)} could be the header or the first record.",
            Remedy("If it is the header, add $header_rows.", header_rows=1),
            Remedy("If it is a record, add $header_rows.", header_rows=0),
        )
    if chosen_by_zsc and all(is_blank(first.cell(row)) or has_numbers([first.cell(row)]) for row in table.rows()):
        raise ZscError(
            f"The column {quoted(first.name)} of {table.name} holds only numbers or dates.",
            Remedy("Give $text_columns the column of texts, or this one if you mean it.", text_columns=...),
        )
    if any(map(first.joins_items, body)):
        notice(f"A row of {table.name} has several texts in {quoted(first.name)}, which are joined and get one label.")


def _holds_whole_rows(field: Field, body: Sequence[Cells]) -> bool:
    """Whether the name and every cell have a separator with no space after it."""
    cells = [field.name, *filter(None, (cell_text(field.cell(row)) for row in body))]
    return len(cells) > 1 and any(all(re.search(f"{mark}\\S", cell) for cell in cells) for mark in ",;")
