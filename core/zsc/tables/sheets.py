"""Writing a workbook's sheets from the top down, such that a user's text stays text."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from textwrap import wrap
from typing import Any, NamedTuple

from zsc.files.cells import length_in_excel

_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")
_LONGEST_NAME = 31
_LINE_HEIGHT, _TALLEST_ROW = 15, 409
# For a chart whose size is given in pixels.
ROW_PIXELS = 20

HEADING = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#4A5D80", "text_wrap": True, "valign": "vcenter"}
QUIET: dict[str, Any] = {"font_color": "#626C7A"}


class Cell(NamedTuple):
    value: str | float | None
    style: dict[str, Any]


class Book:
    def __init__(self, book: Any, reserved: Sequence[str]) -> None:
        """A sheet that is named after a user's column does not take one of the `reserved` names."""
        self.book, self._taken = book, {name.casefold() for name in reserved}
        self._format = cache(lambda *style: book.add_format(dict(style)))

    def free_name(self, wanted: str) -> str:
        wanted = " ".join(_NOT_IN_A_NAME.sub(" ", wanted).split())
        while length_in_excel(wanted) > _LONGEST_NAME - 4:
            wanted = wanted[:-1]
        names = (f"{wanted} {number}" if number > 1 else wanted for number in range(1, len(self._taken) + 2))
        self._taken.add((name := next(name for name in names if name.casefold() not in self._taken)).casefold())
        return name

    def sheet(self, name: str, widths: Sequence[float]) -> "Sheet":
        return Sheet(self.book.add_worksheet(name), widths, lambda style: self._format(*style.items()))


class Sheet:
    """`row` is the next one to be written."""

    def __init__(self, sheet: Any, widths: Sequence[float], style: Callable[[dict[str, Any]], Any]) -> None:
        self.sheet, self.row, self.widths, self._style = sheet, 0, widths, style
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)

    def line(self, *cells: Cell | str | float | None, **style: Any) -> None:
        for column, cell in enumerate(cells):
            value, own = cell if isinstance(cell, Cell) else (cell, {})
            look = self._style(style | own)
            if isinstance(value, str):
                self.sheet.write_string(self.row, column, value, look)
            elif value is None:
                self.sheet.write_blank(self.row, column, None, look)
            else:
                self.sheet.write_number(self.row, column, value, look)
        if style.get("text_wrap"):
            self._fit([str(cell.value if isinstance(cell, Cell) else cell) for cell in cells], self.widths)
        self.row += 1

    def _fit(self, texts: Sequence[str], widths: Sequence[float]) -> None:
        """Not every spreadsheet fits a row's height to its text, and none does for merged cells."""
        self.sheet.set_row(self.row, min(_LINE_HEIGHT * max(map(_lines, texts, widths)) + 3, _TALLEST_ROW))

    def headings(self, *names: str, left: int = 1) -> None:
        """All but the first few stand over numbers."""
        self.line(
            *(Cell(name, {"align": "left" if at < left else "right"}) for at, name in enumerate(names)), **HEADING
        )

    def title(self, text: str, size: int = 12) -> None:
        self.row += bool(self.row)
        self.line(text, bold=True, font_size=size)

    def paragraph(self, text: str, columns: int | None = None, **style: Any) -> None:
        widths, style = self.widths[:columns], style | {"text_wrap": True, "valign": "top"}
        if len(widths) > 1:
            self.sheet.merge_range(self.row, 0, self.row, len(widths) - 1, None, self._style(style))
        self.sheet.write_string(self.row, 0, text, self._style(style))
        self._fit([text], [sum(widths)])
        self.row += 1

    def cells(self, first_row: int, first_column: int, rows: int = 1, columns: int = 1) -> list[Any]:
        """A range for a chart."""
        return [self.sheet.name, first_row, first_column, first_row + rows - 1, first_column + columns - 1]


def _lines(text: str, width: float) -> int:
    return sum(len(wrap(line, int(width))) or 1 for line in text.split("\n"))
