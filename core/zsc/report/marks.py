"""Marking, in the texts that a report quotes, the words that drove each answer."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeAlias

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from zsc.model.predicting.explanations import Reason
from zsc.model.splitting import pieces

Explain: TypeAlias = Callable[[str, str, Collection[str], int], Sequence[Reason]]
"""Gives the reasons for a text and a label, without trying some words, and reading only so many characters."""

_MARKS = 3
# Every word that is tried costs a pass through the models.
_NOT_TRIED = ENGLISH_STOP_WORDS - {"no", "not", "never", "nothing", "cannot", "bill", "interest", "fire", "system"}


def marked(text: str, excerpt: str, label: str, explain: Explain) -> Iterator[tuple[str, bool]]:
    """The text's excerpt in pieces, each with whether it is one of the strongest words for the label."""
    found = explain(text, label, _NOT_TRIED, len(excerpt))[:_MARKS]
    strongest = {word.casefold() for word, weight in found if weight > max(found[0].weight / 5, 0)}
    return ((piece, piece.casefold() in strongest) for piece, _ in pieces(excerpt))
