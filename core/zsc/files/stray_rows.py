"""Warning of rows that are read as records but may be none: notes below a table, and the rest of a broken line."""

from collections.abc import Iterable, Iterator
from typing import Any

from zsc.files.cells import count_words, is_blank, quoted
from zsc.files.header import Row, extent, has_numbers
from zsc.files.source import Source

_MOST_NOTES = 10


def watched(source: Source, rows: Iterable[list[Any] | None]) -> Iterator[list[Any] | None]:
    """The rows as they come, with None for a blank one. The last few are doubted if they alone stand apart."""
    count = gaps = 0
    after_gap = False
    above: Row = ()
    last: list[Row] = []
    for row in rows:
        yield row
        if row is None:
            after_gap = count > 0
            continue
        count, gaps, after_gap = count + 1, gaps + after_gap, False
        if not gaps:
            above = row
        elif gaps == 1 and len(last) <= _MOST_NOTES:
            last.append(row)
    if gaps == 1 and len(last) <= min(_MOST_NOTES, count // 2) and all(extent(row) < extent(above) for row in last):
        top = next((cell for cell in last[0] if not is_blank(cell)), "")
        source.remark(
            f"The end of {source.name}, from {quoted(top)} on, stands apart from the table but is read as part of it. "
            "If it holds notes, delete them, so that they are not counted as texts.",
            warning=True,
        )


def doubt_short_row(source: Source, line: int, row: Row, before: Row) -> bool:
    """Warn if the row has words where the one before it has its id or date, and say whether it does."""
    if doubted := has_numbers(before[:1]) and count_words(row[0]) > 1:
        source.remark(
            f"{source.name}, line {line}, has too few fields and may go on from the line above: {quoted(row[0])}. "
            "It is read as a row of its own. Put a text that has line breaks in double quotes.",
            warning=True,
        )
    return doubted
