"""Fitting new columns into a sheet: their width, and the filters and Excel tables that must sort them with the rest."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from zsc.files.cells import quoted
from zsc.files.formats.xlsx.markup import child, children, element_like, encoded, local
from zsc.files.formats.xlsx.reader import SheetTable
from zsc.files.formats.xlsx.sheet import Area
from zsc.runtime.console import warn

_WIDTH = "18"


def make_room(sheet: Element, columns: range) -> None:
    """Widen the sheet's stated size, and show the new columns even if the unused ones are hidden."""
    for dimension in children(sheet, "dimension"):
        _widen(dimension, columns[-1])
    widths = child(sheet, "cols")
    if widths is None:
        widths = element_like(sheet, "cols")
        sheet.insert([local(item.tag) for item in sheet].index("sheetData"), widths)
    spans = [(columns[0], columns[-1], {"width": _WIDTH, "customWidth": "1"})]
    for item in widths:
        first, last = int(item.attrib["min"]), int(item.attrib["max"])
        spans += [(first, min(last, columns[0] - 1), item.attrib), (max(first, columns[-1] + 1), last, item.attrib)]
    widths[:] = [
        element_like(sheet, "col", **attributes | {"min": str(first), "max": str(last)})
        for first, last, attributes in sorted(spans, key=lambda span: span[0])
        if first <= last
    ]


def widen_filter(sheet: Element, table: SheetTable, added: int) -> None:
    for own in children(sheet, "autoFilter"):
        area = Area.of(own)
        if area.top == table.top and area.right >= table.free_column - 1:
            _widen(own, table.free_column + added - 1)
        else:
            _warn_of_sorting(table, "filter")


def widened_tables(table: SheetTable, names: Sequence[str]) -> dict[str, Element | None]:
    """The part of the Excel table that the new columns adjoin, if there is one, with those columns in it."""
    for part, root in table.sheet.tables().items():
        area, columns = Area.of(root), child(root, "tableColumns")
        if area.bottom < table.top or columns is None:
            continue
        # The columns of a table that a query fills are tied to that query.
        plain = root.get("tableType", "worksheet") == "worksheet" and root.get("headerRowCount", "1") == "1"
        if not (plain and table.has_header and area.top == table.top and area.right == table.free_column - 1):
            _warn_of_sorting(table, "Excel table")
            continue
        for element in (root, *children(root, "autoFilter")):
            _widen(element, area.right + len(names))
        for number, name in enumerate(names, max(int(item.get("id", 0)) for item in columns) + 1):
            columns.append(element_like(root, "tableColumn", id=str(number), name=encoded(name)))
        columns.set("count", str(len(columns)))
        return {part: root}
    return {}


def _warn_of_sorting(table: SheetTable, what: str) -> None:
    warn(
        f"The new columns lie outside the {what} on the sheet {quoted(table.sheet.title)}. "
        "Extend it over them before you sort, or the labels will not move with their rows."
    )


def _widen(element: Element, right: int) -> None:
    area = Area.of(element)
    area._replace(right=max(area.right, right)).give_to(element)
