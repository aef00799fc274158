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


def numbers_of(column: Iterable[Any], name: str, length: int, kept: Array, place: Place) -> Array:
    """The numbers at the positions `kept`, with NaN for a missing one. Other rows may hold anything."""
    entries = entries_of(column, name, length)
    with suppress(ValueError, TypeError):
        if (numbers := np.array(entries, float)[kept]).ndim == 1 and not np.isinf(numbers).any():
            return numbers
    cells = [_cell(entries[at]) for at in kept]
    plain = {cell: _SPACES.sub("", cell).replace("\u2212", "-") for cell in cells if not is_missing(cell)}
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
