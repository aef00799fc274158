"""Copying a workbook with one more row in one sheet, or with some cells changed, and all else as it is."""

from pathlib import Path
from xml.etree.ElementTree import Element

from zsc.files.formats.amending import Change
from zsc.files.formats.xlsx.markup import Streamed, children, element_like, serialised
from zsc.files.formats.xlsx.own_book import copy_book, set_cells
from zsc.files.formats.xlsx.reader import SheetTable
from zsc.files.formats.xlsx.sheet import Area, numbered_cells, numbered_rows
from zsc.files.table import Table


def amend_xlsx(draft: Path, table: Table, change: Change) -> None:
    origin = table.origin
    assert isinstance(origin, SheetTable)
    with origin.sheet.book.opened() as archive:
        xml = Streamed(archive.open(origin.sheet.part))
        rows = dict(numbered_rows(xml))
    edited = {}
    if change.applies:
        chosen = [row.number for row in origin.rows() if change.applies(list(map(row.values.get, origin.columns)))]
    else:
        last = max([*(row.number for row in origin.kept), *(area.bottom for area in origin.sheet.merged)])
        chosen = [last + 1]
        rows.setdefault(last + 1, element_like(xml.root, "row", r=str(last + 1)))
        _lengthen(children(xml.root, "dimension") + children(xml.root, "autoFilter"), last)
        # An Excel table that ends there takes in the new row, as it would if the row were typed.
        for target, root in origin.sheet.tables().items():
            if Area.of(root).top == origin.top:
                _lengthen([root, *children(root, "autoFilter")], last)
                edited[target] = root

    for number in chosen:
        styles = {column: cell.get("s") for column, cell in numbered_cells(rows[number])}
        set_cells(rows[number], number, {origin.columns[at]: value for at, value in change.cells.items()}, styles)
    copy_book(draft, origin.sheet, xml.root, (serialised(rows[number]) for number in sorted(rows)), edited)


def _lengthen(elements: list[Element], last: int) -> None:
    """Add a row to each area that ends with the row `last`."""
    for element in elements:
        if (area := Area.of(element)).bottom == last:
            area._replace(bottom=last + 1).give_to(element)
