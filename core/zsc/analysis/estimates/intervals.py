"""Intervals and tests for shares, each of which is as precise as a simple random sample of some number of rows."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, chdtrc, rel_entr

from zsc.contract.task import Array

RISK = 0.05
MEANINGS = {
    "population": "The 95% intervals are for the population, of which these rows are a sample.",
    "census": "The 95% intervals are for a census: they cover these rows alone, and no wider population.",
}
_Z = 1.959964
# With so few rows on one side, Wilson's bound is too bold and the exact one takes its place.
_FEW_ROWS = 3


class Interval(NamedTuple):
    """An estimate, and the ends of its 95% interval. Shares run from 0 to 1."""

    estimate: float
    low: float
    high: float


def wilson(share: Array, rows: Array) -> tuple[Array, Array]:
    return _lower_end(share, rows), 1 - _lower_end(1 - share, rows)


def _lower_end(share: Array, rows: Array) -> Array:
    hits = share * rows
    end: Array = (hits + _Z**2 / 2 - _Z * np.sqrt(hits * (1 - share) + _Z**2 / 4)) / (rows + _Z**2)
    few = (hits > 0) & (hits <= _FEW_ROWS + 1e-9)
    end[few] = np.minimum(end[few], betaincinv(hits[few], rows[few] - hits[few] + 1, RISK))
    return np.where(hits > 0, end, 0)


def newcombe(a: Array, b: Array) -> tuple[Array, Array]:
    """The ends for b less a. The last axis of each has the estimate, the low end and the high end."""
    (a, a_low, a_high), (b, b_low, b_high) = np.moveaxis(a, -1, 0), np.moveaxis(b, -1, 0)
    return b - a - np.hypot(b - b_low, a_high - a), b - a + np.hypot(b_high - b, a - a_low)


def p_values(a: Array, a_rows: Array, b: Array, b_rows: Array) -> Array:
    """The larger p of Yates's test and the G-test. For a rare class, each is too bold where the other is not."""
    pooled = np.clip((a * a_rows + b * b_rows) / (a_rows + b_rows), 1e-12, 1 - 1e-12)
    step = 1 / a_rows + 1 / b_rows
    yates = np.maximum(abs(b - a) - step / 2, 0) ** 2 / (pooled * (1 - pooled) * step)
    g = sum(2 * rows * (rel_entr(x, pooled) + rel_entr(1 - x, 1 - pooled)) for x, rows in ((a, a_rows), (b, b_rows)))
    return np.asarray(chdtrc(1, np.clip(g, 0, yates)))


def holm(p: Array) -> Array:
    """Which tests are significant, such that the chance of any false one among them all is at most 5%."""
    ranked = np.sort(p)
    passed = np.logical_and.accumulate(ranked * np.arange(len(p), 0, -1) <= RISK)
    return np.asarray(p <= ranked[passed].max(initial=-1))
