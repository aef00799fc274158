"""Weighted shares of any groups of rows, by prediction-powered inference (Angelopoulos, Duchi and Zrnic 2023).

A small model guesses every row's answer from what zsc said, and a group's own checked rows measure how far off those
guesses are in that group. A poor model widens the interval towards that of the checked rows alone, and biases nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from zsc.analysis.estimates.checked_rows import CheckedRows
from zsc.analysis.estimates.codes import Codes, Family
from zsc.analysis.estimates.intervals import Interval, newcombe, p_values, wilson
from zsc.contract.task import Array

# A few checked rows can be guessed perfectly by luck, so this many mistakes are assumed on top of those seen.
UNSEEN_MISTAKES = 1.5
# With fewer checked rows, a group's own correction is mostly noise.
FEWEST_CHECKED = 10
_RIDGE = 3.0
# A class's rows are also looked for under this many of the labels that zsc gave most often.
_COMMON_LABELS = 12
USUAL_CONFIDENCE = 0.7
_TINY = 1e-12


class Shares(NamedTuple):
    """Each array has a row for each group, and a column for each code."""

    estimates: Array
    own: Array
    """The estimate from the group's own checked rows, its low end and its high end, on a third axis."""
    uncorrected: Array
    seen: Array
    """The share in the part of the group for which some checked row speaks."""
    worth: Array
    """The size of a simple random sample that would give `seen` as precisely."""
    unseen: Array
    """The rest of the group, as a share of it. It has one column."""

    def of(self, group: int, columns: dict[str, int]) -> dict[str, Interval]:
        intervals = _around(self.estimates[group], *self.own[group].T[1:]).tolist()
        return {name: Interval(*intervals[at]) for name, at in columns.items()}

    def differences(self, a: Array, b: Array) -> Array:
        """The intervals of b less a."""
        return _around(self.estimates[b] - self.estimates[a], *newcombe(self.own[a], self.own[b]))

    def p_values(self, a: Array, b: Array) -> Array:
        """The unseen rows are taken to have whichever answers bring the two groups closest."""
        least = (1 - self.unseen) * self.seen
        most = np.minimum(least + self.unseen, 1)
        of_a = np.clip(least[b], least[a], most[a])
        return p_values(of_a, self.worth[a], np.clip(of_a, least[b], most[b]), self.worth[b])


class Inference:
    """`rates` has, for each row, the chance that it was checked. With no checked rows, zsc's labels are the truth."""

    def __init__(self, rows: CheckedRows, codes: Codes, rates: Array, *, census: bool) -> None:
        self._rows, self._codes, self._rates, self._census = rows, codes, rates, census
        self._own = codes.marks[rows.given]
        self._confidence = np.full(len(rates), USUAL_CONFIDENCE) if rows.confidence is None else rows.confidence
        self._centred, totals = self._confidence - self._confidence.mean(), self._own.sum(axis=0)
        common = self._own[:, np.argsort(-totals, kind="stable")[:_COMMON_LABELS]].toarray()
        # A larger scale is a weaker pull towards zero.
        self._features = np.column_stack([np.full(len(rates), 10.0), 3 * self._centred, 0.6 * common])
        self.truth = codes.true_marks(rows.truth, rows.given[rows.checked], totals)

    def shares(self, groups: Sequence[Array]) -> Shares:
        """Each group is the places of its rows, and the first is all of them."""
        return self._estimated(self._own, self.truth, groups, self._codes.families(self._own, self.truth))

    def accuracy(self, groups: Sequence[Array]) -> list[Interval]:
        every = csr_array(np.ones((len(self._rates), 1)))
        found = self._estimated(every, self._rows.right[:, None].astype(float), groups, [])
        return [found.of(group, {"": 0})[""] for group in range(len(groups))]

    def _estimated(self, own: csr_array, truth: Array, groups: Sequence[Array], families: list[Family]) -> Shares:
        checked, rates, members = self._rows.checked, self._rates, np.concatenate(groups)
        # Each of these matrices has a row for each group, with the weights of some of its rows.
        whole = csr_array(
            (self._rows.weights[members], members, np.cumsum([0, *map(len, groups)])), (len(groups), len(rates))
        )
        uncorrected = np.minimum(_mean(whole, own), 1)
        if not len(checked):
            worth = self._sample_worth(whole, uncorrected, _mean(whole**2, own))
            low, high = (uncorrected, uncorrected) if self._census else wilson(uncorrected, worth)
            counted = _around(uncorrected, low, high).clip(0, 1)
            return Shares(uncorrected, counted, uncorrected, uncorrected, worth, np.zeros((len(groups), 1)))

        is_checked = np.isin(np.arange(len(rates)), checked)
        known = whole @ diags_array(1.0 * is_checked)
        # A checked row stands for the unchecked rows of its stratum. For the unseen rows, none does.
        standing = whole[:, checked] @ diags_array(1 / rates[checked] - 1)
        guessed = diags_array(1.0 * (_sum(standing)[:, 0] > 0)) @ whole @ diags_array(1.0 * (~is_checked & (rates > 0)))
        seen = known + guessed
        guesses = _Guesses(own, self._confidence, self._centred, self._features, checked, truth)
        bias = _mean(standing, guesses.errors)
        found, rest = known[:, checked] @ truth, _sum(guessed)
        least, most = _ratio(found, _sum(seen)), _ratio(found + rest, _sum(seen))
        is_small = _sum(known.sign()) < FEWEST_CHECKED
        share, steady = (
            _adding_up(_ratio(found + guesses.total(guessed) + rest * one, _sum(seen)).clip(least, most), families)
            .clip(least, most)
            .clip(0, 1)
            for one in (bias, np.where(is_small, bias[0], bias))
        )

        # Two samples make a share unsure: the checked rows of the file, and the file of the population.
        rows = _kish(standing)
        # The squared weights are the right ones, but they rest on a few heavy rows, which may be right by luck.
        spreads = (
            _mean(one, guesses.errors**2) - 2 * bias * _mean(one, guesses.errors) + bias**2
            for one in (standing, standing**2)
        )
        spread = np.maximum(*spreads)
        plain = _mean(standing, truth)
        gain = (rows * plain * (1 - plain) + UNSEEN_MISTAKES) / (rows * spread + UNSEEN_MISTAKES)
        doubt = _ratio(rest, _sum(seen)) ** 2 * (_ratio(1, rows) + _ratio(1, _kish(guessed))) / gain
        heavy = share + _mean(seen**2, own) - _mean(seen, own)
        worth = 1 / (doubt + 1 / self._sample_worth(seen, share, heavy.clip(0, 1)))
        low, high = wilson(share, worth)
        if self._census:
            low, high = np.maximum(low, least), np.minimum(high, most)
        # Only a checked row can rule out that the share is 0, or that it is 1.
        low, high = np.where(found > 0, low, 0), np.where(known[:, checked] @ (1 - truth) > 0, high, 1)

        # Unseen rows could have any answer. The estimate is zsc's count, moved as far as the other rows' was.
        others = whole - seen
        unseen = _ratio(_sum(others), _sum(whole))
        moved = _adding_up((_mean(others, own) + share[0] - _mean(seen, own)[0]).clip(0, 1), families)
        ends = (1 - unseen) * share + unseen * moved, (1 - unseen) * low, (1 - unseen) * high + unseen
        estimates = ((1 - unseen) * steady + unseen * moved).clip(0, 1)
        return Shares(estimates, _around(*ends).clip(0, 1), uncorrected, share, worth, unseen)

    def _sample_worth(self, weights: csr_array, share: Array, heavy: Array) -> Array:
        """Kish's effective size, which is less for a code that the `heavy` rows have more often than the others."""
        if self._census:
            return np.full(share.shape, 1 / _TINY)
        rows, spread = _kish(weights).clip(1), heavy * (1 - share) ** 2 + (1 - heavy) * share**2
        gain = (rows * share * (1 - share) + UNSEEN_MISTAKES) / (rows * spread + UNSEEN_MISTAKES)
        return np.asarray(rows * np.minimum(gain, 1))


class _Guesses:
    """For each code, a ridge regression of the checked rows' truth on zsc's answers and confidence."""

    def __init__(
        self, own: csr_array, confidence: Array, centred: Array, features: Array, checked: Array, truth: Array
    ) -> None:
        self._features, self._own = features, [diags_array(one) @ own for one in (confidence, 2 * centred)] + [own]
        self._slopes = np.zeros((features.shape[1] + 3, truth.shape[1]))
        # Each comes from a model that was fitted without that row.
        self.errors = np.zeros(truth.shape)
        for code, (true, marks) in enumerate(zip(truth.T, own[checked].toarray().T, strict=True)):
            expected = marks * confidence[checked]
            known = np.column_stack([features[checked], marks * 2 * centred[checked], marks])
            solved = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T)
            slopes, leverage = solved @ (true - expected), np.einsum("ij,ji->i", known, solved)
            left_out = true - (true - expected - known @ slopes) / (1 - leverage)
            # The weight that makes the errors smallest. At 0, the checked rows stand alone.
            varying = left_out - left_out.mean()
            weight = np.clip(varying @ true / max(varying @ varying, 1e-9), 0, 1)
            self._slopes[:, code], self.errors[:, code] = weight * np.insert(slopes, -2, 1), true - weight * left_out

    def total(self, weights: csr_array) -> Array:
        """The guesses are linear, so they are summed without being made for each row."""
        own = sum((weights @ one).toarray() * slope for one, slope in zip(self._own, self._slopes[-3:], strict=True))
        return np.asarray(weights @ self._features @ self._slopes[:-3] + own)


def _adding_up(shares: Array, families: list[Family]) -> Array:
    """Each code is estimated alone, so parts fit their whole only roughly until they are made to."""
    for whole, parts, exclusive in families:
        total = 1 if whole is None else shares[:, [whole]]
        scale = _ratio(total, shares[:, parts].sum(axis=1, keepdims=True)) if exclusive else 1
        shares[:, parts] = np.minimum(scale * shares[:, parts], total)
    return shares


def _around(estimate: Array, low: Array, high: Array) -> Array:
    return np.stack([estimate, np.minimum(low, estimate), np.maximum(high, estimate)], axis=-1)


def _sum(weights: csr_array) -> Array:
    return np.asarray(weights.sum(axis=1))[:, None]


def _mean(weights: csr_array, values: Array | csr_array) -> Array:
    totals = weights @ values
    return _ratio(totals if isinstance(totals, np.ndarray) else totals.toarray(), _sum(weights))


def _kish(weights: csr_array) -> Array:
    return _ratio(_sum(weights) ** 2, _sum(weights**2))


def _ratio(above: Array | float, below: Array) -> Array:
    """It is 0 where there is nothing to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0)
