"""The groups that a column's values make: one for each value, or for each month or quarter if they are dates."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zsc.analysis.estimates.dates import months_of
from zsc.analysis.estimates.inference import FEWEST_CHECKED
from zsc.analysis.estimates.intervals import Interval
from zsc.contract.errors import Remedy, ZscError
from zsc.contract.task import Array
from zsc.model.labels.checking import label_key
from zsc.model.labels.spellings import without_point_zero

MOST_GROUPS = 200
FEWEST_ROWS = 30
PERIODS = "month", "quarter", "year"
_NUMBER, _NEGATIVE = re.compile(r"(\d+)"), re.compile(r"-\d+(\.\d+)?")


class Group(NamedTuple):
    """The rows that have one value of `by`."""

    rows: int
    checked: int
    shares: dict[str, Interval]
    small: bool = False
    """Whether it has too few rows, or too few checked ones, to be compared with others."""

    @classmethod
    def of(cls, members: Array, checked: Array, shares: dict[str, Interval]) -> "Group":
        count = int(np.isin(members, checked).sum())
        return cls(
            len(members), count, shares, len(members) < FEWEST_ROWS or (len(checked) > 0 and count < FEWEST_CHECKED)
        )


class Grouping(NamedTuple):
    """`of_rows` has each row's place in `names`. Dates and waves are `in_time`."""

    names: list[str]
    of_rows: Array
    in_time: bool = False

    @property
    def members(self) -> list[Array]:
        return np.split(np.argsort(self.of_rows, kind="stable"), np.cumsum(np.bincount(self.of_rows))[:-1])


def grouped(values: Sequence[str], heading: str, blank: str, period: str = "month") -> Grouping:
    """The groups are in their natural order. The last, if any value is empty, has the name `blank`."""
    counts = Counter(filter(None, values))
    dates = {value: _period_of(month, period) for value, month in months_of(counts, heading).items()}
    # Values that differ only in case, by a full stop, or as 1 and 1.0 do, take the commonest spelling.
    others = [value for value, _ in counts.most_common() if value not in dates]
    spellings = {_key(value): value for value in reversed(others)}
    names = {value: spellings[_key(value)] for value in others} | dates | ({"": blank} if "" in values else {})
    if len(groups := set(names.values())) > MOST_GROUPS:
        column = f"The column {heading!r}" if heading else "The column"
        raise ZscError(
            f"{column} makes {len(groups):,} groups, and the limit is {MOST_GROUPS}.",
            Remedy("Group its dates more coarsely, as with $period.", period="year")
            if dates
            else Remedy("Give $by a column with fewer values, or one of dates such as 2025-03-31.", by=...),
        )
    places = {name: at for at, name in enumerate(sorted(groups, key=lambda name: (name == blank, _natural(name))))}
    of_rows = np.array([places[names[value]] for value in values])
    # A share does not rise from March to "unknown". A stray value is small, so it is never compared.
    undated = np.bincount(of_rows)[[places[names[value]] for value in others]].max(initial=0)
    return Grouping(list(places), of_rows, bool(dates and undated < FEWEST_ROWS))


def _key(value: str) -> str:
    return without_point_zero(label_key(value.removesuffix(".")))


def _period_of(month: str, period: str) -> str:
    year, number = month.split("-")
    return {"month": month, "quarter": f"{year}-Q{(int(number) + 2) // 3}", "year": year}[period]


def _natural(name: str) -> tuple[float, list[str], str]:
    below_zero = float(name) if _NEGATIVE.fullmatch(name) else 0
    return below_zero, [piece.zfill(20) if piece.isdigit() else piece for piece in _NUMBER.split(name.casefold())], name
