"""Writing the user's own workbook again, with new columns in one sheet. Every other part is copied as it is."""

import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import get_column_letter

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import cell_text, quoted
from zsc.files.formats.xlsx import layout
from zsc.files.formats.xlsx.book import Book, relations_part
from zsc.files.formats.xlsx.markup import Streamed, children, element_like, encoded, local, serialised
from zsc.files.formats.xlsx.reader import SheetTable
from zsc.files.formats.xlsx.sheet import Sheet, numbered_cells, numbered_rows
from zsc.files.spool import Spool
from zsc.files.table import Table
from zsc.runtime.console import notice, warn

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_CONTENT_TYPES = "[Content_Types].xml"
_WITH_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_WITHOUT_MACROS = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


def whole_sheet(table: Table) -> SheetTable | None:
    """The worksheet that the table is, unless the table has another origin or only some of its rows."""
    return table.origin if isinstance(table.origin, SheetTable) and table.positions is None else None


def check_room(table: SheetTable, added: int) -> None:
    if table.free_column + added - 1 > limits.XLSX_COLUMNS:
        raise ZscError(
            f"The sheet {quoted(table.sheet.title)} of {table.sheet.book.source.name} has no room for the new columns, "
            f"since xlsx holds only {limits.XLSX_COLUMNS:,}. Clear its last columns, or write .csv instead."
        )


def write_own_book(
    path: Path, table: SheetTable, names: Sequence[str], cells: Iterable[Sequence[Any]], *, keep_macros: bool
) -> None:
    """`cells` has the new cells of each of the table's rows."""
    check_room(table, len(names))
    # Labelling is finished first, since an error while the workbook is open counts as damage to it.
    cells, book = Spool(cells).filled(), table.sheet.book
    with book.opened() as archive:
        xml = Streamed(archive.open(table.sheet.part))
        rows = Spool(map(serialised, _rows_with_new_cells(xml, table, names, cells))).filled()
        layout.make_room(xml.root, range(table.free_column, table.free_column + len(names)))
        layout.widen_filter(xml.root, table, len(names))
    edited = layout.widened_tables(table, names) | _package_edits(book, keep_macros=keep_macros)
    copy_book(path, table.sheet, xml.root, rows, edited)
    if any(part.startswith("_xmlsignatures/") for part in book.parts):
        warn(f"The digital signature of {book.source.name} does not hold for {path.name}. Sign that again if need be.")
    if not table.has_header:
        notice(
            f"The sheet has no header, so the new columns have none either. The labels are in its column "
            f"{get_column_letter(table.free_column)}, with the confidences beside them."
        )


def copy_book(
    path: Path, sheet: Sheet, root: Element, rows: Iterable[str], edited: Mapping[str, Element | None]
) -> None:
    """The sheet becomes `root` with the `rows` in it. `edited` has other parts' new roots, or None to leave one out."""
    # No XML holds this character, so it can mark the place of the rows.
    children(root, "sheetData")[0].text = "\0"
    head, tail = serialised(root).split("\0")
    with sheet.book.opened() as original, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        for part in dict.fromkeys(sheet.book.parts):
            if part == sheet.part:
                with copy.open(part, "w") as new:
                    new.writelines(piece.encode() for piece in chain([_DECLARATION, head], rows, [tail]))
            elif part not in edited:
                with original.open(part) as old, copy.open(part, "w") as new:
                    shutil.copyfileobj(old, new)
            elif (edit := edited[part]) is not None:
                copy.writestr(part, _DECLARATION + serialised(edit))


def _rows_with_new_cells(
    xml: Streamed, table: SheetTable, names: Sequence[str], cells: Iterable[Sequence[Any]]
) -> Iterator[Element]:
    pending = zip((row.number for row in table.rows()), cells, strict=True)
    waiting = next(pending, None)
    for number, row in numbered_rows(xml):
        if number == table.top and table.has_header:
            style = {column: cell.get("s") for column, cell in numbered_cells(row)}.get(table.columns[-1])
            values = dict(enumerate(names, table.free_column))
            set_cells(row, number, values, dict.fromkeys(values, style))
        elif waiting and number == waiting[0]:
            answers = enumerate(waiting[1], table.free_column)
            set_cells(row, number, {column: value for column, value in answers if value is not None}, {})
            waiting = next(pending, None)
        yield row


def set_cells(row: Element, number: int, values: Mapping[int, Any], styles: Mapping[int, str | None]) -> None:
    """Both the values and their styles are given by column."""
    cells, others = dict(numbered_cells(row)), [item for item in row if local(item.tag) != "c"]
    cells |= {column: _new_cell(row, value, styles.get(column)) for column, value in values.items()}
    for column, cell in cells.items():
        if "r" not in cell.attrib:
            cell.attrib = {"r": f"{get_column_letter(column)}{number}", **cell.attrib}
    row[:] = [*(cells[column] for column in sorted(cells)), *others]
    # This is an optional hint at the row's width, which would now be wrong.
    row.attrib.pop("spans", None)


def _new_cell(row: Element, value: Any, style: str | None) -> Element:
    cell = element_like(row, "c", **({"s": style} if style else {}))
    if value is None:
        return cell
    if isinstance(value, float):
        content = element_like(row, "v")
        content.text = repr(float(value))
    else:
        cell.set("t", "inlineStr")
        content, text = element_like(row, "is"), element_like(row, "t", **{"xml:space": "preserve"})
        text.text = encoded(cell_text(value))
        content.append(text)
    cell.append(content)
    return cell


def _package_edits(book: Book, *, keep_macros: bool) -> dict[str, Element | None]:
    """The parts to replace, or with None to leave out, since Excel opens macros only under the name .xlsm."""
    wanted = _WITH_MACROS if keep_macros else _WITHOUT_MACROS
    types = book.root_of(_CONTENT_TYPES)
    mains = [item for item in types if item.get("PartName") == f"/{book.main_part}"]
    if all(item.get("ContentType") == wanted for item in mains):
        return {}
    for item in mains:
        item.set("ContentType", wanted)
    edits: dict[str, Element | None] = {_CONTENT_TYPES: types}
    if book.has_macros and not keep_macros:
        warn(
            f"An .xlsx file cannot hold the macros of {book.source.name}. To keep them, end the output's name in .xlsm."
        )
        relations = book.root_of(relations_part(book.main_part))
        relations[:] = [item for item in relations if not item.get("Type", "").endswith("/vbaProject")]
        types[:] = [item for item in types if "vbaProject" not in item.get("PartName", "")]
        edits |= {relations_part(book.main_part): relations} | {
            part: None for part in book.parts if "vbaProject" in part
        }
    return edits
