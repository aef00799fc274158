"""Choosing the rows most worth a person's check."""

import heapq
import math
from collections import defaultdict
from typing import Any, NamedTuple

from zsc.decisions import Prediction
from zsc.texts import text_digest


class Candidate(NamedTuple):
    """The highest `priority` is reviewed first."""

    priority: float
    digest: bytes
    row: list[Any]
    prediction: Prediction


class Review:
    """Keeps, as the rows stream by, a seeded draw from every predicted label that favours unsure rows.

    Sure rows keep some chance, since under a misleading name a whole class can be confidently wrong.
    """

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = size, seed
        self._by_label: dict[str, list[Candidate]] = defaultdict(list)

    def add(self, text: str, row: list[Any], prediction: Prediction) -> None:
        # A confidence of 1 marks a text that is an example already.
        if prediction.confidence is None or prediction.confidence == 1:
            return
        digest = text_digest(text, self._seed)
        uniform = (int.from_bytes(digest[:6]) + 0.5) / 2**48
        # The largest weights, each over an exponential variate, are a draw in proportion to those weights.
        candidate = Candidate((1 - prediction.confidence) ** 2 / -math.log(uniform), digest, row, prediction)
        heap = self._by_label[prediction.ranking[0][0]]
        if len(heap) == self._size and candidate.priority <= heap[0].priority:
            return
        if all(digest != kept.digest for kept in heap):
            (heapq.heappush if len(heap) < self._size else heapq.heapreplace)(heap, candidate)

    def chosen(self) -> list[Candidate]:
        """The labels take turns."""
        turns = [
            (turn, -candidate.priority, candidate)
            for heap in self._by_label.values()
            for turn, candidate in enumerate(sorted(heap, reverse=True))
        ]
        return [candidate for *_, candidate in sorted(turns)[: self._size]]
