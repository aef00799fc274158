"""Reading a row's labels, whose tones may stand in a column of their own."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from zsc.contract.sentiment import paired, topic_and_tone
from zsc.files.cells import label_text, quoted
from zsc.files.layout.names import answer_columns, own_width, tone_column
from zsc.files.table import Table
from zsc.model.labels.checking import SEPARATOR, split_labels
from zsc.model.labels.spellings import pieces_of
from zsc.runtime.console import warn

_SIGN = re.compile(r"[|;,\n]")


def label_reader(table: Table, labels: int, sentiment: bool) -> Callable[[Sequence[Any]], str]:
    """Reads a row's labels. With `sentiment`, they get the tones in the column for those, if it has one for each."""
    tones, warned = _tones_for(table, labels) if sentiment else None, False

    def read(row: Sequence[Any]) -> str:
        nonlocal warned
        cell = label_text(row[labels])
        given = "" if tones is None else label_text(row[tones])
        if not (cell and given) or any(topic_and_tone(piece)[1] for piece in pieces_of(cell)):
            return cell
        topics, own = _cut(cell, given)
        if len(topics) == len(own):
            return SEPARATOR.join(map(paired, topics, own))
        if not warned:
            warned = True
            warn(
                f"A row of {table.name} has the labels {quoted(cell)} and the tones {quoted(given)}, so only its "
                "labels count, as in any other such row. Give each label one tone, in the same order."
            )
        return cell

    return read


def _tones_for(table: Table, labels: int) -> int | None:
    """The user's own labels have their tones among the user's own columns, on either side."""
    if labels in answer_columns(table.columns) or labels >= (width := own_width(table.columns)):
        return tone_column(table.columns, labels)
    right = tone_column(table.columns[:width], labels)
    return next((at for at in table.matching("sentiment") if at < labels), None) if right is None else right


def _cut(labels: str, tones: str) -> tuple[list[str], list[str]]:
    """No tone holds a sign, so the tones show which sign joins the labels. A label's tone may be left empty."""
    topics, sign = split_labels(labels), _SIGN.search(tones)
    if not sign or tones.startswith("["):
        return topics, split_labels(tones)
    own = [tone.strip() for tone in _SIGN.split(tones)]
    if len(topics) == 1:
        topics = [topic.strip() for topic in labels.split(sign[0]) if topic.strip()]
    return topics, own if len(own) == len(topics) else list(filter(None, own))
