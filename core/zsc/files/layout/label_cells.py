"""Reading a row's labels, whose tones may stand in a column of their own."""

from collections.abc import Callable, Sequence
from typing import Any

from zsc.contract.sentiment import paired
from zsc.files.cells import label_text
from zsc.files.layout.names import tone_column
from zsc.files.table import Table
from zsc.model.labels.checking import SEPARATOR, split_labels


def label_reader(table: Table, labels: int, sentiment: bool) -> Callable[[Sequence[Any]], str]:
    """Reads a row's labels. With `sentiment`, they get the tones in the column for those, if it has one for each."""
    tones = tone_column(table.columns, labels) if sentiment else None

    def read(row: Sequence[Any]) -> str:
        cell = label_text(row[labels])
        if tones is None or "=" in cell:
            return cell
        topics, own = split_labels(cell), split_labels(label_text(row[tones]))
        return SEPARATOR.join(map(paired, topics, own)) if len(topics) == len(own) else cell

    return read
