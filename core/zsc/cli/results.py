"""What a labelling run shows on the terminal."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import zsc
from zsc.cli.display import bar, one_line, print_table
from zsc.runtime.console import notice, terminal

_ROWS_SHOWN = 200
_CLASSES_SHOWN = 100


def show_rows(labelled: Iterator[tuple[str, list[Any]]], headings: list[str]) -> None:
    """The first texts, each with its cells under these headings."""

    def shown(cell: Any) -> str:
        return "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell)

    first = [(text, list(map(shown, cells))) for text, cells in islice(labelled, _ROWS_SHOWN)]
    hidden = sum(1 for _ in labelled)
    taken = sum(max(map(len, column)) + 2 for column in zip(headings, *(cells for _, cells in first), strict=True))
    width = max(20, terminal(stderr=False).width - taken)
    rows = [[one_line(text, width), *cells] for text, cells in first]
    print_table(["text", *headings], rows, right=range(2, len(headings) + 1, 2))
    if hidden:
        notice(f"{hidden:,} more rows are not shown. Add -o out.csv to keep them all; the texts are not encoded again.")


def show_summary(summary: "zsc.Summary") -> None:
    counts = list(summary.counts.items())
    if summary.outline:
        # If there are very many labels, only their parents are shown.
        lines = [one for one in summary.outline if len(counts) <= _CLASSES_SHOWN or not (one.label and one.depth)]
        counts = [("  " * line.depth + line.name, line.rows) for line in lines]
    elif rest := counts[_CLASSES_SHOWN:]:
        counts[_CLASSES_SHOWN:] = [(f"({len(rest):,} more)", sum(count for _, count in rest))]
    counts += [("(no label)", summary.withheld)] * bool(summary.withheld)
    total, largest = max(summary.rows, 1), max(1, *(count for _, count in counts))
    rows = [(name, f"{n:,}", f"{n / total:.0%}", bar(n / largest)) for name, n in counts]
    rows += [("(empty text)", f"{summary.blank:,}", "", "")] * bool(summary.blank)
    rows += [("(non-answer)", f"{summary.non_answers:,}", "", "")] * bool(summary.non_answers)
    terminal().print()
    print_table(["class", "rows", "share", ""], rows, right=(1, 2), stderr=True)
    several = sum(summary.counts.values()) + summary.withheld > summary.rows
    if several or summary.blank or summary.non_answers:
        each = " A row counts for each of its labels." * several
        have = "an answer" if summary.non_answers else "a text"
        notice(f"Each share is of the {summary.rows:,} rows that have {have}.{each}")
    if summary.students:
        quick = " and ".join(f"{name} {count:,}" for name, count in summary.students.items())
        notice(
            f"The full pipeline answered {summary.rows - sum(summary.students.values()):,} rows, and its quick "
            f"students the rest: {quick}. To have it read every row, add --thorough."
        )
    notice("These shares are uncorrected: they count zsc's mistakes too. `zsc audit` corrects them.")
