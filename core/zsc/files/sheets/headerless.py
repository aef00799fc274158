"""Finding zsc's columns in a sheet that had no header, where they got no names either."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from zsc.files.cells import count_words, is_blank, label_text
from zsc.files.formats.reading import open_table
from zsc.files.layout.names import answer_columns
from zsc.files.sheets.answers import answer_names, confidence_in
from zsc.files.source import ReadOptions
from zsc.files.table import Table


def open_output(path: Path, options: ReadOptions, expect: Sequence[str], output_column: str | None) -> Table:
    """The table. If it has no header and ends in labels and confidences, those get the names that zsc gives them."""
    table = open_table(path, options, expect)
    is_named = answer_columns(table.columns) or any(map(table.matching, expect))
    # The first row may be a title or have no text, but no name stands over the confidences.
    if is_named or not table.is_sheet or (confidence_in(table.columns[-1]) is None and count_words(table.columns[-1])):
        return table
    bare = open_table(path, replace(options, header_rows=0), expect)
    start = len(bare.columns) - 2
    if not _are_answers(bare, start):
        return table
    while _are_answers(bare, start - 2) and _are_runners_up(bare, start):
        start -= 2
    names = answer_names(bare, output_column, top_k=(len(bare.columns) - start) // 2)
    return replace(bare, columns=[*bare.columns[:start], *names])


def _are_answers(table: Table, labels: int) -> bool:
    """Whether the column follows the texts, and has a confidence beside each label."""
    if labels < 1:
        return False
    confidences = [confidence_in(row[labels + 1]) for row in table.rows() if not is_blank(row[labels])]
    return any(confidences) and None not in confidences


def _are_runners_up(table: Table, labels: int) -> bool:
    """Whether the column has the classes of the labels before it, but never the same one in the same row."""
    pairs = {
        (label_text(row[labels - 2]), label_text(row[labels])) for row in table.rows() if not is_blank(row[labels])
    }
    better, worse = map(set, zip(*pairs, strict=True))
    return bool(better & worse) and all(one != other for one, other in pairs)
