"""How good predictions are, given the true labels."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from zsc.model.decisions import Prediction
from zsc.model.labels.checking import SEPARATOR

NO_LABEL = "(none)"
_BINS = 10
_CONFUSIONS = 10
_THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Bin(NamedTuple):
    """A group of rows with about the same confidence: their number, their mean confidence and their accuracy."""

    rows: int
    confidence: float
    accuracy: float


class Reliability:
    """Compares confidence with accuracy, in ten bins of equal width."""

    def __init__(self) -> None:
        self._totals = [[0.0, 0.0, 0.0] for _ in range(_BINS)]

    def add(self, confidence: float, right: bool) -> None:
        totals = self._totals[min(int(confidence * _BINS), _BINS - 1)]
        totals[:] = totals[0] + 1, totals[1] + confidence, totals[2] + right

    @property
    def bins(self) -> list[Bin]:
        """The bins that have rows."""
        return [Bin(int(rows), sure / rows, right / rows) for rows, sure, right in self._totals if rows]

    @property
    def error(self) -> float:
        """The expected calibration error, from 0 to 1."""
        rows = sum(each.rows for each in self.bins)
        return float(sum(each.rows / rows * abs(each.confidence - each.accuracy) for each in self.bins))


def reliability(confidences: Iterable[float], right: Iterable[bool]) -> Reliability:
    table = Reliability()
    for confidence, is_right in zip(confidences, right, strict=True):
        table.add(confidence, is_right)
    return table


@dataclass(frozen=True)
class ClassFigures:
    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    true: str
    predicted: str
    rows: int


@dataclass(frozen=True)
class Cutoff:
    """The share of the rows that are answered at a least confidence, and how often those are right."""

    min_confidence: float
    answered: float
    accuracy: float


@dataclass(frozen=True)
class Figures:
    """Shares run from 0 to 1. Accuracy needs all of a row's labels right. Calibration looks only at its best label."""

    rows: int
    accuracy: float
    macro_f1: float
    micro_f1: float
    calibration_error: float
    answered: float
    classes: dict[str, ClassFigures]
    confusions: list[Confusion]
    thresholds: list[Cutoff]


def measure(truth: Sequence[Collection[str]], predictions: Sequence[Prediction]) -> Figures:
    """Compare predictions with each row's true labels, which are empty if no label fits. No text may be blank."""
    true_rows, given_rows, hits = Counter[str](), Counter[str](), Counter[str]()
    mistakes = Counter[tuple[str, str]]()
    for true, prediction in zip(truth, predictions, strict=True):
        true_rows.update(true)
        given_rows.update(prediction.labels)
        hits.update(set(true) & set(prediction.labels))
        if set(true) != set(prediction.labels):
            mistakes[_shown(true), _shown(prediction.labels)] += 1

    classes = {
        label: ClassFigures(
            true_rows[label],
            precision=hits[label] / max(given_rows[label], 1),
            recall=hits[label] / max(true_rows[label], 1),
            f1=2 * hits[label] / (given_rows[label] + true_rows[label]),
        )
        for label in sorted(true_rows | given_rows)
    }
    # A non-answer has no ranking, and so no confidence to judge.
    ranked = [(one.ranking[0], true) for one, true in zip(predictions, truth, strict=True) if one.ranking]
    best, right = [first for first, _ in ranked], [label in true for (label, _), true in ranked]
    return Figures(
        rows=len(truth),
        accuracy=1 - mistakes.total() / len(truth),
        macro_f1=fmean([figures.f1 for figures in classes.values()] or [0]),
        micro_f1=2 * hits.total() / max(true_rows.total() + given_rows.total(), 1),
        calibration_error=reliability((confidence for _, confidence in best), right).error,
        answered=fmean(bool(prediction.labels) for prediction in predictions),
        classes=classes,
        confusions=[Confusion(*pair, rows) for pair, rows in mistakes.most_common(_CONFUSIONS)],
        thresholds=_cutoffs(truth, predictions),
    )


def measure_tones(truth: Sequence[Mapping[str, str]], predictions: Sequence[Prediction]) -> dict[str, float]:
    """How often the tone is right on the true topics that were found, and the F1 of the pairs of a topic and a tone.

    `truth` has each row's topics with their tones. A true topic without a tone counts for neither figure.
    """
    right, found, pairs = map(sum, zip(*map(tone_counts, truth, predictions), strict=True))
    return {"tone_accuracy": right / max(found, 1), "pair_f1": 2 * right / max(pairs, 1)}


def tone_counts(true: Mapping[str, str], one: Prediction) -> tuple[int, int, int]:
    """A row's right pairs, its true topics that were found, and its pairs, whether given or true."""
    given = {topic: tone for topic, tone in zip(one.labels, one.sentiments, strict=True) if true.get(topic) != ""}
    return (
        len(given.items() & true.items()),
        len(given.keys() & true.keys()),
        len(given) + sum(map(bool, true.values())),
    )


def _cutoffs(truth: Sequence[Collection[str]], predictions: Sequence[Prediction]) -> list[Cutoff]:
    pairs = zip(predictions, truth, strict=True)
    answers = [(one.confidence or 0, set(one.labels) == set(true)) for one, true in pairs if one.labels]
    kept = {least: [right for confidence, right in answers if confidence >= least] for least in _THRESHOLDS}
    return [Cutoff(least, len(right) / len(truth), fmean(right)) for least, right in kept.items() if right]


def _shown(labels: Collection[str]) -> str:
    return SEPARATOR.join(sorted(labels)) or NO_LABEL
