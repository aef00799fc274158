"""Labels sheets that have a column of themes beside a column of each theme's codes."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from zsc.files.cells import folded, label_text
from zsc.files.table import Table

_PARENTS = ("parent", "theme", "category", "topic", "net")
_CHILDREN = ("child", "subtheme", "subcategory", "subtopic", "subcode", "code")


def level_columns(table: Table, has_words: Callable[[int], bool], rows: list[list[Any]]) -> tuple[int, int] | None:
    """The columns of the parents and of the children, if the sheet has both."""
    places = {re.sub(r"[\W_]", "", folded(name)).removesuffix("s"): at for at, name in enumerate(table.columns)}
    parent = next((places[name] for name in _PARENTS if name in places and has_words(places[name])), None)
    children = [places[name] for name in _CHILDREN if name in places]
    if parent is None or not (children or places.get("parent") == parent):
        return None
    # Beside codes such as 1.2 or DEL, the children's names are in a third column.
    children += [places[name] for name in ("label", "name") if name in places]
    named = (at for at in children if has_words(at) and not _are_abbreviations([label_text(row[at]) for row in rows]))
    return next(((parent, child) for child in named), None)


def joined_levels(rows: list[list[Any]], parent: int, child: int) -> Iterator[tuple[str, list[Any]]]:
    """Each class as `Parent > Child`, with its row. A parent may be written once, beside or above its children."""
    current = ""
    rows = [row for row in rows if label_text(row[parent]) or label_text(row[child])]
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        current = label_text(row[parent]) or current
        if name := label_text(row[child]):
            yield f"{current} > {name}" if current else name, row
        elif following is None or label_text(following[parent]) not in ("", current):
            yield current, row


def _are_abbreviations(cells: list[str]) -> bool:
    return all(re.fullmatch(r"[A-Z\d_.-]{0,6}", cell) for cell in cells)
