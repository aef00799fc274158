"""From scores to answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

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
        # Worked out a field at a time, since a student takes less time for a row than one call of NumPy.
        names, withheld = np.array(ids, object), self.withheld(outcome)
        order = np.argsort(-outcome.probabilities, axis=1, kind="stable")
        leading = names[order[:, : max(top_k, 2)].T].tolist()
        chances = np.take_along_axis(outcome.probabilities, order[:, : max(top_k, 1)], axis=1).T.tolist()
        labels: list[tuple[str, ...]] = list(zip(leading[0]))
        for row in np.flatnonzero(outcome.fits.any(axis=1)).tolist() if self.multi_label else ():
            labels[row] = tuple(names[order[row][outcome.fits[row][order[row]]]])
        for row in np.flatnonzero(withheld).tolist():
            labels[row] = (self.other,) if self.other else ()
        confidences = np.where(outcome.is_example, 1.0, np.minimum(chances[0], _ALMOST_SURE, dtype=float)).tolist()
        pairs = [zip(*rank, strict=True) for rank in zip(leading[:top_k], chances, strict=False)]
        rankings = zip(*pairs, strict=True) if pairs else [()] * len(labels)
        predictions = list(map(_prediction, labels, confidences, rankings, *leading[:2], outcome.students.tolist()))
        parents = np.array(list(map(parent_of, ids)) if self.parents else [])
        for row in np.flatnonzero(~outcome.blank).tolist() if self.parents or outcome.remarks else ():
            more: dict[str, Any] = {}
            if self.parents:
                share = min(float(outcome.probabilities[row, parents == parents[order[row, 0]]].sum()), _ALMOST_SURE)
                families = tuple(dict.fromkeys(map(parent_of, labels[row])))
                more = {"parents": families, "parent_confidence": max(share, confidences[row])}
            if outcome.remarks and labels[row]:
                tones, passages, sure = zip(*(outcome.remarks[row, label] for label in labels[row]), strict=True)
                more |= {"sentiments": tuple(filter(None, tones)), "passages": passages, "passage_confidences": sure}
            vars(predictions[row]).update(more)
        for row in np.flatnonzero(outcome.blank).tolist():
            predictions[row] = Prediction(non_answer=bool(outcome.non_answer[row]))
        return predictions


_DEFAULTS = vars(Prediction())


def _prediction(
    labels: tuple[str, ...], confidence: float, ranking: Any, best: str, second: str, student: str | None
) -> Prediction:
    """A frozen dataclass takes several times as long to set its fields."""
    made, fields = object.__new__(Prediction), _DEFAULTS.copy()
    label = fields["label"] = labels[0] if labels else None
    fields["confidence"], fields["runner_up"] = confidence, second if best == label else best
    fields["labels"], fields["ranking"], fields["student"] = labels, ranking, student
    object.__setattr__(made, "__dict__", fields)
    return made
