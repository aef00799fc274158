"""`zsc.audit`: the accuracy and each class's true share, from a few rows that a person has checked."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from zsc.analysis.estimates.checked_rows import CheckedRows, lined_up
from zsc.analysis.estimates.groups import grouped
from zsc.analysis.estimates.intervals import Interval, around, corrected, guessed
from zsc.analysis.estimates.threshold import Threshold, Thresholds
from zsc.analysis.metrics import NO_LABEL
from zsc.contract.errors import ZscError
from zsc.contract.task import Array

# A class's rows are also looked for under this many of the labels that zsc gave most often.
_COMMON_LABELS = 12


class Group(NamedTuple):
    """The rows that have one value of `by`."""

    rows: int
    checked: int
    shares: dict[str, Interval]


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
) -> Audit:
    """Estimate the accuracy and each class's true share. The checked rows must have been drawn at random.

    Args:
        predicted: The label, or the labels, that zsc gave each row.
        checked: Each row's true label or labels, "(none)" if no label fits, or None if the row was not checked.
        confidence: Each row's confidence, which narrows the intervals. A row with no label and no confidence is blank.
        by: A value for each row, by which the shares are also given. Dates are grouped by month. If it has a
            `name`, as a Series has, that helps to tell Excel's numbers for dates from codes.
        precision: Find the lowest confidence at which at least this share of the answers is right.
    """
    if precision is not None and not (isinstance(precision, Real) and 0 < precision < 1):
        raise ZscError(f"The precision is {precision!r}. Give a share above 0 and below 1, such as 0.95.")
    if precision is not None and confidence is None:
        raise ZscError("A threshold for a precision needs each row's confidence. Give `confidence` too.")
    rows = lined_up(predicted, checked, confidence, by)
    groups = grouped(rows.values, str(getattr(by, "name", ""))) if rows.values else {}
    sample, count = _Sample(rows), len(rows.given)
    right = np.array([rows.given[at] == true for at, true in zip(rows.checked, rows.truth, strict=True)])
    whole, *parts = sample.shares([np.arange(count), *map(np.array, groups.values())])
    order = sorted(whole.shares, key=lambda label: (-whole.shares[label].estimate, label))

    threshold = more_rows = None
    if precision is not None:
        answered = np.where(list(map(bool, rows.given)), sample.confidence, np.nan)
        thresholds = Thresholds(answered, rows.checked, right, precision)
        threshold = thresholds.lowest()
        more_rows = None if threshold else thresholds.more_rows()
    own = np.flatnonzero(sample.confidence < 1)
    return Audit(
        count,
        whole.checked,
        sample.accuracy(right, np.arange(count)),
        {label: whole.shares[label] for label in order},
        {label: len(sample.given_to[label]) / count for label in order},
        {
            name: part._replace(shares={label: part.shares[label] for label in order})
            for name, part in zip(groups, parts, strict=True)
        },
        precision,
        threshold,
        more_rows,
        given_rows=count - len(own),
        own_accuracy=sample.accuracy(right, own) if np.isin(rows.checked, own).any() else None,
    )


class _Sample:
    """The checked rows among all the rows, and what zsc's answers say of each."""

    def __init__(self, rows: CheckedRows) -> None:
        self._checked, count = rows.checked, len(rows.given)
        self._truth = [true or {NO_LABEL} for true in rows.truth]
        self.confidence = np.full(count, 0.7) if rows.confidence is None else rows.confidence
        self.given_to = defaultdict[str, list[int]](list)
        for position, labels in enumerate(rows.given):
            for label in labels or [NO_LABEL]:
                self.given_to[label].append(position)
        self._labels = sorted({*self.given_to, *(label for true in self._truth for label in true)})
        common = Counter({label: len(self.given_to[label]) for label in self._labels}).most_common(_COMMON_LABELS)
        self._centred = self.confidence - self.confidence.mean()
        marks = [self._marked(label) for label, _ in common]
        # A larger scale is a weaker pull towards zero.
        self._features = np.column_stack([np.full(count, 10.0), 3 * self._centred, *(0.6 * own for own in marks)])

    def accuracy(self, right: Array, rows: Array) -> Interval:
        """The accuracy on these rows, which are in order. It rests on the checked ones among them alone."""
        inside = np.isin(self._checked, rows)
        checked, truth = np.searchsorted(rows, self._checked[inside]), right[inside].astype(float)
        of_rows, errors = guessed(self.confidence[rows], self._features[rows], checked, truth)
        share = corrected(len(rows), np.delete(of_rows, checked).sum(), truth, errors)
        return around(share, len(rows), truth, errors)

    def shares(self, groups: list[Array]) -> list[Group]:
        inside = [np.isin(self._checked, group) for group in groups]
        unchecked = [np.setdiff1d(group, self._checked) for group in groups]
        found: list[dict[str, tuple[float, Array, Array]]] = [{} for _ in groups]
        for label in self._labels:
            own, truth = self._marked(label), np.array([label in true for true in self._truth], float)
            features = np.column_stack([self._features, own, 2 * own * self._centred])
            of_rows, errors = guessed(own * self.confidence, features, self._checked, truth)
            for group, known, rest, result in zip(groups, inside, unchecked, found, strict=True):
                # Where no row was checked, the guesses may have no weight, and zsc's own count is all there is.
                guesses = (of_rows if known.any() else own)[rest].sum()
                share = corrected(len(group), guesses, truth[known], errors[known])
                result[label] = share, truth[known], errors[known]
        return [
            Group(len(group), int(known.sum()), self._with_intervals(result, len(group)))
            for group, known, result in zip(groups, inside, found, strict=True)
        ]

    def _with_intervals(self, found: dict[str, tuple[float, Array, Array]], rows: int) -> dict[str, Interval]:
        # Each class is estimated alone, so the shares add up to 1 only roughly until they are scaled.
        total = sum(share for share, _, _ in found.values())
        scale = 1 / total if total and all(len(true) == 1 for true in self._truth) else 1
        return {label: around(scale * share, rows, truth, errors) for label, (share, truth, errors) in found.items()}

    def _marked(self, label: str) -> Array:
        marks = np.zeros(len(self.confidence))
        marks[self.given_to[label]] = 1
        return marks
