"""From scores to answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from zsc.contract.errors import ZscError
from zsc.contract.task import Array
from zsc.model.hierarchy import has_levels, parent_of
from zsc.model.labels import SEPARATOR, label_key
from zsc.parts.guards import Guard

_ALMOST_SURE = 1 - 1e-12


@dataclass(frozen=True)
class Prediction:
    """The answer for one text. A blank text has the defaults."""

    label: str | None = None
    """The best label. If the answer is withheld, None or the catch-all label."""
    confidence: float | None = None
    """The chance that the best label is right, whether it is withheld or not. Exactly 1 only for an example."""
    runner_up: str | None = None
    """The best label after `label`."""
    labels: tuple[str, ...] = ()
    """The whole answer, best first. It has several labels only with `multi_label`."""
    ranking: tuple[tuple[str, float], ...] = ()
    """The `top_k` best labels, with their probabilities."""
    non_answer: bool = False
    """Whether the cleaners found nothing to classify in the text, as in "n/a". The other fields have their defaults."""
    parents: tuple[str, ...] = ()
    """With `parents`, the parents of `labels`, each once."""
    parent_confidence: float | None = None
    """With `parents`, the chance that the best label's parent is right: the sum of its labels' probabilities."""


class Outcome(NamedTuple):
    """What a model makes of a chunk of texts, a row each. A blank text's probabilities are even."""

    blank: Array
    non_answer: Array
    """Which of the blank texts had something in them before they were cleaned."""
    is_example: Array
    probabilities: Array
    fits: Array | None
    shortened: int


@dataclass(frozen=True)
class Rules:
    """The user's options on what counts as an answer."""

    multi_label: bool = False
    abstain: bool = False
    other: str | None = None
    min_confidence: float = 0.0
    parents: bool = False

    def check(self, ids: list[str], stages: Sequence[Guard]) -> None:
        """`stages` are the scorer and those that follow it."""
        if not isinstance(self.min_confidence, Real) or not 0 <= self.min_confidence <= 1:
            raise ZscError(f"The least confidence is {self.min_confidence}. Give a number from 0 to 1, such as 0.8.")
        if self.other is not None and not self.other.strip():
            raise ZscError("The catch-all label is blank. Name it, as in --other Other, or use --abstain.")
        if self.other is not None and label_key(self.other) in map(label_key, ids):
            raise ZscError(f"The model was fitted with {self.other!r} as a topic. To make it the catch-all, fit again.")
        # With a least confidence, the catch-all has a use even where nothing says what fits.
        asked = {
            "--multi-label": self.multi_label,
            "--abstain": self.abstain,
            "--other": self.other and not self.min_confidence,
        }
        for flag, given in asked.items():
            if given and not stages[-1].gives_fits:
                inner = "".join(f" --set calibrated.clusterer={stage.name}" for stage in stages[1:])
                raise ZscError(
                    f"{flag} needs to know which labels fit a text, and {stages[-1].name!r}, this pipeline's last "
                    f"stage, only ranks them. Fit with --set clusterer=calibrated{inner}, or use --min-confidence."
                )
        if self.parents and not has_levels(ids):
            raise ZscError(
                "--parents needs labels that have a parent. Write them as in 'Billing > Refund', or give a labels "
                "sheet with the columns Theme and Code."
            )
        for label in ids if self.multi_label else ():
            if SEPARATOR in label:
                raise ZscError(
                    f"The label {label!r} holds {SEPARATOR!r}, which --multi-label puts between labels. Rename it."
                )

    def withheld(self, outcome: Outcome) -> Array:
        unsure: Array = outcome.probabilities.max(axis=1) < self.min_confidence
        unsure &= ~outcome.is_example
        if outcome.fits is not None and (self.abstain or self.other):
            unsure |= ~outcome.fits.any(axis=1)
        return unsure & ~outcome.blank

    def decide(self, outcome: Outcome, ids: list[str], top_k: int) -> list[Prediction]:
        predictions = []
        withheld = self.withheld(outcome)
        parents = np.array(list(map(parent_of, ids)) if self.parents else [])
        for row, probabilities in enumerate(outcome.probabilities):
            if outcome.blank[row]:
                predictions.append(Prediction(non_answer=bool(outcome.non_answer[row])))
                continue
            best = _best(probabilities, max(top_k, 2))
            if withheld[row]:
                labels: tuple[str, ...] = (self.other,) if self.other else ()
            elif self.multi_label and outcome.fits is not None and outcome.fits[row].any():
                fitting = np.flatnonzero(outcome.fits[row])
                labels = tuple(ids[column] for column in fitting[_best(probabilities[fitting], len(fitting))])
            else:
                labels = (ids[best[0]],)
            label = labels[0] if labels else None
            runner_up = next(ids[column] for column in best if ids[column] != label)
            ranking = tuple((ids[column], float(probabilities[column])) for column in best[:top_k])
            confidence = 1.0 if outcome.is_example[row] else min(float(probabilities[best[0]]), _ALMOST_SURE)
            prediction = Prediction(label, confidence, runner_up, labels, ranking)
            if self.parents:
                share = min(float(probabilities[parents == parents[best[0]]].sum()), _ALMOST_SURE)
                own = tuple(dict.fromkeys(map(parent_of, labels)))
                prediction = replace(prediction, parents=own, parent_confidence=max(share, confidence))
            predictions.append(prediction)
        return predictions


def _best(values: Array, count: int) -> Array:
    """The places of the `count` largest values, largest first; of equal ones, the earliest."""
    cut = len(values) - min(count, len(values))
    leading = np.flatnonzero(values >= np.partition(values, cut)[cut])
    return leading[np.argsort(-values[leading], kind="stable")[:count]]
