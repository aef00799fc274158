"""Reading a row's labels, whose tones may stand in a column of their own."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from zsc.contract.errors import ZscError
from zsc.contract.sentiment import TONES, paired, topic_and_tone
from zsc.files.cells import label_text, quoted
from zsc.files.layout.names import answer_columns, own_width, tone_column
from zsc.files.table import Table
from zsc.model.labels.checking import SEPARATOR, split_labels
from zsc.model.labels.spellings import pieces_of

_SIGN = re.compile(r"[|;,\n]")


def label_reader(table: Table, labels: int, sentiment: bool) -> Callable[[Sequence[Any]], str]:
    """Reads a row's labels. With `sentiment`, they get the tones in the column for those."""
    tones = _tones_for(table, labels) if sentiment else None

    def read(row: Sequence[Any]) -> str:
        cells = label_text(row[labels]), "" if tones is None else label_text(row[tones])
        if (pairs := with_tones(*cells)) is None:
            raise unfitting_tones(f"A row of {table.name}", *cells)
        return pairs

    return read


def with_tones(labels: str, tones: str) -> str | None:
    """As in `food=positive|service=negative`, or None if the tones do not fit the labels."""
    if not (labels and tones) or any(topic_and_tone(piece)[1] for piece in pieces_of(labels)):
        return labels
    topics, given = _cut(labels, tones)
    own = [topic_and_tone(paired("topic", tone))[1] for tone in given]
    fits = len(topics) == len(own) and own.count("") == given.count("")
    return SEPARATOR.join(map(paired, topics, own)) if fits else None


def unfitting_tones(place: str, labels: str, tones: str) -> ZscError:
    return ZscError(
        f"{place} has the labels {quoted(labels)} and the tones {quoted(tones)}. "
        f"Give each label one of {', '.join(TONES)}, in the same order, or leave the tones empty."
    )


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
