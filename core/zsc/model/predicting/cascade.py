"""Letting quick students answer the texts that they are sure of, so that the full pipeline need not read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from zsc.contract.task import Array, Scores, State
from zsc.model.predicting.familiarity import are_familiar
from zsc.model.texts import text_digest
from zsc.parts.guards import LearnerGuard


class Guesses(NamedTuple):
    """A student's own view of some texts. A lead is how far the best label's probability is ahead of the next."""

    probabilities: Array
    leads: Array

    @property
    def margins(self) -> Array:
        """How far the best label's probability is ahead of each label's."""
        return np.asarray(self.probabilities.max(axis=1, keepdims=True) - self.probabilities)

    def are_sure(self, least_lead: float, least_margins: Array | float) -> Array:
        margins = self.margins
        return np.asarray((self.leads >= least_lead) & ((margins >= least_margins) | (margins == 0)).all(axis=1))


class Guesser:
    """A learner that reads texts by itself, with no earlier stage. With `one_label`, the rules give each just one."""

    def __init__(self, part: LearnerGuard, learnt: State, labels: int, one_label: bool) -> None:
        self._score, self._labels, self._one_label = part.load(learnt, labels), labels, one_label

    def __call__(self, texts: Sequence[str]) -> Guesses:
        scores = self._score(texts, no_opinion(len(texts), self._labels))
        probabilities = scores.probabilities
        second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
        # Several labels, or none, are for the full pipeline to give.
        is_plain = True if self._one_label or scores.fits is None else scores.fits.sum(axis=1) == 1
        return Guesses(probabilities, np.where(is_plain, first - second, 0.0))


@dataclass(frozen=True)
class Student:
    """One tier of a cascade, loaded. `state` is what `zsc.model.fitting.distillation` found for it."""

    part: LearnerGuard
    state: State
    guess: Guesser

    @classmethod
    def of(cls, part: LearnerGuard, state: State, labels: int) -> Self:
        return cls(part, state, Guesser(part, state["learnt"], labels, state.get("one_label", False)))

    def answers(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """The places of the cleaned texts that it is sure of, and its probabilities for those."""
        # How sure it is of a text that it learnt from says nothing, and a better tier has read that text already.
        new = np.flatnonzero(~np.isin(fingerprints(texts), self.state["seen"]))
        # The students of release 1.1 have neither this test nor the margins.
        if len(new) and "run_uses" in self.state:
            new = new[are_familiar(self.state, [texts[row] for row in new.tolist()])]
        if not len(new):
            return new, np.empty(0)
        guesses = self.guess([texts[row] for row in new.tolist()])
        sure = guesses.are_sure(self.state["least_lead"], self.state.get("least_margins", 0))
        return new[sure], self._calibrated(guesses)[sure]

    def own_probabilities(self, texts: Sequence[str]) -> Array:
        """Unlike the calibrated ones, these change with every word, even where the student is sure."""
        return self.guess(texts).probabilities

    def _calibrated(self, guesses: Guesses) -> Array:
        """The best label gets its chance of being right, and the labels that are mixed up with it share the rest."""
        best, labels = guesses.probabilities.argmax(axis=1), guesses.probabilities.shape[1]
        is_best, even = np.arange(labels) == best[:, None], 1 / (labels - 1)
        chances = np.interp(guesses.leads, self.state["leads"], self.state["chances"])[:, None]
        chances = np.clip(chances, 1.02 / labels, 1 - 1e-6)
        rest = np.where(is_best, 0, guesses.probabilities * self.state["confusion"][best] + 1e-30)
        rest /= rest.sum(axis=1, keepdims=True)
        # They are evened out just enough to stay behind the best label.
        room = 0.995 * chances / (1 - chances) - even
        kept = np.minimum(1, room / np.maximum(rest.max(axis=1, keepdims=True) - even, 1e-9))
        return np.where(is_best, chances, (1 - chances) * (even + kept * (rest - even)))


def sure_enough(tiers: Sequence[State], least_confidence: float) -> list[State]:
    """The tiers, each of which now hands back any text whose answer from it would be withheld."""

    def stricter(tier: State) -> State:
        if least_confidence <= tier["chances"][0]:
            return tier
        lead = float(np.interp(least_confidence + 1e-9, tier["chances"], tier["leads"]))
        return {**tier, "least_lead": max(tier["least_lead"], lead)}

    return [stricter(tier) for tier in tiers if least_confidence < tier["chances"][-1]]


def no_opinion(texts: int, labels: int) -> Scores:
    return Scores(np.zeros((texts, labels), np.float32))


def fingerprints(texts: Sequence[str]) -> Array:
    return np.frombuffer(b"".join(text_digest(text)[:8] for text in texts), "<i8")
