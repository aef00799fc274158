"""Telling the header of a sheet from a title above it."""

import re
from collections.abc import Sequence
from statistics import multimode
from typing import Any, NamedTuple, TypeAlias

from zsc.files.cells import cell_text, count_words, folded, is_blank
from zsc.files.layout.names import is_heading, is_name_of_texts, is_prompt

SAMPLE_ROWS = 100
ROWS_COMPARED = 30
_MOST_TITLE_ROWS = 30
MOST_NOTES = 5
_WORDS_IN_A_NAME = 3
WORDS_IN_A_TEXT = 3
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")

Cells: TypeAlias = Sequence[Any]


class Header(NamedTuple):
    """`position` counts rows from 0. `named` says that it holds `text` or a name that the user gave."""

    position: int
    named: bool


def find_header(rows: Sequence[Cells], expect: Sequence[str], header_rows: int | None = None) -> Header | None:
    """The header among a sheet's first rows, or the first record if it has none, or None if they are blank.

    It is the first row that is not blank, unless a later one plainly is, since the rows above it get no label.
    """
    filled = [position for position, row in enumerate(rows) if extent(row)]
    if not filled:
        return None
    if header_rows == 0:
        return Header(filled[0], False)
    for position in filled:
        if {"predicted", "confidence"} <= set(map(folded, rows[position])):
            return Header(position, True)
    known = {"text", *map(folded, expect)} - {""}
    named = [position for position in filled if any(folded(cell) in known for cell in rows[position])]
    first, *later = filled[:_MOST_TITLE_ROWS]

    # Several such rows would be the values of a column.
    named_later = [position for position in later if position in named and not _is_cut_sentence(rows, position)]
    if len(named_later) == 1:
        [position] = named_later
        wider = extent(rows[position]) > max(map(extent, rows[:position]))
        if first in named:
            return Header(position if wider and extent(rows[first]) == 1 else first, True)
        beside = [cell for cell in rows[position] if folded(cell) not in known]
        if wider or (not has_numbers(beside) and _is_title(rows[:position]) and not _heads(rows[first], beside)):
            return Header(position, True)
    position = first if first in named else _header_by_shape(rows, filled)
    return Header(position, position in named)


def numbered_names(width: int) -> list[str]:
    """The names that the columns get when the file has no header."""
    return [f"column_{number}" for number in range(1, width + 1)]


def extent(row: Cells) -> int:
    """How many cells the row has, up to its last that is not blank."""
    return next((index + 1 for index in reversed(range(len(row))) if not is_blank(row[index])), 0)


def is_prose(row: Cells) -> bool:
    """Whether a space follows every separator, as it follows a comma in a sentence."""
    # The second cell nearly always settles it, which matters since every row of a CSV file is asked.
    if len(row) < 2 or not cell_text(row[1]).startswith(" "):
        return False
    return extent(row) > 1 and all(cell_text(cell).startswith(" ") for cell in row[1 : extent(row)])


def has_numbers(row: Cells) -> bool:
    return any(_NUMBER_OR_DATE.fullmatch(text) for text in _texts(row))


def looks_like_names(row: Cells) -> bool:
    """Whether each cell is a short name, or a survey's question."""
    short = all(len(text.split()) <= _WORDS_IN_A_NAME or text.endswith("?") or is_heading(text) for text in _texts(row))
    return short and not has_numbers(row) and not is_prose(row)


def _header_by_shape(rows: Sequence[Cells], filled: list[int]) -> int:
    first = filled[0]
    if len(filled) > 2:
        top, second, third = (rows[position] for position in filled[:3])
        if _spans_columns(top, second, third) or _titles_one_column(top, second, third, filled[1] > first + 1):
            return filled[1]
    usual = max(multimode(extent(rows[position]) for position in filled))
    for position in filled[:_MOST_TITLE_ROWS]:
        row = rows[position]
        title_with_commas = is_prose(row) and position + 1 not in filled
        if extent(row) >= usual and not is_metadata(row) and not title_with_commas:
            set_apart = position > 0 and not extent(rows[position - 1]) and not is_prose(row)
            set_apart &= is_note(rows[first]) or not has_numbers(row)
            titled = _is_title(rows[:position]) and (set_apart or looks_like_names(row))
            return position if titled or _names_all_columns(rows, position) else first
    return first


def _names_all_columns(rows: Sequence[Cells], position: int) -> bool:
    """Whether the row is the first to be as wide as the table, and has a word above a column of numbers or dates."""
    row, below = rows[position], [row for row in rows[position + 1 :] if extent(row)]
    above = max(map(extent, rows[:position]), default=0)
    if not 0 < above < extent(row) == len(_texts(row)) or len(below) < 2 or is_prose(row):
        return False
    numeric = [at for at in range(extent(row)) if all(has_numbers(later[at : at + 1]) for later in below)]
    return any(not has_numbers([row[at]]) for at in numeric)


def _spans_columns(top: Cells, second: Cells, third: Cells) -> bool:
    """Whether the top row only groups the columns, as merged cells do, and the second names them."""
    gaps = extent(second) - len(_texts(top))
    unlike = has_numbers(third) or any(map(is_name_of_texts, _texts(second)))
    return gaps >= 2 and len(_texts(second)) == extent(second) and looks_like_names(second) and unlike


def _titles_one_column(top: Cells, second: Cells, third: Cells, has_gap: bool) -> bool:
    """Whether the rows are a title, the name of the only column, and a text."""
    if not extent(top) == extent(second) == 1 or count_words(third[0]) < _WORDS_IN_A_NAME:
        return False
    title, name = _texts(top)[0], _texts(second)[0]
    return (is_name_of_texts(name) or (has_gap and is_prompt(name))) and not is_heading(title)


def _heads(top: Cells, cells: Cells) -> bool:
    """Whether the top row names columns, and the later cells are their values."""
    return extent(top) > 1 and looks_like_names(top) and not all(looks_like_names([cell]) for cell in cells)


def _is_cut_sentence(rows: Sequence[Cells], position: int) -> bool:
    """Whether the row is a text split at its commas, and not a header with a space after each separator."""
    below = [row for row in rows[position + 1 :] if extent(row)]
    return is_prose(rows[position]) and not (len(below) > 1 and all(len(row) == len(rows[position]) for row in below))


def _is_title(rows: Sequence[Cells]) -> bool:
    """Whether the rows end in a blank one, or are a few notes such as 'Exported:, 2024-03-01'."""
    filled = [row for row in rows if extent(row)]
    return not filled or not extent(rows[-1]) or (len(filled) <= MOST_NOTES and all(map(is_note, filled)))


def is_note(row: Cells) -> bool:
    """Whether a row that holds something is one remark, and not a cell for each column."""
    texts = _texts(row)
    return len(texts) == 1 or is_prose(row) or texts[0].endswith(":")


def is_metadata(row: Cells) -> bool:
    return _is_comment(row) or (_texts(row)[0].endswith(":") and has_numbers(row))


def _is_comment(row: Cells) -> bool:
    """A column may be named '# of items', so a comment stands alone."""
    return _texts(row)[0].startswith("# ") and (len(_texts(row)) == 1 or is_prose(row))


def _texts(row: Cells) -> list[str]:
    return [cell_text(cell).strip() for cell in row if not is_blank(cell)]
