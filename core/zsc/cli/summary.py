"""What a labelling run shows on the terminal."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from zsc.cli.display import one_line, print_table
from zsc.cli.inputs import Options
from zsc.console import notice, terminal, warn

if TYPE_CHECKING:
    from zsc.classifier import Classifier

_ROWS_SHOWN = 200
_CLASSES_SHOWN = 100
_BAR_WIDTH = 24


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


def summarise(classifier: "Classifier", counts: Counter[str | None], blank: int, options: Options) -> None:
    rows = [(label, counts[label]) for label in sorted(classifier.classes_, key=lambda label: -counts[label])]
    if len(rows) > _CLASSES_SHOWN:
        rows[_CLASSES_SHOWN:] = [(f"({len(rows) - _CLASSES_SHOWN:,} more)", sum(n for _, n in rows[_CLASSES_SHOWN:]))]
    rows += [(name, count) for name, count in (("(no label)", counts[None]), ("(empty text)", blank)) if count]
    if options["progress"]:
        total, largest = sum(count for _, count in rows), max(count for _, count in rows)
        block = "\u2588" if terminal().encoding.startswith("utf") else "#"
        table = [(name, f"{n:,}", f"{n / total:.0%}", block * round(_BAR_WIDTH * n / largest)) for name, n in rows]
        terminal().print()
        print_table(["class", "rows", "share", ""], table, right=(1, 2), stderr=True)

    empty = [repr(label) for label in classifier.words_ if not counts[label]]
    # With fewer rows than labels, some labels must go without.
    if empty and counts.total() >= len(classifier.words_):
        listed = ", ".join(empty[:10]) + (f" and {len(empty) - 10:,} more" if len(empty) > 10 else "")
        warn(f"No rows got the label {listed}. If some should have, use a plainer name, a description or --examples.")
