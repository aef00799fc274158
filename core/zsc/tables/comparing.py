"""A table's breakdowns, and the tested differences between their groups."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from zsc.analysis.estimates.columns import is_missing
from zsc.analysis.estimates.groups import MOST_GROUPS, Group, Grouping, grouped
from zsc.analysis.estimates.inference import Shares
from zsc.analysis.estimates.intervals import Interval, holm
from zsc.contract.errors import ZscError
from zsc.contract.task import Array

MISSING = "(missing)"
WAVES = "file"


class Difference(NamedTuple):
    """The share of `label` in the group `b`, less that in `a`. `p` is this test's own; `significant` allows for all."""

    by: str
    label: str
    a: str
    b: str
    difference: Interval
    p: float
    significant: bool


class Breakdown(NamedTuple):
    """The groups of each of the `series` are compared with one another."""

    grouping: Grouping
    series: list[list[int]]

    @property
    def is_trend(self) -> bool:
        return self.grouping.in_time and len(self.series) == 1 and len(self.series[0]) > 1


def breakdown(values: Sequence[str], heading: str, period: str) -> Breakdown:
    present = {value: "" if is_missing(value) else value for value in dict.fromkeys(values)}
    if heading == WAVES and len(present) <= MOST_GROUPS and all(present.values()):
        # Waves stay in the order given, whatever their files are called.
        places = {value: at for at, value in enumerate(present)}
        grouping = Grouping(list(places), np.array([places[value] for value in values]), in_time=True)
    else:
        grouping = grouped([present[value] for value in values], heading, MISSING, period)
    return Breakdown(grouping, [[at for at, name in enumerate(grouping.names) if name != MISSING]])


def crossed(name: str, parts: Sequence[Breakdown]) -> Breakdown:
    """Groups are compared if they differ only in the last part, as one site's waves do."""
    keys, of_rows = np.unique(np.column_stack([part.grouping.of_rows for part in parts]), axis=0, return_inverse=True)
    if len(keys) > MOST_GROUPS:
        raise ZscError(f"{name!r} makes {len(keys):,} groups, and the limit is {MOST_GROUPS}. Cross fewer values.")
    values = [[part.grouping.names[at] for part, at in zip(parts, key, strict=True)] for key in keys]
    series: dict[tuple[str, ...], list[int]] = {}
    for at, own in enumerate(values):
        if MISSING not in own:
            series.setdefault(tuple(own[:-1]), []).append(at)
    names = list(map(" / ".join, values))
    return Breakdown(Grouping(names, of_rows.ravel(), parts[-1].grouping.in_time), list(series.values()))


class Comparisons:
    """Every pair of groups in every code. They are kept as arrays, since there can be a million."""

    def __init__(
        self,
        breakdowns: Mapping[str, Breakdown],
        groups: Mapping[str, Mapping[str, Group]],
        shares: Shares,
        codes: Mapping[str, int],
        *,
        testable: bool,
        either_or: bool,
    ) -> None:
        """`shares` has all the rows first, and then the `groups`. Two codes that are `either_or` make one test."""
        self._groups = [("", ""), *((by, name) for by, own in groups.items() for name in own)]
        self._codes, starts = codes, np.cumsum([1, *map(len, groups.values())])
        pairs = [
            (start + a, start + b)
            for start, own in zip(starts, breakdowns.values(), strict=False)
            for series in own.series
            for a, b in combinations(series, 2)
        ]
        self._a, self._b = a, b = np.array(pairs, int).reshape(-1, 2).T
        self._intervals, self._p = shares.differences(a, b), shares.p_values(a, b)
        small = np.array([False, *(group.small for own in groups.values() for group in own.values())])
        self.tested: Array = ~(small[a] | small[b])[:, None] & np.full(len(codes), testable)
        if either_or:
            self.tested[:, 1], self._p[:, 1] = False, self._p[:, 0]
        self.significant = np.zeros_like(self.tested)
        self.significant[self.tested] = holm(self._p[self.tested])
        if either_or:
            self.significant[:, 1] = self.significant[:, 0]
        self.significant &= self._intervals[..., 1] * self._intervals[..., 2] > 0

    def listed(self, chosen: Array | None = None) -> Iterator[Difference]:
        for pair in range(len(self._a)) if chosen is None else np.flatnonzero(chosen.any(axis=1)):
            (by, a), (_, b) = self._groups[self._a[pair]], self._groups[self._b[pair]]
            intervals, p, significant = (one[pair].tolist() for one in (self._intervals, self._p, self.significant))
            for label, at in self._codes.items():
                if chosen is None or chosen[pair, at]:
                    yield Difference(by, label, a, b, Interval(*intervals[at]), p[at], significant[at])
