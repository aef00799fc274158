"""All that a table found."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from zsc.analysis.estimates.checked_rows import CheckedRows
from zsc.analysis.estimates.codes import Codes
from zsc.analysis.estimates.drivers import Driver, Drivers
from zsc.analysis.estimates.groups import Group
from zsc.analysis.estimates.intervals import Interval
from zsc.contract.sentiment import TONES, paired, topic_and_tone
from zsc.model.labels.hierarchy import ancestors_of, child_of
from zsc.tables.comparing import Breakdown, Comparisons, Difference
from zsc.tables.origin import Origin


@dataclass(frozen=True)
class Workings:
    """What the figures were made from. `unseen` is the share of the base in strata that have no checked row."""

    rows: CheckedRows
    codes: Codes
    breakdowns: dict[str, Breakdown]
    comparisons: Comparisons
    unseen: float
    drivers: Drivers | None
    origin: Origin
    weight_name: str | None
    score_name: str


@dataclass(frozen=True)
class Figures:
    rows: int
    """How many rows are in the base. Blank rows, non-answers and rows with a weight of 0 are not."""
    checked: int
    """How many of those were checked. With none, the shares are uncorrected."""
    interval: str
    """What the intervals are for: "population" or "census"."""
    accuracy: Interval | None
    """The share of the rows whose whole answer is right, if any was checked."""
    shares: dict[str, Interval]
    """The share of each class, parent, and pair such as `food=positive`. A parent comes before its children."""
    uncorrected: dict[str, float] = field(repr=False)
    """The weighted share of the rows to which zsc gave each of those."""
    by: dict[str, dict[str, Group]] = field(repr=False)
    """For each breakdown and each of its values, the `rows`, those `checked`, the `shares`, and if it is `small`."""
    workings: Workings = field(repr=False, compare=False)

    @cached_property
    def differences(self) -> list[Difference]:
        """Each pair of groups in each class, with `by`, `label`, `a`, `b`, `difference`, `p` and `significant`."""
        return list(self.workings.comparisons.listed())

    @cached_property
    def significant(self) -> list[Difference]:
        """The significant differences, the clearest first."""
        found = self.workings.comparisons.listed(self.workings.comparisons.significant)
        return sorted(found, key=lambda one: (one.p, -abs(one.difference.estimate)))

    @cached_property
    def starred(self) -> set[tuple[str, str, str]]:
        """The breakdown, value and label of each share that differs significantly from another group's."""
        return {(one.by, value, one.label) for one in self.significant for value in (one.a, one.b)}

    @property
    def drivers(self) -> list[Driver]:
        """With a score, each topic's `label` and `effect`, the most harmful first. One that is `small` is unknown."""
        return self.workings.drivers.found if self.workings.drivers else []

    @property
    def classes(self) -> list[str]:
        """The labels in `shares` that have no tone."""
        return [label for label in self.shares if not topic_and_tone(label)[1]]

    @property
    def tones(self) -> dict[str, list[float]]:
        """For each topic that has tones, the shares of the base in which it is negative, neutral and positive."""
        estimates = {label: share.estimate for label, share in self.shares.items()}
        topics = (label for label in self.shares if label in self.workings.codes.tones)
        return {topic: [estimates.get(paired(topic, tone), 0) for tone in TONES] for topic in topics}

    @staticmethod
    def outline(label: str) -> tuple[int, str]:
        """How far a class is indented under its parent or its topic, and what it is called there."""
        topic, tone = topic_and_tone(label)
        depth = len(ancestors_of(topic))
        return (depth + 1, f"({tone})") if tone else (depth, child_of(topic) if depth else topic)

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values, which `zsc table` can print as JSON."""

        def plain(shares: dict[str, Interval]) -> dict[str, Any]:
            return {label: interval._asdict() for label, interval in shares.items()}

        drivers = [{"label": one.label, "effect": one.effect._asdict()} for one in self.drivers]
        return {
            "rows": self.rows,
            "checked": self.checked,
            "interval": self.interval,
            "shares": plain(self.shares),
            "by": {
                by: {name: {"rows": group.rows, "shares": plain(group.shares)} for name, group in groups.items()}
                for by, groups in self.by.items()
            },
            "differences": [
                one._asdict() | {"difference": one.difference._asdict()} for one in self.workings.comparisons.listed()
            ],
        } | ({"drivers": drivers} if self.workings.drivers else {})
