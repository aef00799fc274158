"""Finding the table in a workbook."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, folded, is_blank, listed, quoted
from zsc.files.formats.xlsx.book import Book
from zsc.files.formats.xlsx.sheet import Area, Sheet, SheetRow
from zsc.files.layout.first_row import has_header, titles_above
from zsc.files.layout.header import SAMPLE_ROWS, Header, find_header, numbered_names
from zsc.files.layout.other_rows import MOST_FOOTERS
from zsc.files.source import Source
from zsc.files.spool import Spool
from zsc.files.table import Apart, Table


@dataclass(frozen=True)
class SheetTable:
    """Where a table lies in its worksheet. Rows and columns count from 1."""

    sheet: Sheet
    kept: Spool[SheetRow]
    top: int
    has_header: bool
    # The columns that have a name or a value.
    columns: list[int]
    # The first column to the right of all that the table's rows hold.
    free_column: int

    def rows(self) -> Iterator[SheetRow]:
        first = self.top + self.has_header
        return (row for row in self.kept if row.number >= first and not all(map(is_blank, row.values.values())))


def read_xlsx(source: Source, expect: Sequence[str]) -> Table:
    """The sheet is parsed once and its rows are kept on disk, since parsing is slow."""
    book = Book(source)
    sheet, top_rows, header = _choose_sheet(book, expect)
    name = source.name if len(book.sheets) == 1 else f"{source.name} (sheet {quoted(sheet.title)})"
    top, headed = header.position + 1, has_header(source, name, top_rows, header)

    kept = Spool(sheet.rows())
    names: dict[int, Any] = {}
    filled: set[int] = set()
    last = lowest = 0
    for row in kept:
        if row.number >= top:
            names = row.values if row.number == top else names
            if used := {column for column, value in row.values.items() if not is_blank(value)}:
                filled |= used
                lowest = row.number
            last = max(last, *row.values)
    last = max([last, *(area.right for area in sheet.merged if area.bottom >= top)])
    origin = SheetTable(sheet, kept, top, headed, sorted(filled), last + 1)

    def between(start: int, end: int) -> Iterator[list[Any]]:
        above = top
        for row in takewhile(lambda row: row.number < end, origin.rows()):
            if row.number >= start:
                cells = list(map(row.values.get, origin.columns))
                yield Apart(cells, row.number - above - 1) if row.number > above + 1 else cells
            above = row.number

    declared = (number for number in _totals_rows(sheet, top) if max(top + 1, lowest - MOST_FOOTERS) < number <= lowest)
    end = next(declared, lowest + 1)
    if end <= lowest:
        source.remark(f"Row {end} of {name} is its table's row of totals, so the rows from there on get no label.")
    return Table(
        name,
        [cell_text(names.get(at)) for at in origin.columns] if headed else numbered_names(len(filled)),
        lambda: between(top, end),
        titles=titles_above(source, name, top_rows, header, len(filled), expect),
        footers=list(between(end, lowest + 1)) if end <= lowest else (),
        header_row=top - 1 + headed,
        header_assumed=headed and not header.named,
        origin=origin,
    )


def _totals_rows(sheet: Sheet, top: int) -> list[int]:
    """The row that an Excel table with this header declares to hold its totals, in whatever language."""
    with sheet.book.opened():
        roots = (root for root in sheet.tables().values() if root.get("totalsRowCount") == "1")
        return [area.bottom for root in roots if (area := Area.of(root)).top == top]


def _choose_sheet(book: Book, expect: Sequence[str]) -> tuple[Sheet, list[list[Any]], Header]:
    """The sheet asked for; or the first that has the text column; or the one with the most text, so not a cover."""
    source, wanted = book.source, book.source.options.sheet
    if wanted is None:
        candidates = [sheet for sheet in book.sheets if sheet.visible]
    else:
        candidates = [sheet for sheet in book.sheets if folded(sheet.title) == folded(wanted)]
        if not candidates:
            titles = listed(sheet.title for sheet in book.sheets)
            raise ZscError(
                f"{source.name} has no sheet {quoted(wanted)}.",
                Remedy(f"Give $sheet one of its sheets: {titles}.", sheet=...),
            )

    filled = []
    for title, part, _ in candidates:
        sheet = Sheet(book, title, part)
        rows = _top_rows(sheet.rows())
        if found := find_header(rows, expect):
            size = sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
            header = find_header(rows, expect, source.options.header_rows) or found
            filled.append((math.inf if found.named else size, sheet, rows, header))
    if not filled:
        where = source.name if wanted is None else f"sheet {quoted(wanted)} of {source.name}"
        raise ZscError(f"The first {SAMPLE_ROWS} rows of {where} are empty. Put the table at the top of a sheet.")
    _, chosen, rows, header = max(filled, key=lambda candidate: candidate[0])
    if others := [sheet.title for _, sheet, *_ in filled if sheet is not chosen]:
        # Sheets with one header, such as one for each month, are likely all to hold texts.
        alike = [sheet.title for _, sheet, top, found in filled if top[found.position] == rows[header.position]]
        if len(alike) > 1 and source.options.holds == "texts":
            raise ZscError(
                f"The sheets {listed(alike)} of {source.name} have the same header, and zsc reads one sheet at a time.",
                Remedy("Name one with $sheet.", sheet=...),
            )
        source.remark(
            f"Reading the sheet {quoted(chosen.title)} of {source.name}, and not {listed(others)}.",
            Remedy("To read another, name it with $sheet.", sheet=...),
        )
    return chosen, rows, header


def _top_rows(rows: Iterable[SheetRow]) -> list[list[Any]]:
    """The first rows as a grid that has the empty rows too, but not the empty columns."""
    top = {
        row.number: row.values for row in takewhile(lambda row: row.number <= SAMPLE_ROWS, islice(rows, SAMPLE_ROWS))
    }
    columns = sorted({column for values in top.values() for column in values})
    grid = []
    for number in range(1, max(top, default=0) + 1):
        values = top.get(number, {})
        last = max(values, default=0)
        grid.append([values.get(column) for column in columns if column <= last])
    return grid
