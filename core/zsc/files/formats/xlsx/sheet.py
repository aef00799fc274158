"""The cells of one worksheet, in time proportional to those that are there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.datetime import from_ISO8601

from zsc.files import limits
from zsc.files.cells import quoted
from zsc.files.fields import Uncalculated
from zsc.files.formats.xlsx.book import Book
from zsc.files.formats.xlsx.markup import Streamed, child, children, decoded, local, relation_id, string_in
from zsc.files.formats.xlsx.numbers import NumberFormat

_GENERAL = NumberFormat()


class SheetRow(NamedTuple):
    """The values of a row by column, and the formats of those that have one. Rows and columns count from 1."""

    number: int
    values: dict[int, Any]
    formats: dict[int, int | str]


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, element: Element) -> "Area":
        """The cells that a filter, an Excel table or the like covers."""
        left, top, right, bottom = range_boundaries(element.get("ref", "A1"))
        return cls(left or 1, top or 1, right or limits.XLSX_COLUMNS, bottom or limits.XLSX_ROWS)

    def give_to(self, element: Element) -> None:
        element.set("ref", f"{get_column_letter(self.left)}{self.top}:{get_column_letter(self.right)}{self.bottom}")


@dataclass
class Sheet:
    """`merged` and `links` are known once the rows have been read to their end."""

    book: Book
    title: str
    part: str
    merged: list[Area] = field(default_factory=list)
    # The reference of each linked cell or range, with the id of its address and the place within that.
    links: dict[str, tuple[str, str]] = field(default_factory=dict)

    def rows(self) -> Iterator[SheetRow]:
        """The rows in which some cell has a value or a formula."""
        with self.book.opened() as archive:
            xml = Streamed(archive.open(self.part))
            for number, element in numbered_rows(xml):
                row = SheetRow(number, {}, {})
                for column, cell in numbered_cells(element):
                    if len(cell):
                        self._read(cell, column, row)
                if row.values:
                    yield row
            self.merged = list(map(Area.of, children(child(xml.root, "mergeCells"), "mergeCell")))
            links = children(child(xml.root, "hyperlinks"), "hyperlink")
            self.links = {item.get("ref", ""): (relation_id(item), item.get("location", "")) for item in links}

    def tables(self) -> dict[str, Element]:
        """The Excel tables on the sheet, by their parts."""
        return {
            to.target: self.book.root_of(to.target)
            for to in self.book.relations(self.part).values()
            if to.kind == "table"
        }

    def _read(self, cell: Element, column: int, row: SheetRow) -> None:
        parts = {local(part.tag): part for part in cell}
        kind, text = cell.get("t", "n"), parts["v"].text if "v" in parts else None
        value: Any
        if "is" in parts:
            value = string_in(parts["is"])
        elif not text and "f" in parts and kind == "str" and "v" in parts:
            value = ""
        elif not text and "f" in parts:
            value = Uncalculated(f"={parts['f'].text or ''}")
            cell_name = f"{get_column_letter(column)}{row.number}"
            value.place = f"{self.book.source.name}, sheet {quoted(self.title)}, cell {cell_name},"
        elif not text:
            return
        elif kind == "s":
            value = self.book.strings[int(text)]
        elif kind == "b":
            value = text.strip() in ("1", "true")
        elif kind == "d":
            value = from_ISO8601(text)
        elif kind == "n":
            style, formats = int(cell.get("s") or 0), self.book.formats
            number_format = formats[style] if style < len(formats) else _GENERAL
            value = number_format.value(text, self.book.counts_from_1904)
            row.formats[column] = number_format.spelling
        else:
            value = decoded(text)
        if value != "" or "f" in parts:
            row.values[column] = None if value == "" else value


def numbered_rows(xml: Streamed) -> Iterator[tuple[int, Element]]:
    """A row that does not state its number follows the one before it."""
    number = 0
    for row in xml.items("sheetData"):
        number = int(float(row.get("r") or number + 1))
        yield number, row


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row:
        if local(cell.tag) == "c":
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            yield column, cell


@lru_cache(maxsize=limits.XLSX_COLUMNS)
def _column(letters: str) -> int:
    return int(column_index_from_string(letters.strip("$")))
