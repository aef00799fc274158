"""The lowest confidence at which answers are right often enough, by Learn then Test (Angelopoulos et al. 2021)."""

from math import ceil, log
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from zsc.contract.task import Array

_RISK = 0.05
_STEPS = 40
# A first test needs enough rows to pass at a third of the risk, with some to spare for the luck of the draw.
_SPARE = 1.15
_ROWS_FOR_A_FORECAST = 10
_MOST_CHECKED = 5_000


class Threshold(NamedTuple):
    """The value for `min_confidence`, and the share of the rows that it answers."""

    min_confidence: float
    answered: float


class Thresholds:
    """The candidates, from the highest down. They depend on all rows' confidences, and on nothing that was checked."""

    def __init__(self, confidence: Array, checked: Array, right: Array, precision: float) -> None:
        """`confidence` is NaN for a row that has no label."""
        given = confidence[~np.isnan(confidence)]
        levels = np.quantile(given, np.arange(_STEPS) / _STEPS) if len(given) else given
        self._levels = np.unique(np.floor(levels * 1000) / 1000)[::-1]
        self._answered = np.array([(confidence >= level).mean() for level in self._levels])
        above = confidence[checked] >= self._levels[:, None]
        self._counts, self._right = above.sum(axis=1), (above & right).sum(axis=1)
        self._checked, self._rows, self._precision = len(checked), len(confidence), precision

    def lowest(self) -> Threshold | None:
        at = self._lowest_passed(self._checked, self._counts, self._right)
        return None if at is None else Threshold(float(self._levels[at]), float(self._answered[at]))

    def more_rows(self) -> int | None:
        """How many more checked rows would find a threshold, if they went as these did. None if no number would."""
        rates = (self._right + 0.5) / (self._counts + 1)
        # Where hardly a row has been checked, there is no telling yet.
        if self._counts.max(initial=0) < _ROWS_FOR_A_FORECAST / (1 - self._precision) / 5:
            rates = (self._right + 1) / (self._counts + 1)
        else:
            rates[self._counts < _ROWS_FOR_A_FORECAST] = 0
        most = min(self._rows, _MOST_CHECKED) - self._checked
        for more in [*range(50, most, 50), most] if most > 0 else []:
            counts = np.round((self._checked + more) * self._answered).astype(int)
            if self._lowest_passed(self._checked + more, counts, np.round(counts * rates).astype(int)) is not None:
                return more
        return None

    def _lowest_passed(self, checked: int, counts: Array, right: Array) -> int | None:
        """The risk is shared among a few starting points, and a test that passes hands its share to the next."""
        if not len(counts):
            return None
        fewest = _SPARE * ceil(log(_RISK / 3) / log(self._precision))
        starts = np.searchsorted(checked * self._answered, fewest * 2.0 ** np.arange(8))
        starts = np.unique(starts[starts < len(counts)]) if starts[0] < len(counts) else np.array([len(counts) - 1])
        lowest, risk = None, 0.0
        for at, chance in enumerate(bdtrc(right - 1, counts, self._precision)):
            risk += _RISK / len(starts) * (at in starts)
            if risk and chance <= risk:
                lowest = at
            else:
                risk = 0.0
        return lowest
