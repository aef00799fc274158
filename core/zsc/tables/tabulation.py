"""`zsc.tabulate`: weighted and corrected shares, with tested differences and drivers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from zsc.analysis.estimates.checked_rows import lined_up
from zsc.analysis.estimates.codes import Codes
from zsc.analysis.estimates.columns import cells_of, entries_of, scores_of
from zsc.analysis.estimates.drivers import drivers_of
from zsc.analysis.estimates.groups import PERIODS, Group
from zsc.analysis.estimates.inference import Inference
from zsc.analysis.estimates.sampling import checking_rates
from zsc.contract.errors import ZscError
from zsc.files.destination import check_destination
from zsc.runtime.user_files import replacing
from zsc.tables import wording
from zsc.tables.comparing import WAVES, Comparisons, breakdown, crossed
from zsc.tables.figures import Figures, Workings
from zsc.tables.origin import Origin

CROSS = "+"


@dataclass(frozen=True)
class Tabulation(Figures):
    """The result of `tabulate`. Each interval is an `estimate`, a `low` and a `high`, at 95%."""

    @property
    def notes(self) -> list[str]:
        """Whether the shares are corrected, what the intervals cover, and which rows are in the base."""
        return wording.notes(self)

    @property
    def findings(self) -> list[str]:
        """The clearest differences as sentences, or a sentence that says why there is none."""
        return wording.findings(self)

    @property
    def key(self) -> str:
        """What starred shares, small groups and missing values mean, as far as the table has any."""
        return wording.key(self)

    @property
    def about_drivers(self) -> str:
        """What an effect means in this table. It is empty without a score."""
        return wording.about_drivers(self)

    @property
    def method(self) -> str:
        """A paragraph on the method, to paste into a report."""
        return wording.method(self)

    def write(self, path: Path | str, *, title: str | None = None, overwrite: bool = False) -> None:
        """Write a workbook or a web page, as the name ends in .xlsx or .html.

        Only with `overwrite` does it replace a file that has been edited or that zsc did not write.
        """
        from zsc.tables.page import write_page
        from zsc.tables.workbook import write_workbook

        path, origin = Path(path), self.workings.origin
        if path.suffix.lower() not in (".xlsx", ".html", ".htm"):
            raise ZscError(f"Cannot write {path}. End its name in .xlsx for a workbook, or in .html for a web page.")
        check_destination(path, origin.paths, overwrite=overwrite)
        with replacing(path, overwrite=overwrite) as draft:
            (write_workbook if path.suffix.lower() == ".xlsx" else write_page)(draft, self, title or origin.title)


def tabulate(
    predicted: Iterable[Any],
    checked: Iterable[Any] | None = None,
    confidence: Iterable[Any] | None = None,
    by: Mapping[str, Iterable[Any]] | None = None,
    weight: Iterable[Any] | None = None,
    score: Iterable[Any] | None = None,
    census: bool = False,
    *,
    cross: Iterable[Sequence[str]] = (),
    period: str = "month",
    texts: Iterable[Any] | None = None,
) -> Tabulation:
    """Estimate each class's share, in all and in groups, and test the differences. Each list has an entry a row.

    Args:
        predicted: The label, or the labels, that zsc gave each row. With a tone, one reads `food=positive`.
        checked: The true label or labels of random rows, "(none)" if no label fits, and None for the other rows.
        confidence: Each row's confidence, which narrows the intervals. A row with no label and no confidence is blank.
        by: Each breakdown's name, with its values. The one named "file" has the waves, in the order that they come.
        weight: Each row's survey weight.
        score: A rating, on which each topic's effect is estimated. It may be missing in some rows.
        census: Give intervals for these rows alone. Otherwise they are for a population of which the rows are a sample.
        cross: Breakdowns to combine, as in `[("site", "file")]`, which compares the waves within each site.
        period: Group dates by "month", "quarter" or "year".
        texts: The texts, for the quotations and the rows of what `write` makes.
    """
    if by is not None and not hasattr(by, "items"):
        raise ZscError(f"`by` is a {type(by).__name__}. Give each breakdown a name, as in by={{'site': [...]}}.")
    labels = cells_of(predicted, "predicted")
    names = {kind: str(getattr(one, "name", None) or "") for kind, one in (("weight", weight), ("score", score))}
    given = {"text": texts, "checked": checked, "confidence": confidence, "weight": weight, "score": score}
    own = {kind: entries_of(one, kind, len(labels)) for kind, one in given.items() if one is not None}
    groups = {} if by is None else {str(name): cells_of(one, str(name), len(labels)) for name, one in by.items()}
    quoted = cells_of(own.get("text", []), "texts")
    shown = [("text", quoted), *groups.items(), *((names[one] or one, own.get(one)) for one in names)]
    columns = [(name, cells) for name, cells in [*shown, ("predicted", labels)] if cells]
    origin = Origin([name for name, _ in columns], partial(zip, *(own for _, own in columns)), partial(iter, quoted))
    return tabulated(origin, labels, own, groups, names, cross, period, census)


def tabulated(
    origin: Origin,
    predicted: Sequence[str],
    given: Mapping[str, Sequence[Any]],
    by: Mapping[str, Sequence[str]],
    names: Mapping[str, str],
    cross: Iterable[Sequence[str]],
    period: str,
    census: bool,
) -> Tabulation:
    """`given` may have the columns checked, confidence, weight and score, and `names` has those of the last two."""
    if period not in PERIODS:
        raise ZscError(f"The period is {period!r}. Give one of {', '.join(PERIODS)}.")
    rows = lined_up(predicted, given.get("checked"), given.get("confidence"), given.get("weight"), origin.place)
    score = scores_of(given["score"], rows.length, rows.kept, origin.place) if "score" in given else None
    kept = rows.kept.tolist()
    breakdowns = {name: breakdown([values[at] for at in kept], name, period) for name, values in by.items()}
    for parts in cross:
        if isinstance(parts, str) or len(parts) < 2 or not set(parts) <= set(by):
            raise ZscError(f"Cannot cross {parts!r}. Name two or more of the breakdowns: {', '.join(map(repr, by))}.")
        breakdowns[CROSS.join(parts)] = crossed(CROSS.join(parts), [breakdowns[part] for part in parts])

    groupings = {name: own.grouping for name, own in breakdowns.items()}
    waves = groupings[WAVES].of_rows if WAVES in groupings else None
    rates = checking_rates(rows, (own.of_rows for own in groupings.values()), waves)
    codes, every = Codes(rows.answers, parents=True), np.arange(len(kept))
    inference = Inference(rows, codes, rates, census=census)
    members = [(name, *group) for name, own in groupings.items() for group in zip(own.names, own.members, strict=True)]
    shares = inference.shares([every, *(places for _, _, places in members)])
    order = {name: codes.column[name] for name in codes.in_order(shares.estimates[0])}
    groups: dict[str, dict[str, Group]] = {name: {} for name in breakdowns}
    for at, (name, value, places) in enumerate(members, 1):
        groups[name][value] = Group.of(places, rows.checked, shares.of(at, order))

    testable = bool(len(rows.checked)) or not census
    either_or = len(order) == 2 and codes.marks.nnz == len(rows.answers)
    workings = Workings(
        rows,
        codes,
        breakdowns,
        Comparisons(breakdowns, groups, shares, order, testable=testable, either_or=either_or),
        float(shares.unseen[0, 0]),
        None if score is None else drivers_of(rows, codes, inference.truth, rates, score, census=census),
        origin,
        names["weight"] if "weight" in given else None,
        names["score"] or "the score",
    )
    return Tabulation(
        len(kept),
        len(rows.checked),
        "census" if census else "population",
        inference.accuracy([every])[0] if len(rows.checked) else None,
        shares.of(0, order),
        {name: float(shares.uncorrected[0, at]) for name, at in order.items()},
        groups,
        workings,
    )
