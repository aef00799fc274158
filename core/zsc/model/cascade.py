"""Letting quick students answer the texts that they are sure of, so that the full pipeline need not read them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zsc.contract.task import Array, Scores, State
from zsc.model.texts import text_digest
from zsc.parts.guards import LearnerGuard


class Guesses(NamedTuple):
    """A student's own view of some texts. A lead is how far the best label's probability is ahead of the next."""

    probabilities: Array
    leads: Array


class Guesser:
    """A learner that reads texts by itself, with no earlier stage."""

    def __init__(self, part: LearnerGuard, learnt: State, labels: int) -> None:
        self._score, self._labels = part.load(learnt, labels), labels

    def __call__(self, texts: Sequence[str]) -> Guesses:
        scores = self._score(texts, no_opinion(len(texts), self._labels))
        probabilities = scores.probabilities
        second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
        # Several labels, or none, are for the full pipeline to give.
        is_plain = True if scores.fits is None else scores.fits.sum(axis=1) == 1
        return Guesses(probabilities, np.where(is_plain, first - second, 0.0))


class Student:
    """One tier of a cascade, loaded. `state` is what `zsc.model.tutoring` found for it."""

    def __init__(self, part: LearnerGuard, state: State, labels: int) -> None:
        self.part, self._state, self._guess = part, state, Guesser(part, state["learnt"], labels)

    def answers(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """The places of the cleaned texts that it is sure of, and its probabilities for those."""
        # How sure it is of a text that it learnt from says nothing, and a better tier has read that text already.
        new = np.flatnonzero(~np.isin(fingerprints(texts), self._state["seen"]))
        if not len(new):
            return new, np.empty(0)
        guesses = self._guess([texts[row] for row in new.tolist()])
        sure = guesses.leads >= self._state["least_lead"]
        return new[sure], self._calibrated(guesses)[sure]

    def own_probabilities(self, texts: Sequence[str]) -> Array:
        """Unlike the calibrated ones, these change with every word, even where the student is sure."""
        return self._guess(texts).probabilities

    def _calibrated(self, guesses: Guesses) -> Array:
        """Mixes each row with even odds or with certainty, until the best label has its chance of being right."""
        own, labels = guesses.probabilities, guesses.probabilities.shape[1]
        best = own.max(axis=1, keepdims=True)
        chances = np.interp(guesses.leads, self._state["leads"], self._state["chances"])[:, None]
        chances = np.maximum(chances, 1.02 / labels)
        target = np.where(chances < best, 1 / labels, np.arange(labels) == own.argmax(axis=1)[:, None])
        distance = target.max(axis=1, keepdims=True) - best
        share = np.divide(chances - best, distance, out=np.zeros_like(best), where=distance != 0)
        return np.asarray(own + share * (target - own))


def no_opinion(texts: int, labels: int) -> Scores:
    return Scores(np.zeros((texts, labels), np.float32))


def fingerprints(texts: Sequence[str]) -> Array:
    return np.frombuffer(b"".join(text_digest(text)[:8] for text in texts), "<i8")
