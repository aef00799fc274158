"""Each topic's effect on a score, by weighted least squares with robust (HC3) errors.

Wrong labels pull an effect towards 0. So it is fitted on the checked rows, and zsc's labels only take noise out of
that: their fit on the same rows is compared with their fit on all rows, as in prediction-powered inference.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from zsc.analysis.estimates.checked_rows import CheckedRows
from zsc.analysis.estimates.codes import Codes
from zsc.analysis.estimates.inference import UNSEEN_MISTAKES
from zsc.analysis.estimates.intervals import RISK, Interval
from zsc.analysis.metrics import NO_LABEL
from zsc.contract.task import Array

FEWEST_WITH_TOPIC = 5
# If nearly every row has exactly one topic, none can come or go while the others stay as they are.
_LEAST_VARIETY = 0.05


class Driver(NamedTuple):
    """A topic's `effect`, in points of the score."""

    label: str
    effect: Interval
    small: bool
    """Whether too few rows tell it from the other topics. Its interval is then as wide as the scale allows."""


class Drivers(NamedTuple):
    found: list[Driver]
    rows: int
    others_equal: bool


class _Fit(NamedTuple):
    """A row's influence on the `effects` is its `pull` times its answer's row of `levers`."""

    effects: Array
    levers: Array
    pull: Array
    support: Array


def drivers_of(rows: CheckedRows, codes: Codes, truth: Array, rates: Array, score: Array, *, census: bool) -> Drivers:
    """The topics are fitted together, and so are their pairs with tones. A parent has no effect of its own."""
    used = ~np.isnan(score) & ((rates > 0) | (not len(rows.checked)))
    known, truth = rows.checked[used[rows.checked]], truth[used[rows.checked]]
    topics = [name for names in codes.children.values() for name in names if name not in {*codes.children, NO_LABEL}]
    if not (used.any() and topics):
        return Drivers([], 0, False)
    counts = codes.marks[:, codes.columns(topics)].sum(axis=1)[rows.given[used]], truth[:, codes.columns(topics)].sum(1)
    together = all(np.mean(own != 1) >= _LEAST_VARIETY for own in counts if len(own))
    models = [topics] if together else [[topic] for topic in topics]
    pairs = [[code for topic in model for code in codes.tones.get(topic, [topic])] for model in models]
    span, found = float(np.ptp(score[used])), dict[str, Driver]()

    for names in models + [own for own in pairs if own not in models]:
        marks = codes.marks[:, codes.columns(names)].toarray()
        whole = _fitted(marks, rows.given[used], rows.weights[used], score[used])
        effects, support = whole.effects, whole.support
        variance = np.bincount(rows.given[used], whole.pull**2, len(marks)) @ whole.levers**2 * (not census)
        if len(rows.checked):
            data = np.arange(len(known)), rows.weights[known] / rates[known], score[known]
            true, own = _fitted(truth[:, codes.columns(names)], *data), _fitted(marks[rows.given[known]], *data)
            corrected, variance = _corrected(whole, true, own, rates[known], census)
            effects, support = np.where(true.support < FEWEST_WITH_TOPIC, effects, corrected), true.support
        margins = stdtrit(np.maximum(support - 1, 1), 1 - RISK / 2) * np.sqrt(variance)
        for name, effect, margin, count in zip(names, effects.tolist(), margins.tolist(), support, strict=True):
            small = bool(count < FEWEST_WITH_TOPIC)
            ends = (min(-span, effect), max(span, effect)) if small else (effect - margin, effect + margin)
            found.setdefault(name, Driver(name, Interval(effect, *ends), small))
    ranked = sorted(found.values(), key=lambda one: (one.small, one.label not in topics, one.effect))
    return Drivers(ranked, int(used.sum()), together)


def _fitted(marks: Array, answers: Array, weights: Array, score: Array) -> _Fit:
    """Each row has the marks of one of the distinct `answers`, so a large file needs no large matrix."""
    design = np.column_stack([marks, np.ones(len(marks))])
    moments = design.T * np.bincount(answers, weights, len(design)) @ design
    inverse = np.linalg.pinv(moments, 1e-10, hermitian=True)
    levers = design @ inverse
    effects = np.bincount(answers, weights * score, len(design)) @ levers
    leverage = weights * np.einsum("ij,ij->i", levers, design)[answers]
    pull = weights * (score - (design @ effects)[answers]) / np.maximum(1 - leverage, 1e-6)
    # Topics that always come together cannot be told apart.
    having, apart = np.bincount(answers, minlength=len(design)) @ marks, np.diag(inverse @ moments)[:-1] > 1 - 1e-6
    return _Fit(effects[:-1], levers[:, :-1], pull, apart * np.minimum(having, len(answers) - having))


def _corrected(whole: _Fit, true: _Fit, own: _Fit, rates: Array, census: bool) -> tuple[Array, Array]:
    """The effects, and their variances."""
    of_truth, of_own = true.levers * true.pull[:, None], own.levers * own.pull[:, None]
    weight = ((1 - rates) @ (of_truth * of_own) / ((1 - rates) @ of_own**2 + 1e-12)).clip(0, 1)
    weight *= own.support >= FEWEST_WITH_TOPIC
    support = np.maximum(true.support, 1)
    # What one more wrong label would add: the noise of a row, and the effect that it lacks.
    mistake = (1 - rates) @ of_truth**2 / support + np.sum(1 - rates) / max(len(rates), 1) * (
        true.effects / support
    ) ** 2
    variance = (1 - rates) @ (of_truth - weight * of_own) ** 2 + UNSEEN_MISTAKES * weight**2 * mistake
    return true.effects + weight * (whole.effects - own.effects), variance + rates @ of_truth**2 * (not census)
