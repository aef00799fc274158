"""Finding the passages that speak for a text's labels, by having the model read each passage alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zsc.contract.kinds import SPLITTER
from zsc.contract.sentiment import Mention
from zsc.contract.task import Array, Label, Passage
from zsc.model.predicting.predictor import Predictor
from zsc.recipes.resolving import own_or_default

_MOST_PASSAGES, _LEAST_SHARE_OF_BEST = 3, 0.5
# What fits on a slide.
_QUOTED_CHARACTERS = 240
_SENTENCE_END = re.compile(r"[.!?\u3002\u0964\u061f]|\n")


class Found(NamedTuple):
    """`chance` is the label's probability for its best passage, which `quote` holds."""

    mention: Mention
    quote: Passage
    chance: float


def find_passages(
    predictor: Predictor, texts: Sequence[str], labels: Sequence[Sequence[str]], whole: Array
) -> list[list[Found]]:
    """For each label of each cleaned text. `whole` has the texts' own probabilities."""
    split = own_or_default(predictor.assembly, SPLITTER).split(texts)
    distinct = dict.fromkeys(one.text for own in split if len(own) > 1 for one in own)
    places = {text: place for place, text in enumerate(distinct)}
    read = predictor.read(list(places)).probabilities
    topics = {label.id: (column, label) for column, label in enumerate(predictor.model.labels)}

    def found(text: str, passages: Sequence[Passage], ids: Sequence[str], own: Array) -> Iterator[Found]:
        table = read[[places[one.text] for one in passages]] if len(passages) > 1 else own[None]
        # The last column is for the catch-all.
        table = np.column_stack([table, 1 - table.max(axis=1)])
        columns, named = zip(*(topics.get(id_, (-1, Label(id_))) for id_ in ids), strict=True)
        table = table[:, list(columns)]
        for column, (topic, chances) in enumerate(zip(named, table.T, strict=True)):
            best = np.argsort(-chances, kind="stable")[:_MOST_PASSAGES]
            best = best[chances[best] >= _LEAST_SHARE_OF_BEST * chances[best[0]]]
            weights = (squares := chances[best] ** 2 + 1e-12) / squares.sum()
            mention = Mention(text, topic, tuple(passages[at] for at in best), tuple(weights.tolist()))
            is_own = table.argmax(axis=1) == column
            # A label that does not win even its best passage shares the sentence with the others.
            quote = _with_its_sentence(text, passages, best[0], is_own | ~is_own[best[0]])
            yield Found(mention, quote, float(chances[best[0]]))

    return [list(found(*row)) for row in zip(texts, split, labels, whole, strict=True)]


def _with_its_sentence(text: str, passages: Sequence[Passage], best: int, is_own: Array) -> Passage:
    """A clause alone is often no quotation, so it gets as much of its sentence as speaks for no other label."""

    def grows(first: int, last: int, new: int) -> bool:
        if not (0 <= new < len(passages) and is_own[new]):
            return False
        before, after = passages[new : new + 2] if new < first else passages[new - 1 : new + 1]
        length = max(after.end, passages[last].end) - min(before.start, passages[first].start)
        return length <= _QUOTED_CHARACTERS and not _SENTENCE_END.search(text, max(before.end - 2, 0), after.start)

    first = last = best
    while grows(first, last, last + 1):
        last += 1
    while grows(first, last, first - 1):
        first -= 1
    return Passage(text[passages[first].start : passages[last].end], passages[first].start)
