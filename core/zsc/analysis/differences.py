"""Paired 95% intervals for the difference between two classifiers' figures on the same rows."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from statistics import NormalDist, fmean, variance
from typing import NamedTuple, TypeAlias

import numpy as np

from zsc.analysis.metrics import tone_counts
from zsc.contract.task import Array
from zsc.model.decisions import Prediction

Truth: TypeAlias = Mapping[str, str]
"""A row's true labels, each with its tone or with ""."""

_Z = NormalDist().inv_cdf(0.975)
# Where the two differ on few rows or none, the rows alone would promise far too much. This is the rule of three.
_ROWS_NOT_SEEN = 3


class Run(NamedTuple):
    """One fit's answers. `places` numbers its rows among those of all the runs."""

    places: Array
    truth: Sequence[Truth]
    predictions: Sequence[Prediction]


class _Figure(NamedTuple):
    """`effects` says how much each row adds to the value, and `step` how much one more mistake would take."""

    value: float
    effects: Array
    step: float


def _by_class(true: Truth, one: Prediction) -> list[tuple[Hashable, int, int]]:
    counts = {label: (label in true) + (label in one.labels) for label in (*true, *one.labels)}
    return [(label, 2 * (count == 2), count) for label, count in counts.items()]


def _toned(true: Truth, one: Prediction, *, f1: bool) -> list[tuple[Hashable, int, int]]:
    right, found, pairs = tone_counts(true, one)
    return [("", 2 * right, pairs) if f1 else ("", right, found)]


# Each measure is a mean of ratios. A row names each ratio that it adds to, and what it adds above and below the line.
_TERMS: dict[str, Callable[[Truth, Prediction], Iterable[tuple[Hashable, int, int]]]] = {
    "accuracy": lambda true, one: [("", {*true} == {*one.labels}, 1)],
    "macro_f1": _by_class,
    "micro_f1": lambda true, one: [("", 2 * len(true.keys() & one.labels), len(true) + len(one.labels))],
    "answered": lambda _, one: [("", bool(one.labels), 1)],
    "tone_accuracy": lambda true, one: _toned(true, one, f1=False),
    "pair_f1": lambda true, one: _toned(true, one, f1=True),
}
PAIRED_MEASURES = tuple(_TERMS)


def difference(measure: str, pairs: Sequence[tuple[Run, Run]]) -> dict[str, float]:
    """The second's figure less the first's, as a mean over the pairs of runs, of which each seed has one.

    The variance is the jackknife's over the rows, and that of the mean over the seeds.
    """
    effects = np.zeros(1 + max(int(first.places.max()) for first, _ in pairs))
    gains, steps = [], []
    for runs in pairs:
        first, second = (_figure(measure, run) for run in runs)
        effects[runs[0].places] += (second.effects - first.effects) / len(pairs)
        gains.append(second.value - first.value)
        steps += [first.step**2, second.step**2]
    of_seeds = variance(gains) / len(gains) if len(gains) > 1 else 0
    estimate, reach = fmean(gains), _Z * float(effects @ effects + _ROWS_NOT_SEEN * fmean(steps) + of_seeds) ** 0.5
    return {"estimate": estimate, "low": max(estimate - reach, -1.0), "high": min(estimate + reach, 1.0)}


def _figure(measure: str, run: Run) -> _Figure:
    numbers: dict[Hashable, int] = {}
    terms = [
        (row, numbers.setdefault(ratio, len(numbers)), above, below)
        for row, pair in enumerate(zip(run.truth, run.predictions, strict=True))
        for ratio, above, below in _TERMS[measure](*pair)
        if below
    ]
    if not terms:
        return _Figure(0.0, np.zeros(len(run.truth)), 1.0)
    rows, ratios, above, below = np.array(terms).T
    totals = np.bincount(ratios, below)
    values = np.bincount(ratios, above) / totals
    effects = (above - values[ratios] * below) / np.maximum(totals[ratios] - below, 1) / len(values)
    step = (2 if measure.endswith("f1") else 1) * np.mean(totals**-2) ** 0.5 / len(values)
    return _Figure(float(values.mean()), np.bincount(rows, effects, len(run.truth)), float(step))
