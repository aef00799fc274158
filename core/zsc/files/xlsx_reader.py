"""Reading one worksheet of an Excel workbook."""

import math
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import cell_text, folded, listed, quoted
from zsc.files.header import SAMPLE_ROWS, Header, extent, find_header, report_title
from zsc.files.source import Source
from zsc.files.table import Table
from zsc.runtime.console import notice

# Excel spells control codes as _x000D_, and openpyxl leaves them so.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


def read_xlsx(source: Source, wanted: str | None, expect: Sequence[str]) -> Table:
    """The sheet is held in memory, since parsing it is slow and Excel limits its size."""
    with _opened(source, formulas=True) as book:
        sheet, header = _choose_sheet(source, book.worksheets, wanted, expect)
        name = source.name if len(book.worksheets) == 1 else f"{source.name} (sheet {quoted(sheet.title)})"
        content = _Content()
        content.read(sheet)
    if content.formulas:
        with _opened(source, formulas=False) as book:
            content.read_results(book[sheet.title])

    report_title(name, content.rows, header)
    names, *body = content.rows[header.position :]
    body = [row for row in body if extent(row)]
    width = max(map(extent, [names, *body]))

    def padded(row: list[Any]) -> list[Any]:
        return row[:width] + [None] * (width - len(row))

    formats = {column: found.pop() for column, found in content.number_formats.items() if len(found) == 1}
    return Table(name, [cell_text(cell) for cell in padded(names)], lambda: map(padded, body), number_formats=formats)


def read_titles(source: Source) -> list[str]:
    with _opened(source, formulas=True) as book:
        return [sheet.title for sheet in book.worksheets]


class _Content:
    """A sheet's cells, where its formulas are, and how each column shows its numbers and dates."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self.formulas: defaultdict[int, list[int]] = defaultdict(list)
        self.number_formats: defaultdict[int, set[str]] = defaultdict(set)

    def read(self, sheet: Any, most_rows: int = limits.XLSX_ROWS) -> None:
        for position, cells in enumerate(islice(_cell_rows(sheet), most_rows)):
            row = [self._value(column, cell) for column, cell in enumerate(cells)]
            while row and row[-1] is None:
                row.pop()
            self.rows.append(row)
            for column in range(len(row)):
                if cells[column].data_type == "f":
                    self.formulas[position].append(column)

    def read_results(self, sheet: Any) -> None:
        """Put each formula's saved result in its place. One that was never calculated stays, as text."""
        for position, cells in enumerate(islice(_cell_rows(sheet), len(self.rows))):
            for column in self.formulas.get(position, ()):
                if cells[column].value is not None or cells[column].data_type == "str":
                    self.rows[position][column] = self._value(column, cells[column])

    def _value(self, column: int, cell: Any) -> Any:
        value = cell.value
        if cell.data_type == "f":
            return value if isinstance(value, str) else getattr(value, "text", "")
        if isinstance(value, str):
            return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
        if value is not None and not isinstance(value, bool):
            self.number_formats[column].add(cell.number_format)
        if isinstance(value, datetime) and value.time() == time() and is_datetime(cell.number_format.lower()) == "date":
            return value.date()
        return value


def _cell_rows(sheet: Any) -> Iterator[Any]:
    # Some exporters state a wrong size, to which openpyxl would cut or pad the sheet.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _choose_sheet(source: Source, sheets: list[Any], wanted: str | None, expect: Sequence[str]) -> tuple[Any, Header]:
    """The sheet asked for; or the first that has the text column; or the one with the most text, not a cover."""
    if wanted is None:
        candidates = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    else:
        candidates = [sheet for sheet in sheets if folded(sheet.title) == folded(wanted)]
        if not candidates:
            titles = listed(sheet.title for sheet in sheets)
            raise ZscError(f"{source.name} has no sheet {quoted(wanted)}. Give --sheet one of its sheets: {titles}.")

    filled = []
    for sheet in candidates:
        top = _Content()
        top.read(sheet, SAMPLE_ROWS)
        if header := find_header(top.rows, expect):
            size = sum(len(cell) for row in top.rows for cell in row if isinstance(cell, str))
            filled.append((sheet, header, math.inf if header.named else size))
    if not filled:
        where = source.name if wanted is None else f"sheet {quoted(wanted)} of {source.name}"
        raise ZscError(f"The first {SAMPLE_ROWS} rows of {where} are empty. Put the table at the top of a sheet.")
    chosen, header, _ = max(filled, key=lambda found: found[2])
    if others := [sheet.title for sheet, *_ in filled if sheet is not chosen]:
        notice(f"Reading sheet {quoted(chosen.title)} of {source.name}, not {listed(others)}. --sheet picks another.")
    return chosen, header


@contextmanager
def _opened(source: Source, *, formulas: bool) -> Iterator[Any]:
    try:
        with source.path.open("rb") as stream, warnings.catch_warnings():
            # These are about styles and extensions, which are not read.
            warnings.filterwarnings("ignore", module="openpyxl")
            unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            if unpacked > limits.WORKBOOK_UNPACKED_BYTES:
                raise ZscError(
                    f"{source.name} unpacks to {unpacked >> 20:,} MB, over the limit of "
                    f"{limits.WORKBOOK_UNPACKED_BYTES >> 20:,} MB. Save the sheet as CSV."
                )
            yield openpyxl.load_workbook(stream, read_only=True, data_only=not formulas, keep_links=False)
    except (ZscError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own: damage shows as almost any kind.
        raise ZscError(
            f"{source.name} is damaged, has a password or is not an xlsx workbook. "
            "Open it in a spreadsheet and save it as xlsx or CSV."
        ) from error
