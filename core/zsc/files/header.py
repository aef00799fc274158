"""Telling the header of a sheet from a title above it."""

import re
from collections.abc import Sequence
from statistics import multimode
from typing import Any, NamedTuple, TypeAlias

from zsc.console import notice
from zsc.files.cells import cell_text, folded, is_blank

SAMPLE_ROWS = 100
_MOST_TITLE_ROWS = 30
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")

Row: TypeAlias = Sequence[Any]


class Header(NamedTuple):
    """`position` counts rows from 0. `named` says that it holds `text` or a name that the user gave."""

    position: int
    named: bool


def find_header(rows: Sequence[Row], expect: Sequence[str]) -> Header | None:
    """The header among a sheet's first rows, or None if they are blank.

    It is the first row that is not blank, unless a later one plainly is, since the rows above it are left out.
    """
    extents = [extent(row) for row in rows]
    filled = [position for position, width in enumerate(extents) if width]
    if not filled:
        return None
    first, *later = filled[:_MOST_TITLE_ROWS]
    known = {"text", *map(folded, expect)} - {""}

    def is_named(position: int) -> bool:
        return any(folded(cell) in known for cell in rows[position])

    def is_widest_yet(position: int) -> bool:
        return extents[position] > max(extents[:position])

    def is_whole_row(position: int) -> bool:
        """Not a sentence that was cut at its commas."""
        below = [rows[other] for other in filled if other > position]
        return not is_prose(rows[position]) or (len(below) > 1 and all(len(r) == len(rows[position]) for r in below))

    named = [position for position in later if is_named(position) and is_whole_row(position)]
    for position in named:
        if is_widest_yet(position) and (not is_named(first) or extents[first] == 1) and position != filled[-1]:
            return Header(position, True)
    if is_named(first):
        return Header(first, True)
    # A lone 'text' under a title as wide as the table. Several would be the values of a column.
    if len(named) == 1 and not has_numbers(rows[named[0]]):
        above = [rows[position] for position in filled if position < named[0]]
        if not extents[named[0] - 1] or all(_is_note(row) for row in above):
            return Header(named[0], True)

    usual = max(multimode(extents[position] for position in filled))
    widest = next(position for position in filled if extents[position] >= usual)
    if widest in later and not has_numbers(rows[widest]) and not is_prose(rows[widest]):
        above = [rows[position] for position in filled if position < widest]
        if not extents[widest - 1] or all(_is_note(row) for row in above):
            return Header(widest, False)
    return Header(first, False)


def report_title(name: str, rows: Sequence[Row], header: Header) -> None:
    if skipped := sum(1 for row in rows[: header.position] if extent(row)):
        notice(f"The header of {name} is row {header.position + 1}; the {skipped} above it are left out as a title.")


def extent(row: Row) -> int:
    """How many cells the row has, up to its last that is not blank."""
    return next((index + 1 for index in reversed(range(len(row))) if not is_blank(row[index])), 0)


def is_prose(row: Row) -> bool:
    """Whether a space follows every separator, as it follows a comma in a sentence."""
    return extent(row) > 1 and all(cell_text(cell).startswith(" ") for cell in row[1 : extent(row)])


def has_numbers(row: Row) -> bool:
    return any(_NUMBER_OR_DATE.fullmatch(cell_text(cell).strip()) for cell in row)


def _is_note(row: Row) -> bool:
    """A title, a comment, or a line such as 'Exported:, 2024-03-01'."""
    cells = [cell_text(cell).strip() for cell in row if not is_blank(cell)]
    return len(cells) == 1 or is_prose(row) or cells[0].endswith(":") or cells[0].startswith("# ")
