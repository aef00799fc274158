"""From scores to answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.sentiment import TONES, paired, topic_and_tone
from zsc.contract.task import Array
from zsc.model.labels.checking import SEPARATOR, label_key
from zsc.model.labels.hierarchy import has_levels, parent_of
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
    student: str | None = None
    """The quick student that gave this answer in a large file, or None if the full pipeline did."""
    sentiments: tuple[str, ...] = ()
    """With `sentiment`, "negative", "neutral" or "positive" for each of `labels`."""
    passages: tuple[str, ...] = ()
    """With `sentiment` or `passages`, the stretch of the text that speaks for each of `labels`, letter for letter."""
    passage_confidences: tuple[float, ...] = ()
    """How clearly each passage speaks for its label, and in its tone, from 0 to 1."""

    @property
    def pairs(self) -> tuple[str, ...]:
        """The labels with any tones, as an example gives them: `food=positive`."""
        return tuple(map(paired, self.labels, self.sentiments)) or self.labels


class Remark(NamedTuple):
    """What a text says of one of its labels. The tone is "" unless it was asked for."""

    tone: str
    passage: str
    confidence: float


class Outcome(NamedTuple):
    """What a model makes of a chunk of texts, a row each. A blank text's probabilities are even."""

    blank: Array
    non_answer: Array
    """Which of the blank texts had something in them before they were cleaned."""
    is_example: Array
    probabilities: Array
    fits: Array
    """Where the pipeline does not say which labels fit, the best one does."""
    students: Array
    shortened: int
    remarks: Mapping[tuple[int, str], Remark] = {}
    """If passages were asked for, they are here under each row and label."""


@dataclass(frozen=True)
class Rules:
    """The user's options on what counts as an answer."""

    multi_label: bool = False
    abstain: bool = False
    other: str | None = None
    min_confidence: float = 0.0
    parents: bool = False
    sentiment: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "multi_label", self.multi_label or self.sentiment)

    @property
    def withholds(self) -> bool:
        """Whether a text that fits no label is treated apart."""
        return bool(self.abstain or self.other)

    def check(self, ids: list[str], stages: Sequence[Guard]) -> None:
        """`stages` are the scorer and those that follow it."""
        if not isinstance(self.min_confidence, Real) or not 0 <= self.min_confidence <= 1:
            raise ZscError(f"The least confidence is {self.min_confidence}. Give a number from 0 to 1, such as 0.8.")
        if self.other is not None and not self.other.strip():
            raise ZscError(
                "The catch-all label is blank.",
                Remedy("Name it, as in $other, or use $abstain.", other="Other", abstain=True),
            )
        if self.other is not None and label_key(self.other) in map(label_key, ids):
            raise ZscError(f"The model was fitted with {self.other!r} as a topic. To make it the catch-all, fit again.")
        # With a least confidence, the catch-all has a use even where nothing says what fits.
        asks_what_fits = self.multi_label or self.abstain or (self.other and not self.min_confidence)
        if asks_what_fits and not stages[-1].traits.gives_fits:
            inner = {"calibrated.clusterer": stages[-1].name} if len(stages) > 1 else {}
            wrapped = {"clusterer": "calibrated", **inner}
            raise ZscError(
                f"To give a text several labels or none, zsc must know which fit it, and {stages[-1].name!r}, this "
                "pipeline's last stage, only ranks them.",
                Remedy("Fit with $settings, or use $min_confidence.", settings=wrapped, min_confidence=...),
            )
        if self.parents and not has_levels(ids):
            raise ZscError(
                "None of the labels has a parent. Write them as in 'Billing > Refund', or give a labels "
                "sheet with the columns Theme and Code."
            )
        if self.sentiment and (toned := [one for one in ids if topic_and_tone(one)[1] or label_key(one) in TONES]):
            raise ZscError(
                f"The label {toned[0]!r} holds a tone, and zsc is to find the tone of each label by itself.",
                Remedy("Name only topics, such as food and service, or leave out $sentiment.", sentiment=True),
            )
        for label in ids if self.multi_label else ():
            if SEPARATOR in label:
                raise ZscError(
                    f"The label {label!r} holds {SEPARATOR!r}, which zsc puts between a text's labels. Rename it."
                )

    def given(self, probabilities: Array, fits: Array) -> Array:
        """Marks the labels that each text gets, before any least confidence."""
        best = np.arange(fits.shape[1]) == probabilities.argmax(axis=1)[:, None]
        any_fits = fits.any(axis=1, keepdims=True)
        return np.asarray(np.where(any_fits & self.multi_label, fits, best) & (any_fits | (not self.withholds)))

    def withheld(self, outcome: Outcome) -> Array:
        unsure: Array = outcome.probabilities.max(axis=1) < self.min_confidence
        unsure &= ~outcome.is_example
        if self.withholds:
            unsure |= ~outcome.fits.any(axis=1)
        return unsure & ~outcome.blank

    def decide(self, outcome: Outcome, ids: list[str], top_k: int) -> list[Prediction]:
        predictions = []
        parents = np.array(list(map(parent_of, ids)) if self.parents else [])
        # Worked out for all rows at once, since a student takes less time for a row than one call of NumPy.
        order = np.argsort(-outcome.probabilities, axis=1, kind="stable")
        leading = order[:, : max(top_k, 2)]
        chances = np.take_along_axis(outcome.probabilities, leading, axis=1).tolist()
        rows = zip(leading.tolist(), chances, self.withheld(outcome).tolist(), strict=True)
        for row, (best, own, withheld) in enumerate(rows):
            if outcome.blank[row]:
                predictions.append(Prediction(non_answer=bool(outcome.non_answer[row])))
                continue
            if withheld:
                labels: tuple[str, ...] = (self.other,) if self.other else ()
            elif self.multi_label and outcome.fits[row].any():
                labels = tuple(ids[column] for column in order[row][outcome.fits[row][order[row]]])
            else:
                labels = (ids[best[0]],)
            label = labels[0] if labels else None
            runner_up = ids[best[ids[best[0]] == label]]
            ranking = tuple(zip(map(ids.__getitem__, best[:top_k]), own, strict=False))
            confidence = 1.0 if outcome.is_example[row] else min(own[0], _ALMOST_SURE)
            prediction = Prediction(label, confidence, runner_up, labels, ranking, student=outcome.students[row])
            if self.parents:
                share = min(float(outcome.probabilities[row, parents == parents[best[0]]].sum()), _ALMOST_SURE)
                families = tuple(dict.fromkeys(map(parent_of, labels)))
                prediction = replace(prediction, parents=families, parent_confidence=max(share, confidence))
            if outcome.remarks and labels:
                tones, passages, sure = zip(*(outcome.remarks[row, label] for label in labels), strict=True)
                tones = tuple(filter(None, tones))
                prediction = replace(prediction, sentiments=tones, passages=passages, passage_confidences=sure)
            predictions.append(prediction)
        return predictions
