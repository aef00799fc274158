"""A caller's columns, as text or as numbers."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from zsc.contract.errors import ZscError
from zsc.contract.task import Array
from zsc.model.texts import clean_text

Place: TypeAlias = Callable[[int], str]
"""Names the row at a position, to begin a sentence."""

# SPSS exports a missing value to Excel as #NULL!, and Stata and SAS write a dot.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "<na>", "#null!", "."}
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DOTTED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?")
_SPACES = re.compile(r"(?<=\d)[ '](?=\d{3}\b)")
# Survey tools export a scale's ends as "10 - Extremely likely" or "Not at all likely (0)".
_WORDED = re.compile(r"(-?\d+)(?:\s*[-\u2013\u2014:=(.]\s*|\s+)[^\W\d]\D*|[^\W\d]\D*\((-?\d+)\)")
_NO_RATING = re.compile(
    r"know|applicable|apply|\bn/?a\b|\bdk\b|refus|answer|opinion|(not |un)sure|\bsay|missing", re.IGNORECASE
)
_MISSING_CODES = [-7, -8, -9, *(sign * code for code in (66, 77, 88, 97, 98, 99, 998, 999, 9999) for sign in (1, -1))]


def row_number(position: int) -> str:
    return f"Row {position + 1:,}"


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def entries_of(column: Iterable[Any], name: str, length: int | None = None) -> list[Any]:
    if isinstance(column, str | bytes | dict) or not isinstance(column, Iterable):
        raise ZscError(f"`{name}` is one {type(column).__name__}. Give a list with an entry for each row.")
    entries = column.tolist() if isinstance(column, np.ndarray) and column.dtype.kind != "M" else list(column)
    if length not in (None, len(entries)):
        raise ZscError(
            f"`predicted` has {length:,} entries and `{name}` has {len(entries):,}. Give each an entry for every row, "
            "with None where a row has no value."
        )
    return list(entries)


def cells_of(column: Iterable[Any], name: str, length: int | None = None) -> list[str]:
    entries = entries_of(column, name, length)
    try:
        cells = {entry: _cell(entry) for entry in set(entries)}
    except TypeError:
        return list(map(_cell, entries))
    return [cells[entry] for entry in entries]


def _cell(entry: Any) -> str:
    if not isinstance(entry, list | tuple | set | frozenset | np.ndarray):
        return clean_text(entry)
    labels = list(filter(None, map(clean_text, entry)))
    return json.dumps(labels, ensure_ascii=False) if len(labels) > 1 else "".join(labels)


def scores_of(column: Iterable[Any], length: int, kept: Array, place: Place) -> Array:
    """A few 99s among ratings up to 10 would outweigh all the others."""
    scores = numbers_of(column, "score", length, kept, place)
    outside = np.flatnonzero((scores < 0) | (scores > 10))
    if 0 < len(outside) < np.isfinite(scores).sum() and np.isin(scores[outside], _MISSING_CODES).all():
        raise ZscError(
            f"{place(kept[outside[0]])} has the score {scores[outside[0]]:g}, among ratings from 0 to 10. "
            "Such a code usually means no answer, so empty those cells."
        )
    return scores


def numbers_of(column: Iterable[Any], name: str, length: int, kept: Array, place: Place) -> Array:
    """The numbers at the positions `kept`, with NaN for a missing one. Other rows may hold anything."""
    entries = entries_of(column, name, length)
    with suppress(ValueError, TypeError):
        if (numbers := np.array(entries, float)[kept]).ndim == 1 and not np.isinf(numbers).any():
            return numbers
    cells = [_cell(entries[at]) for at in kept]
    plain = {cell: _SPACES.sub("", cell).replace("\u2212", "-") for cell in cells if not is_missing(cell)}
    if name == "score":
        worded = {cell: _WORDED.fullmatch(cell) for cell in plain if not _NO_RATING.search(cell)}
        plain |= {cell: match[1] or match[2] for cell, match in worded.items() if match}
    commas = [cell for cell, text in plain.items() if "," in text]
    decimal_comma = not all(_THOUSANDS.fullmatch(plain[cell]) for cell in commas)
    dotted = [cell for cell, text in plain.items() if decimal_comma and _DOTTED_THOUSANDS.fullmatch(text)]
    # 1,250 is read as thousands only beside a decimal point. Among decimal commas, 1.250 is only beside 2.500,5.
    unsure, sign = (dotted, "point") if decimal_comma else (commas, "comma")
    if unsure and not any(("," in cell for cell in dotted) if decimal_comma else ("." in cell for cell in plain)):
        raise ZscError(
            f"{place(kept[cells.index(unsure[0])])} has the {name} {unsure[0]!r}, in which the {sign} could mark "
            "thousands or decimals. Write the numbers with a decimal point, and nothing between the thousands."
        )
    found = {}
    for cell, text in plain.items():
        if decimal_comma and (text.rfind(",") > text.rfind(".") or _DOTTED_THOUSANDS.fullmatch(text)):
            text = text.replace(".", "").replace(",", ".")
        with suppress(ValueError):
            found[cell] = float(text.replace(",", ""))
        if not np.isfinite(found.get(cell, np.nan)):
            raise ZscError(
                f"{place(kept[cells.index(cell)])} has the {name} {cell[:60]!r}, which is no number. Correct it."
            )
    return np.array([found.get(cell, np.nan) for cell in cells])
