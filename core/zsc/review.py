"""Choosing the rows most worth a person's check."""

import heapq
from collections import defaultdict
from typing import Any, NamedTuple

from zsc.decisions import Prediction
from zsc.texts import text_digest

# Rows less sure than this are the likely mistakes.
_UNSURE = 0.7


class Candidate(NamedTuple):
    """The highest `priority` is reviewed first."""

    priority: tuple[bool, bytes]
    row: list[Any]
    prediction: Prediction


class Review:
    """Keeps, as the rows stream by, a seeded draw of unsure rows from every predicted label."""

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = size, seed
        self._by_label: dict[str, list[Candidate]] = defaultdict(list)

    def add(self, text: str, row: list[Any], prediction: Prediction) -> None:
        # A confidence of 1 marks a text that is an example already.
        if prediction.confidence in (None, 1):
            return
        best, confidence = prediction.ranking[0]
        candidate = Candidate((confidence < _UNSURE, text_digest(text, self._seed)), row, prediction)
        heap = self._by_label[best]
        if len(heap) == self._size and candidate.priority <= heap[0].priority:
            return
        if all(candidate.priority != kept.priority for kept in heap):
            (heapq.heappush if len(heap) < self._size else heapq.heapreplace)(heap, candidate)

    def chosen(self) -> list[Candidate]:
        """The labels take turns."""
        turns = [
            (not candidate.priority[0], turn, candidate)
            for heap in self._by_label.values()
            for turn, candidate in enumerate(sorted(heap, reverse=True))
        ]
        return [candidate for *_, candidate in sorted(turns)[: self._size]]
