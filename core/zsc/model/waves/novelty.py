"""Counting the unfamiliar texts one by one, for a server, which keeps no text or vector that a group could form of."""

import random
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from zsc.contract.task import Array
from zsc.model.texts import in_chunks
from zsc.model.waves.sketch import Sketch

USUAL_SHARE, RECENT_TEXTS = 0.02, 200
# A text that a student answered must be encoded for this alone, so comparing gets only a share of the time.
_SHARE_OF_TIME, _MOST_SECONDS, _TEXTS_AT_ONCE = 0.05, 0.1, 8


class Novelty:
    """A text's leverage is how much of its vector lies in directions that the met texts' vectors seldom take.

    The text is unfamiliar if that is more than for all but `USUAL_SHARE` of the met texts, each left out in turn.
    """

    def __init__(self, met: Array) -> None:
        self._inverse = np.linalg.inv(met.T @ met + np.eye(met.shape[1])).astype(np.float32)
        own = self._leverage(met)
        self._limit = np.sort(own / (1 - own))[-max(int(USUAL_SHARE * (len(met) + 1)), 1)]

    def are_unfamiliar(self, points: Array) -> Array:
        # The sketch is rounded, so a text would otherwise differ from its own repeats.
        return np.asarray(self._leverage(points) > 1.01 * self._limit)

    def _leverage(self, points: Array) -> Array:
        return np.asarray(((points @ self._inverse) * points).sum(axis=1))


class Monitor:
    """Of the texts that go by, it counts those that it has `compared`, and the `unfamiliar` among them."""

    def __init__(self, sketch: Sketch, clean: Callable[[Sequence[str]], Sequence[str]]) -> None:
        self._sketch, self._clean, self._novelty = sketch, clean, Novelty(sketch.points)
        self.compared = self.unfamiliar = 0
        self._recent: deque[bool] = deque(maxlen=RECENT_TEXTS)
        self._lock = threading.Lock()
        # The first text would otherwise pay for loading the encoder.
        sketch.place(["a text"])
        self._paid_until = time.perf_counter() - _MOST_SECONDS / _SHARE_OF_TIME

    @property
    def share(self) -> float:
        """Of the latest texts compared. It is NaN before the first."""
        with self._lock:
            return sum(self._recent) / len(self._recent) if self._recent else float("nan")

    def see(self, texts: Sequence[str]) -> None:
        """In the session in which the model read the texts, those that it encoded are not encoded again."""
        for some in in_chunks(random.sample(texts, len(texts)), _TEXTS_AT_ONCE):
            if (start := time.perf_counter()) < self._paid_until:
                return
            cleaned = list(filter(None, self._clean(some)))
            found = self._novelty.are_unfamiliar(self._sketch.place(cleaned)).tolist() if cleaned else []
            with self._lock:
                earliest = max(self._paid_until, start - _MOST_SECONDS / _SHARE_OF_TIME)
                self._paid_until = earliest + (time.perf_counter() - start) / _SHARE_OF_TIME
                self.compared, self.unfamiliar = self.compared + len(found), self.unfamiliar + sum(found)
                self._recent += found
