"""Labels sheets that have a column for each level of a hierarchy, such as Theme, Subtheme and Code."""

import re
from collections.abc import Sequence
from statistics import median
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files.cells import count_words, folded, label_text, quoted
from zsc.files.table import Table

_LEVEL = re.compile(
    r"(?:main|top|grand)?(?P<subs>(?:sub)*)"
    r"(?P<kind>parent|theme|categor(?:y|ie)|topic|net|child|code|level|lvl|tier|l(?=\d))s?"
    r"(?:level|l)?(?P<number>\d*)(?:name|label)?"
)
# Beside such columns, and only there, these are levels too.
_TOPS = re.compile(r"(domain|area|group|section|department|dimension)s?")
_LEAVES = re.compile(r"(label|name|class|intent|tag|item|issue)s?")
_REMARKS = re.compile(r"note|comment|remark|defin|descri|example|keyword|synonym|text")
_CODE = 100
_WORDS_IN_A_NAME = 5


def is_level(name: str) -> bool:
    return _depth(name) is not None


def level_columns(table: Table, rows: list[list[Any]], with_words: Sequence[int], classes: Sequence[int]) -> list[int]:
    """The columns of the levels, from the top down, or none.

    Only the columns `with_words` can hold names, and the `classes` are those that would make a plain list.
    """
    headers = list(map(_plain, table.columns))
    depths = {at: depth for at, name in enumerate(table.columns) if (depth := _depth(name)) is not None}
    # Beside codes such as 1.2 or DEL, the names are in another column.
    codes = [at for at in depths if depths[at] >= _CODE and (at not in with_words or _are_codes(rows, at))]
    levels = [at for at in depths if at in with_words and at not in codes]
    others = [at for at in with_words if at not in depths and _holds_names(headers[at], rows, at)]
    leaves = [at for at in with_words if _LEAVES.fullmatch(headers[at])][:1]
    if levels and depths[levels[0]] > depths[levels[-1]]:
        levels.reverse()

    if len(levels) > 1:
        if depths[levels[0]] == depths[levels[-1]] and not _repeats(rows, levels[:-1]):
            return []
        tops = [at for at in others if at < min(levels) and _TOPS.fullmatch(headers[at])]
        levels = [*tops, *levels, *(leaves if depths[levels[-1]] < _CODE else [])]
    elif levels and depths[levels[0]] < _CODE and (codes or headers[levels[0]] == "parent"):
        levels += leaves
    elif "label" in headers or any(not _repeats(rows, [at]) for at in classes):
        return []
    elif not levels:
        # Headers in any language can be numbered.
        numbered = [at for at in others if headers[at][-1:].isdigit()]
        levels = numbered if len(numbered) > 1 else [at for at in others if at <= max(others[:1] + leaves)]
        if not levels or not _repeats(rows, levels[:1]) or _is_a_record(table, rows, levels[0]):
            return []

    # Whatever their headers say, further columns are levels for as long as the rows repeat without them.
    for at in [*(at for at in codes if at in with_words), *others]:
        if at not in levels and _repeats(rows, levels):
            levels.append(at)
    if _repeats(rows, levels) and (numbers := [at for at in codes if at not in with_words]):
        raise ZscError(
            f"The column {quoted(table.columns[numbers[0]])} of {table.name} holds only codes, which do not say "
            "what a class is about. Add a column 'label' with their names."
        )
    return levels if len(levels) > 1 else []


def joined_levels(rows: list[list[Any]], levels: list[int]) -> list[tuple[str, list[Any]]]:
    """Each class as `Parent > Child`, with its row. A parent may be written once, beside or above its children."""
    rows = [row for row in rows if any(label_text(row[at]) for at in levels)]
    paths = _paths(rows, levels)
    return [
        (" > ".join(path), row)
        for row, path, following in zip(rows, paths, [*paths[1:], ()], strict=False)
        if not (len(following) > len(path) and following[: len(path)] == path)
    ]


def _paths(rows: list[list[Any]], levels: list[int]) -> list[tuple[str, ...]]:
    """Each row's names. A blank cell repeats the one above it, unless a level above it has changed."""
    paths, above = [], [""] * len(levels)
    for row in filter(lambda row: any(map(label_text, row)), rows):
        cells = [label_text(row[at]) for at in levels]
        last = max((depth for depth, cell in enumerate(cells) if cell), default=len(cells))
        for depth in range(last):
            if cells[:depth] == above[:depth] and folded(cells[depth]) in ("", folded(above[depth])):
                cells[depth] = above[depth]
        paths.append(tuple(filter(None, cells)))
        above = cells
    return paths


def _repeats(rows: list[list[Any]], levels: list[int]) -> bool:
    paths = _paths(rows, levels)
    return len(set(paths)) < len(paths)


def _is_a_record(table: Table, rows: list[list[Any]], column: int) -> bool:
    """Whether the header is really the first class's row."""
    return label_text(rows[0][column]) in ("", table.columns[column])


def _depth(name: str) -> int | None:
    """How far down its header puts a column, or None if it is not the name of a level."""
    if not (found := _LEVEL.fullmatch(_plain(name))):
        return None
    if found["number"]:
        return int(found["number"])
    if found["kind"] in ("level", "lvl", "tier") and not found["subs"]:
        return None
    return found["subs"].count("sub") + {"child": 1, "code": _CODE}.get(found["kind"], 0)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name))


def _holds_names(header: str, rows: list[list[Any]], column: int) -> bool:
    lengths = [count_words(row[column]) for row in rows if label_text(row[column])]
    return not _REMARKS.search(header) and median(lengths) <= _WORDS_IN_A_NAME


def _are_codes(rows: list[list[Any]], column: int) -> bool:
    return all(re.fullmatch(r"[A-Z\d_.-]{0,6}|\S*\d", label_text(row[column])) for row in rows)
