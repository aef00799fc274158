"""`zsc.audit`: the accuracy and each class's true share, from a few rows that a person has checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from zsc.analysis.estimates.checked_rows import lined_up
from zsc.analysis.estimates.codes import Codes
from zsc.analysis.estimates.columns import cells_of
from zsc.analysis.estimates.groups import Group, grouped
from zsc.analysis.estimates.inference import Inference
from zsc.analysis.estimates.intervals import MEANINGS, Interval
from zsc.analysis.estimates.sampling import checking_rates
from zsc.analysis.estimates.threshold import Threshold, Thresholds
from zsc.contract.errors import ZscError


@dataclass(frozen=True)
class Audit:
    """The result of `audit`. Each interval is an `estimate`, a `low` and a `high`, at 95%, as shares from 0 to 1."""

    rows: int
    """How many rows have an answer. Blank rows and non-answers are left out of every figure."""
    checked: int
    """How many of those were checked."""
    accuracy: Interval
    """The share of the rows whose whole answer is right. A withheld answer is right only if no label fits."""
    shares: dict[str, Interval]
    """Each class's corrected share, the largest first."""
    uncorrected: dict[str, float]
    """The share of the rows to which zsc gave each label."""
    groups: dict[str, Group]
    """For each value of `by`, its `rows`, how many were `checked`, and its `shares`."""
    precision: float | None = None
    """The precision that was asked for."""
    threshold: Threshold | None = None
    """The lowest `min_confidence` that is shown to give that precision, and the share of the rows `answered`."""
    more_rows: int | None = None
    """If there is no threshold, how many more checked rows might find one. None if more are unlikely to help."""
    given_rows: int = 0
    """How many rows have a confidence of 1, because you or a teacher gave their labels."""
    own_accuracy: Interval | None = None
    """The accuracy on the other rows, which zsc answered itself. None if none of them was checked."""
    # The default is for the pickles of release 1.1, which knew no other kind.
    interval: str = "census"
    """What the intervals are for: "population" or "census"."""

    @property
    def meaning(self) -> str:
        """What the intervals cover, in a sentence."""
        return MEANINGS[self.interval]

    @property
    def advice(self) -> str:
        """What was found about the threshold, in a sentence or two. It is empty if no precision was asked for."""
        if self.precision is None:
            return ""
        right = f"at least {100 * self.precision:g}% right"
        if self.threshold:
            return (
                f"The answers with a confidence of {self.threshold.min_confidence:g} or more are {right}, with 95% "
                f"certainty. They are {self.threshold.answered:.0%} of the rows."
            ) + (
                " That counts the labels that you or a teacher gave, so it holds for this file and not for new texts."
                if self.given_rows
                else ""
            )
        return f"The checked rows show no confidence above which the answers are {right}. " + (
            f"About {self.more_rows:,} more checked rows might find one."
            if self.more_rows
            else "More checked rows are unlikely to find one, so ask for less, or improve the labels with examples."
        )

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values, which `zsc audit` can print as JSON."""

        def plain(shares: dict[str, Interval]) -> dict[str, Any]:
            return {label: interval._asdict() for label, interval in shares.items()}

        return {
            "checked": self.checked,
            "interval": self.interval,
            "accuracy": self.accuracy._asdict(),
            "given_rows": self.given_rows,
            "own_accuracy": self.own_accuracy and self.own_accuracy._asdict(),
            "shares": plain(self.shares),
            "groups": {name: {"rows": own.rows, "shares": plain(own.shares)} for name, own in self.groups.items()},
            "threshold": self.threshold and self.threshold._asdict(),
        }


def audit(
    predicted: Iterable[Any],
    checked: Iterable[Any],
    confidence: Iterable[Any] | None = None,
    by: Iterable[Any] | None = None,
    precision: float | None = None,
    census: bool = False,
) -> Audit:
    """Estimate the accuracy and each class's true share. The checked rows must have been drawn at random.

    Args:
        predicted: The label, or the labels, that zsc gave each row.
        checked: Each row's true label or labels, "(none)" if no label fits, or None if the row was not checked.
        confidence: Each row's confidence, which narrows the intervals. A row with no label and no confidence is blank.
        by: A value for each row, by which the shares are also given. Dates are grouped by month. If it has a
            `name`, as a Series has, that helps to tell Excel's numbers for dates from codes.
        precision: Find the lowest confidence at which at least this share of the answers is right.
        census: Give intervals for these rows alone. Otherwise they are for a population of which the rows are a sample.
    """
    if precision is not None and not (isinstance(precision, Real) and 0 < precision < 1):
        raise ZscError(f"The precision is {precision!r}. Give a share above 0 and below 1, such as 0.95.")
    if precision is not None and confidence is None:
        raise ZscError("A threshold for a precision needs each row's confidence. Give `confidence` too.")
    rows = lined_up(predicted, checked, confidence)
    if not len(rows.checked):
        raise ZscError("No row has been checked. Give the true label of some rows that were drawn at random.")
    every, names, members, groupings = np.arange(len(rows.given)), [], [], []
    if by is not None:
        values = cells_of(by, "by", rows.length)
        grouping = grouped([values[at] for at in rows.kept], str(getattr(by, "name", None) or ""), "(blank)")
        names, members, groupings = grouping.names, grouping.members, [grouping.of_rows]
    codes = Codes(rows.answers, parents=False)
    inference = Inference(rows, codes, checking_rates(rows, groupings), census=census)
    shares = inference.shares([every, *members])
    order = {name: codes.column[name] for name in codes.in_order(shares.estimates[0])}
    own = every if rows.confidence is None else every[rows.confidence < 1]
    accuracy, own_accuracy = inference.accuracy([every, own])

    threshold = more_rows = None
    if precision is not None and rows.confidence is not None:
        answered = np.where(np.array(list(map(bool, rows.answers)))[rows.given], rows.confidence, np.nan)
        thresholds = Thresholds(answered, rows.checked, rows.right, precision)
        threshold = thresholds.lowest()
        more_rows = None if threshold else thresholds.more_rows()
    return Audit(
        len(every),
        len(rows.checked),
        accuracy,
        shares.of(0, order),
        {name: float(shares.uncorrected[0, at]) for name, at in order.items()},
        {
            name: Group.of(places, rows.checked, shares.of(at, order))
            for at, (name, places) in enumerate(zip(names, members, strict=True), 1)
        },
        precision,
        threshold,
        more_rows,
        given_rows=len(every) - len(own),
        own_accuracy=own_accuracy if np.isin(rows.checked, own).any() else None,
        interval="census" if census else "population",
    )
