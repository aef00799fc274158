"""Shares with 95% intervals, by prediction-powered inference (Angelopoulos, Duchi and Zrnic 2023).

A small model guesses every row's answer from what zsc said, and the checked rows measure how far off those guesses
are. A poor model widens the interval towards that of the checked rows alone, and biases nothing.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from zsc.contract.task import Array

_Z = 1.959964
_RIDGE = 3.0
# A few checked rows can be guessed perfectly by luck, so this many mistakes are assumed on top of those seen.
_UNSEEN_MISTAKES = 1.5
# With so few rows on one side, Wilson's bound is too bold and the exact one takes its place.
_FEW_ROWS = 3


class Interval(NamedTuple):
    """A share from 0 to 1, and the ends of its 95% interval."""

    estimate: float
    low: float
    high: float


class Guesses(NamedTuple):
    """`errors` has a value for each checked row, from a model that was fitted without that row."""

    of_rows: Array
    errors: Array


def guessed(expected: Array, features: Array, checked: Array, truth: Array) -> Guesses:
    """Correct what zsc `expected` of each row by a ridge regression on the rows at the positions `checked`."""
    known = features[checked]
    inverse = np.linalg.inv(known.T @ known + _RIDGE * np.eye(known.shape[1]))
    of_rows = expected + features @ (inverse @ known.T @ (truth - expected[checked]))
    leverage = np.einsum("ij,ij->i", known @ inverse, known)
    left_out = truth - (truth - of_rows[checked]) / (1 - leverage)
    # The weight that makes the errors smallest. At 0, the checked rows stand alone.
    centred = left_out - left_out.mean()
    weight = float(np.clip(centred @ truth / max(centred @ centred, 1e-9), 0, 1))
    return Guesses(weight * of_rows, truth - weight * left_out)


def corrected(rows: int, unchecked_guesses: float, truth: Array, errors: Array) -> float:
    """The share among `rows`, given the sum of the guesses for those that were not checked."""
    unchecked = rows - len(truth)
    rest = unchecked_guesses + (unchecked * errors.mean() if len(truth) else 0)
    return float((truth.sum() + np.clip(rest, 0, unchecked)) / rows)


def around(share: float, rows: int, truth: Array, errors: Array) -> Interval:
    """Wilson's interval, for as many rows as would be as precise with no guesses to help them."""
    count, found = len(truth), float(truth.sum())
    least, most = found / rows, 1 - (count - found) / rows
    share = min(max(share, least), most)
    if count in (0, rows):
        return Interval(share, least, most)
    gain = (count * truth.var() + _UNSEEN_MISTAKES) / (count * errors.var() + _UNSEEN_MISTAKES)
    worth = count * gain * (rows - 1) / (rows - count)
    low, high = _lower_end(share, worth), 1 - _lower_end(1 - share, worth)
    # Only a checked row can rule out that the share is 0, or that it is 1.
    low, high = max(low, least) if found else 0, min(high, most) if found < count else 1
    return Interval(share, float(min(low, share)), float(max(high, share)))


def _lower_end(share: float, rows: float) -> float:
    hits = share * rows
    wilson = (hits + _Z**2 / 2 - _Z * sqrt(hits * (1 - share) + _Z**2 / 4)) / (rows + _Z**2)
    return min(wilson, float(betaincinv(hits, rows - hits + 1, 0.05))) if 0 < hits <= _FEW_ROWS else wilson
