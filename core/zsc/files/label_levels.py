"""Labels sheets that have a column of themes beside a column of each theme's codes."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files.cells import folded, label_text, quoted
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
    themes = [folded(row[parent]) for row in rows]
    # A theme that is written once for each code may be just that code's name.
    is_shared = len(set(filter(None, themes))) < len(themes)
    # Beside codes such as 1.2 or DEL, the children's names are in a third column.
    names = [places[name] for name in ("label", "name") if name in places]
    for child in [*children, *names]:
        if has_words(child) and not _are_codes([label_text(row[child]) for row in rows]):
            return parent, child
    if is_shared and children and not has_words(children[0]):
        raise ZscError(
            f"The column {quoted(table.columns[children[0]])} of {table.name} holds only codes, which do not say "
            "what a class is about. Add a column 'label' with their names."
        )
    return (parent, children[0]) if is_shared and children else None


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


def _are_codes(cells: list[str]) -> bool:
    return all(re.fullmatch(r"[A-Z\d_.-]{0,6}|\S*\d", cell) for cell in cells)
