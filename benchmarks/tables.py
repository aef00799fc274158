"""Tables, by simulation over real labels and texts: python benchmarks/tables.py --data DIR [SECTION]...

A set's texts, with their true labels and zsc's, are the population. Each trial draws its rows from them afresh.
"""

import csv
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.stats import chi2_contingency

import zsc
from common import timing
from common.data_sets import first_rows, topics
from common.large_files import ZSC
from common.results import Results, markdown_table, print_sections
from common.scenarios import fitted
from zsc.analysis.estimates.inference import FEWEST_CHECKED
from zsc.analysis.estimates.intervals import wilson

TRIALS = 400
# The pipeline `fast` labels the other sets, so that the labels range from poor to very good.
BY_AUTO = "agnews", "sst2", "dbpedia"
once = Results("tables").get


class Population(NamedTuple):
    texts: np.ndarray
    truth: np.ndarray
    labels: np.ndarray
    confidence: np.ndarray
    classes: list[str]
    marks: np.ndarray

    @property
    def right(self) -> str:
        pairs = zip(self.truth, self.labels, strict=True)
        return f"{np.mean([set(true.split('|')) == set(given.split('|')) for true, given in pairs]):.0%}"


def population(folder: Path, name: str) -> Population:
    def label() -> list[list[Any]]:
        several = name == "laptop_sentiment"
        data = topics(folder, name, 600) if several else first_rows(folder, name)
        model = fitted(data, multi_label=several, pipeline="auto" if name in BY_AUTO else "fast")
        rows = zip(data.texts, data.truth, model.classify(data.texts), strict=True)
        return [[text, true, "|".join(one.labels), one.confidence] for text, true, one in rows if one.confidence]

    texts, truth, labels, confidence = (
        np.array(one, object) for one in zip(*once({"labels": name}, label), strict=True)
    )
    classes = sorted({one for cell in truth for one in cell.split("|")})
    marks = np.array([[one in cell.split("|") for one in classes] for cell in truth], float)
    return Population(texts, truth, labels, confidence.astype(float), classes, marks)


@dataclass(frozen=True)
class Wave:
    """`spoilt` is the share of zsc's labels that become the first class, with their confidences unchanged.

    `mix` makes some texts likelier to be drawn. A row's weight is its text's `heft` times a log-normal number.
    """

    rows: int
    checked: int
    spoilt: float = 0
    skew: float = 0
    mix: Any = 1.0
    heft: Any = 1.0

    def shares(self, people: Population) -> np.ndarray:
        return np.average(people.marks, 0, np.ones(len(people.truth)) * self.mix * self.heft)

    def weight(self, people: Population) -> float:
        every = np.ones(len(people.truth))
        return self.rows * np.average(every * self.heft, weights=every * self.mix)


def drawn(people: Population, waves: list[Wave], dice: np.random.Generator, by: str = "file") -> dict[str, Any]:
    """The arguments of `tabulate`, and each row's place in the population."""
    parts, every = [], np.ones(len(people.truth))
    for number, wave in enumerate(waves):
        at = dice.choice(len(every), wave.rows, p=every * wave.mix / (every * wave.mix).sum())
        labels = np.where(dice.random(wave.rows) < wave.spoilt, people.classes[0], people.labels[at])
        weight = (every * wave.heft)[at] * dice.lognormal(-(wave.skew**2) / 2, wave.skew, wave.rows)
        parts.append([at, labels, weight, np.full(wave.rows, str(number)), np.arange(wave.rows) < wave.checked])
    at, labels, weight, names, is_checked = map(np.concatenate, zip(*parts, strict=True))
    # The groups of one file share one random sample.
    checked = np.where(is_checked if by == "file" else dice.permutation(is_checked), people.truth[at], None)
    columns = {"predicted": labels, "checked": checked, "confidence": people.confidence[at], "weight": weight}
    return columns | {"by": {by: names}, "at": at}


def tabulated(rows: dict[str, Any], **more: Any) -> zsc.Tabulation:
    with warnings.catch_warnings(action="ignore", category=zsc.ZscWarning):
        return zsc.tabulate(**{name: column for name, column in rows.items() if name != "at"} | more)


def mean_of(key: list[Any], trial: Callable[[np.random.Generator], Any]) -> Any:
    """In %, over the trials. A NaN does not count."""

    def measure() -> Any:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return (100 * np.nanmean([trial(np.random.default_rng(seed)) for seed in range(TRIALS)], axis=0)).tolist()

    return once({"line": key, "trials": TRIALS}, measure)


def false_alarms(folder: Path) -> str:
    """The share of the tables that have any significant difference, when all waves have the same true shares."""
    plans = {
        "2 waves of 200, 150 checked": [Wave(200, 150)] * 2,
        "2 of 2,000, 150 checked": [Wave(2000, 150)] * 2,
        "12 of 500, 150 checked": [Wave(500, 150)] * 12,
        "12 of 300, uneven": [
            Wave(300, checked, spoilt, 1) for checked in (0, 15, 50, 150) for spoilt in (0, 0.1, 0.3)
        ],
        "12 of 200, 150 checked in all": [Wave(200, 12), Wave(200, 13)] * 6,
        "12 of 40 to 1,000, none checked": [Wave(rows, 0) for rows in (40, 100, 300, 1000)] * 3,
    }

    def line(name: str) -> list[Any]:
        people = population(folder, name)
        return [name, people.right] + [
            mean_of(
                ["alarms", name, plan], lambda dice, own=waves: bool(tabulated(drawn(people, own, dice)).significant)
            )
            for plan, waves in plans.items()
        ]

    return markdown_table(["set", "right", *plans], map(line, ["banking77", "app_stars", "agnews", "sst2", "dbpedia"]))


def power(folder: Path) -> str:
    """How often a rise from 20% to 30% is found, with 2,000 rows a wave and 150 checked. The class is drawn by lot."""

    def line(name: str) -> list[Any]:
        people = population(folder, name)
        # Labels that are better than 85% are made wrong at random.
        right, dice = np.flatnonzero(people.labels == people.truth), np.random.default_rng(0)
        labels = people.labels.copy()
        for at in dice.permutation(right)[round(0.85 * len(labels)) :]:
            labels[at] = dice.choice([one for one in people.classes if one != labels[at]])
        people = people._replace(labels=labels)

        def trial(dice: np.random.Generator) -> list[bool]:
            has = people.truth == (label := dice.choice(people.classes))
            waves = [
                Wave(2000, 150, mix=np.where(has, one / has.sum(), (1 - one) / (~has).sum())) for one in (0.2, 0.3)
            ]
            rows = drawn(people, waves, dice)
            hits = (rows["checked"] == label).reshape(2, -1).sum(axis=1)
            p = chi2_contingency([hits, 150 - hits], correction=False).pvalue
            tests = len(people.classes) if len(people.classes) > 2 else 1
            return [any(one.label == label for one in tabulated(rows).significant), p < 0.05 / tests, p < 0.05]

        return [name, len(people.classes), people.right, *mean_of(["power", name], trial)]

    header = [
        "set",
        "classes",
        "right",
        "zsc",
        "checked rows alone",
        "the same, with no allowance for the other classes",
    ]
    return markdown_table(header, map(line, ["sst2", "agnews", "dbpedia"]))


def coverage(folder: Path) -> str:
    """Three groups with different true shares. Where errors differ, 0%, 15% and 30% of their labels are spoilt."""

    def line(name: str, plan: str, checked: list[int], by: str, weighted: bool, spoilt: float) -> list[Any]:
        people, dice = population(folder, name), np.random.default_rng(0)

        def by_class(spread: float) -> np.ndarray:
            return np.exp(people.marks @ dice.normal(0, spread, len(people.classes)))

        heft = by_class(0.5) if weighted else 1
        waves = [
            Wave(rows, count, spoilt * at, 1.0 * weighted, by_class(0.5), heft)
            for at, (rows, count) in enumerate(zip((1000, 600, 400), checked, strict=True))
        ]
        groups = np.array([wave.shares(people) for wave in waves])
        whole = np.average(groups, 0, [wave.weight(people) for wave in waves])

        def trial(dice: np.random.Generator) -> np.ndarray:
            table = tabulated(drawn(people, waves, dice, by))
            changes = {(one.a, one.b, one.label): one.difference for one in table.differences}
            cases = [(table.shares, whole), *((table.by[by][str(at)].shares, true) for at, true in enumerate(groups))]
            for a, b in (0, 1), (0, 2), (1, 2):
                found = {label: changes[str(a), str(b), label] for label in table.shares}
                cases.append((found, groups[b] - groups[a]))
            ends = np.array([[found.get(one, [np.nan] * 3)[1:] for one in people.classes] for found, _ in cases])
            truth = np.array([true for _, true in cases])
            return np.where(np.isnan(ends[..., 0]), np.nan, (ends[..., 0] <= truth) & (truth <= ends[..., 1]))

        found = np.array(mean_of(["coverage", name, plan], trial))
        return [name, plan, *(np.nanmean(one) for one in np.split(found, [1, 4])), np.nanmin(np.nanmean(found, axis=0))]

    plans = [
        ("150 checked in all", [150, 0, 0], "site", False, 0),
        ("errors differ", [150, 0, 0], "site", False, 0.15),
        ("errors differ, weighted", [150, 0, 0], "site", True, 0.15),
        ("the same, as waves with 150 each", [150] * 3, "file", True, 0.15),
        ("the same, with 150, 10 and 0", [150, 10, 0], "file", True, 0.15),
    ]
    sets = ["banking77", "app_stars", "agnews", "dbpedia", "laptop_sentiment"]
    rows = [line(name, *plan) for name in sets for plan in plans]
    # What the assumed mistakes gain.
    with patch("zsc.analysis.estimates.inference.UNSEEN_MISTAKES", 1e-9):
        rows.append(line("dbpedia", "errors differ, with no mistakes assumed", *plans[1][1:]))
    return markdown_table(["set", "plan", "shares", "group shares", "differences", "the worst class"], rows)


def census(folder: Path) -> str:
    """An audit of a whole set, with 150 rows checked. Widths are in % of Wilson's for the checked rows alone."""

    def line(name: str) -> list[Any]:
        people = population(folder, name)
        right, true = people.labels == people.truth, people.marks.mean(axis=0)

        def trial(dice: np.random.Generator) -> list[Any]:
            chosen = dice.permutation(len(right)) < 150
            with warnings.catch_warnings(action="ignore", category=zsc.ZscWarning):
                audit = zsc.audit(people.labels, np.where(chosen, people.truth, None), people.confidence, census=True)
            _, low, high = np.array([audit.shares.get(one, (0, 0, 0)) for one in people.classes]).T
            alone = np.ptp(wilson(people.marks[chosen].mean(axis=0), np.full(len(true), 150)), axis=0)
            covered = np.mean((low - 1e-9 <= true) & (true <= high + 1e-9))
            return [audit.accuracy.low <= right.mean() <= audit.accuracy.high, covered, sum(high - low) / sum(alone)]

        return [name, *mean_of(["census", name], trial)]

    header = ["set", "coverage of the accuracy", "of the shares", "width of the shares"]
    return markdown_table(header, map(line, ["banking77", "app_stars", "agnews", "sst2", "dbpedia"]))


def small_groups(folder: Path) -> str:
    """The mean error, in points, of the shares of 30 groups of 200 rows, which have 150 checked rows between them."""

    def line(name: str, spoilt: float) -> list[Any]:
        people = population(folder, name)
        waves = [Wave(200, 5, spoilt * (at % 3)) for at in range(30)]

        def trial(dice: np.random.Generator) -> list[float]:
            rows, errors = drawn(people, waves, dice, "site"), []
            for fewest in 0, FEWEST_CHECKED:
                with patch("zsc.analysis.estimates.inference.FEWEST_CHECKED", fewest):
                    groups = tabulated(rows).by["site"].values()
                found = [[group.shares[one].estimate for one in people.classes] for group in groups]
                errors.append(np.abs(found - people.marks.mean(axis=0)).mean())
            return errors

        return [name + ", errors differ" * bool(spoilt), *mean_of(["small", name, spoilt], trial)]

    lines = [line(name, spoilt) for name in ("app_stars", "agnews") for spoilt in (0, 0.15)]
    return markdown_table(["set", "corrected by their own rows", "zsc"], lines)


def drivers(folder: Path) -> str:
    """A made-up score: each true topic adds up to two points either way, and the noise is 1.5. 300 of 2,000 checked."""

    def line(name: str, skew: float) -> list[Any]:
        people = population(folder, name)
        worth = np.random.default_rng(0).uniform(-2, 2, len(people.classes))
        points, marks = people.marks @ worth, people.marks
        # With one topic a row, an effect is against all other rows.
        apart = points @ marks / marks.sum(axis=0) - points @ (1 - marks) / (1 - marks).sum(axis=0)
        true = dict(zip(people.classes, worth if marks.sum(axis=1).max() > 1 else apart, strict=True))

        def trial(dice: np.random.Generator) -> list[float]:
            rows = drawn(people, [Wave(2000, 300, skew=skew)], dice)
            rows["score"] = points[rows["at"]] + dice.normal(7, 1.5, 2000)
            found = []
            for table in tabulated(rows), tabulated(rows, checked=None):
                known = [one for one in table.drivers if not one.small]
                found += [np.mean([low <= true[label] <= high for label, (_, low, high), _ in known])]
                found += [len(known) / len(true)]
            return found[:3]

        return [name + ", weighted" * bool(skew), people.right, *mean_of(["drivers", name, skew], trial)]

    lines = [line(name, skew) for name in ("laptop_sentiment", "agnews", "dbpedia") for skew in (0, 1)]
    return markdown_table(["set", "right", "coverage", "topics with an effect", "coverage with none checked"], lines)


def large_file(folder: Path) -> str:
    """200,000 rows of banking77's texts in 40 classes, weighted, with a score, five breakdowns and 600 checked rows."""

    def measure() -> list[list[Any]]:
        people, dice, rows = population(folder, "banking77"), np.random.default_rng(0), 200_000
        kept = people.classes[:40]
        wave = Wave(rows, 0, skew=1, mix=np.isin(people.truth, kept) & np.isin(people.labels, kept))
        found = drawn(people, [replace(wave, checked=600)], dice, "site")
        sizes = {"site": 50, "region": 12, "channel": 5, "plan": 3}
        columns = {name: np.char.add(name, dice.integers(size, size=rows).astype(str)) for name, size in sizes.items()}
        columns |= {
            "date": np.datetime64("2025-01-01") + dice.integers(730, size=rows),
            "score": dice.integers(11, size=rows),
            "weight": found["weight"].round(4),
            "text": [f"{text} (#{row})" for row, text in enumerate(people.texts[found["at"]])],
            "predicted": found["predicted"],
            "confidence": found["confidence"].round(4),
        }
        sample = [[columns["text"][at], at + 1, label] for at, label in enumerate(found["checked"]) if label]
        with TemporaryDirectory() as scratch:
            tables = {"all": [list(columns), *zip(*columns.values(), strict=True)]}
            for name, table in (tables | {"sample": [["text", "zsc_row", "label"], *sample]}).items():
                with Path(scratch, f"{name}.csv").open("w", encoding="utf-8", newline="") as stream:
                    csv.writer(stream).writerows(table)
            command = [*ZSC, "table", f"{scratch}/all.csv", "--checked", f"{scratch}/sample.csv"]
            command += ["--weight=weight", "--score=score", *(f"--by={name}" for name in [*sizes, "date"])]
            outputs = {"terminal": [], "JSON": ["--json"]}
            outputs |= {"web page": ["-o", f"{scratch}/out.html"], "workbook": ["-o", f"{scratch}/out.xlsx"]}
            return [[name, *cost_of([*command, *flags])] for name, flags in outputs.items()]

    def cost_of(command: list[Any]) -> list[Any]:
        before, cost = sum(os.times()[2:4]), timing.command(command)
        return [cost.seconds, sum(os.times()[2:4]) - before, f"{cost.gigabytes:.2f}"]

    return markdown_table(["output", "seconds", "processor seconds", "GB"], once({"large file": 200_000}, measure))


SECTIONS = {run.__name__: run for run in (false_alarms, power, coverage, census, small_groups, drivers, large_file)}


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Path)
