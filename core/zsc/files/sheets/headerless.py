"""Finding zsc's columns in a sheet that had no header, where they got no names either."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from zsc.files.cells import is_blank, label_text
from zsc.files.formats.reading import open_table
from zsc.files.layout.header import numbered_names
from zsc.files.layout.names import answer_columns
from zsc.files.sheets.answers import answer_names, confidence_in
from zsc.files.source import ReadOptions
from zsc.files.table import Table


def open_output(path: Path, options: ReadOptions, expect: Sequence[str], output_column: str | None) -> Table:
    """The table. If it has no header and ends in labels and confidences, those get the names that zsc gives them."""
    table = open_table(path, options, expect)
    if not table.is_sheet or answer_columns(table.columns) or any(map(table.matching, expect)):
        return table
    top, columns = [table.columns, *table.subheaders], numbered_names(len(table.columns))
    bare = replace(
        table, columns=columns, subheaders=(), header_row=table.header_row - 1, rows=lambda: chain(top, table.rows())
    )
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
