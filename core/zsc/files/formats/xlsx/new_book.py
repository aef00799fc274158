"""Writing a table as a new workbook, in which text stays text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter  # type: ignore[import-untyped]
from openpyxl.utils.cell import get_column_letter

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import cell_text, length_in_excel, quoted
from zsc.files.formats.xlsx.reader import SheetTable
from zsc.files.table import CHOICES_SHEET, Choices, Table

_EXCEL_DIGITS = 15
# Excel's calendar has a 29 February 1900, so programs disagree on the days before it.
_FIRST_DATE = (1900, 3)
_TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_OTHER_FORMAT = "Write .csv, .jsonl or .parquet instead."
_LINK_STARTS = ("http://", "https://", "mailto:")
_LONGEST_LINK = 2079


class _Look(NamedTuple):
    """The number formats and the links of one row, by column."""

    formats: Mapping[int, int | str]
    links: Mapping[int, str]


class _Unrounded(float):
    """XlsxWriter formats numbers to 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def check_fits_xlsx(table: Table) -> None:
    for position, row in enumerate(chain([table.columns], table.all_rows())):
        _check_row(table.name, table.columns, position, row)


def write_new_book(
    path: Path, names: Sequence[str], source: Table, rows: Iterable[Sequence[Any]], choices: Choices | None = None
) -> None:
    """`rows` include the header."""
    book = xlsxwriter.Workbook(str(path), {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True})
    sheet = book.add_worksheet()
    style = cache(lambda number_format: book.add_format({"num_format": number_format}))
    sheet.freeze_panes(len(source.titles) + 1, 0)
    # A date in a column that is too narrow shows as ####.
    sheet.set_column(0, len(names) - 1 - bool(choices), 20)
    looks, position = _looks(source), 0
    try:
        for position, row in enumerate(rows):
            _check_row(source.name, names, position, row)
            _write_row(sheet, position, row, looks.get(position - 1, _Look({}, {})), style)
        if choices:
            _offer(book, sheet, choices, (position, len(names) - 1), style("@"))
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    finally:
        # Windows cannot remove a scratch file while it is open.
        for own in book.worksheets():
            with suppress(OSError):
                own.row_data_fh.close()


def _offer(book: Any, sheet: Any, choices: Choices, last_cell: tuple[int, int], as_text: Any) -> None:
    """The options stand on a hidden sheet, since a list within the rule holds only 255 characters and no comma."""
    options = book.add_worksheet(CHOICES_SHEET)
    options.hide()
    for position, option in enumerate(choices.options):
        options.write_string(position, 0, option, as_text)
    last_row, column = last_cell
    # As text, a class such as 007 or 1-2 is not turned into a number or a date when it is chosen.
    sheet.set_column(column, column, 30, as_text)
    rule = {"validate": "list", "source": f"={CHOICES_SHEET}!$A$1:$A${len(choices.options)}"}
    sheet.data_validation(1, column, max(last_row, 1), column, rule | {"show_error": choices.strict})


def _looks(source: Table) -> dict[int, _Look]:
    """The look of each row that was picked from a worksheet."""
    origin = source.origin
    if not isinstance(origin, SheetTable) or source.positions is None:
        return {}
    places = {original: place for place, original in enumerate(source.positions)}
    addresses = origin.sheet.book.relations(origin.sheet.part)
    looks = {}
    for original, row in enumerate(origin.rows()):
        if original not in places:
            continue
        formats, links = {}, {}
        for at, column in enumerate(origin.columns):
            if column in row.formats:
                formats[at] = row.formats[column]
            key, place = origin.sheet.links.get(f"{get_column_letter(column)}{row.number}", ("", ""))
            if key in addresses:
                links[at] = addresses[key].target + (f"#{place}" if place else "")
        looks[places[original]] = _Look(formats, links)
    return looks


def _write_row(sheet: Any, position: int, row: Sequence[Any], look: _Look, style: Any) -> None:
    for column, link in look.links.items():
        if link.startswith(_LINK_STARTS) and len(link) <= _LONGEST_LINK:
            # The cell's value, written next, replaces the address as what the cell shows.
            sheet.write_url(position, column, link)
    for column, cell in enumerate(row):
        if isinstance(cell, bool):
            sheet.write_boolean(position, column, cell)
        elif _is_excel_number(cell):
            number = cell if isinstance(cell, int) else _Unrounded(cell)
            sheet.write_number(position, column, number, style(look.formats.get(column, "General")))
        elif default := _excel_time_format(cell):
            sheet.write_datetime(position, column, cell, style(look.formats.get(column, default)))
        elif text := cell_text(cell):
            sheet.write_string(position, column, text, style("@") if text[0] in "=+-@" else None)


def _is_excel_number(cell: Any) -> bool:
    """Whether Excel keeps every digit: it would round a long id."""
    if isinstance(cell, int):
        return len(str(abs(cell))) <= _EXCEL_DIGITS
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= _EXCEL_DIGITS
    return isinstance(cell, float) and math.isfinite(cell)


def _excel_time_format(cell: Any) -> str | None:
    """None unless the cell is a date or time that Excel holds: it has no time zones and stops at milliseconds."""
    if isinstance(cell, date) and (cell.year, cell.month) < _FIRST_DATE:
        return None
    if isinstance(cell, datetime | time) and (cell.tzinfo or cell.microsecond % 1000):
        return None
    if isinstance(cell, timedelta) and (cell.days < 0 or cell.microseconds % 1000):
        return None
    return next((found for kind, found in _TIME_FORMATS.items() if isinstance(cell, kind)), None)


def _check_row(name: str, columns: Sequence[str], position: int, row: Sequence[Any]) -> None:
    if position >= limits.XLSX_ROWS:
        raise ZscError(f"{name} has more rows than the {limits.XLSX_ROWS - 1:,} that xlsx holds. {_OTHER_FORMAT}")
    if len(row) > limits.XLSX_COLUMNS:
        raise ZscError(
            f"{len(row):,} columns are more than the {limits.XLSX_COLUMNS:,} that xlsx holds. {_OTHER_FORMAT}"
        )
    for column, cell in zip(columns, row, strict=True):
        if (length := length_in_excel(cell)) > limits.XLSX_CELL_CHARACTERS:
            raise ZscError(
                f"{name}, row {position + 1}, has {length:,} characters in column {quoted(column)}, and an xlsx cell "
                f"holds {limits.XLSX_CELL_CHARACTERS:,}. {_OTHER_FORMAT}"
            )
