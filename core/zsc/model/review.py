"""Choosing the rows most worth a person's check."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from numbers import Integral
from typing import NamedTuple

from zsc.contract.errors import ZscError
from zsc.model.decisions import Prediction
from zsc.model.texts import text_digest


class _Candidate(NamedTuple):
    """The highest `priority` is reviewed first."""

    priority: float
    digest: bytes
    position: int


def rows_to_review(answered: Iterable[tuple[str, Prediction]], size: int, seed: int) -> list[int]:
    """The positions of a seeded draw from every predicted label, which favours unsure rows. The labels take turns.

    Sure rows keep some chance, since under a misleading name a whole class can be confidently wrong.
    """
    if not isinstance(size, Integral) or size < 1:
        raise ZscError(f"The number of rows to review is {size!r}. Give a whole number, 1 or more.")
    by_label: dict[str, list[_Candidate]] = defaultdict(list)
    for position, (text, prediction) in enumerate(answered):
        # A confidence of 1 marks a text that is an example already.
        if prediction.confidence is None or prediction.confidence == 1:
            continue
        digest = text_digest(text, seed)
        uniform = (int.from_bytes(digest[:6]) + 0.5) / 2**48
        # The largest weights, each over an exponential variate, are a draw in proportion to those weights.
        candidate = _Candidate((1 - prediction.confidence) ** 2 / -math.log(uniform), digest, position)
        heap = by_label[prediction.ranking[0][0]]
        if (len(heap) < size or candidate.priority > heap[0].priority) and all(digest != one.digest for one in heap):
            (heapq.heappush if len(heap) < size else heapq.heapreplace)(heap, candidate)
    turns = [
        (turn, -candidate.priority, candidate.position)
        for heap in by_label.values()
        for turn, candidate in enumerate(sorted(heap, reverse=True))
    ]
    return [position for *_, position in sorted(turns)[:size]]
