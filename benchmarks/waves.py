"""A model that goes on from one file to the next: python benchmarks/waves.py --data DIR [SECTION]..."""

import random
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from typing import Any

import numpy as np

import zsc
from common.data_sets import DataSet, load
from common.results import Results, markdown_table, print_sections
from common.scenarios import at_random, examples_at, fitted, in_pairs, only
from zsc.model.labeller import vectors_of
from zsc.model.waves.novelty import Novelty
from zsc.model.waves.sketch import Sketch
from zsc.model.waves.unfamiliar import unfamiliar_groups

TUNED_ON = ["agnews", "dbpedia", "stackoverflow", "snippets", "newstitle"]
HELD_OUT = ["us_bills", "sib200_en", "biomedical"]
# Their texts are joined in pairs to have several labels.
SHORT = ["stackoverflow", "newstitle", "biomedical"]
SETS, PIPELINE = [*TUNED_ON, *HELD_OUT], "fast"
# The rows of the first file and of the next, and the trials for each set.
ROWS, TRIALS, DRAWS = 500, 50, 3
RESULTS = Results("waves")


@cache
def distinct(folder: Path, name: str) -> DataSet:
    data = load(folder, name)
    return only(data, list({text: row for row, text in enumerate(data.texts)}.values()))


def two_files(data: DataSet, case: str, draw: int, rows: Sequence[int] = (ROWS, ROWS)) -> tuple[DataSet, DataSet, str]:
    """The first file, the next, and the class that the `case` is about, which has rows enough for a tenth of a file."""
    dice, (before, after) = random.Random(f"{data.name} {case} {draw}"), rows
    order = dice.sample(range(len(data.texts)), len(data.texts))
    label = dice.choice([one.id for one in data.labels if data.truth.count(one.id) >= after // 10])
    if case == "new":
        own, rest = ([row for row in order if (data.truth[row] == label) == wanted] for wanted in (True, False))
        first, following = rest[after - after // 10 :][:before], own[: after // 10] + rest[: after - after // 10]
        known = [one for one in data.labels if one.id != label]
        return replace(only(data, first), labels=known), only(data, following), label
    first, rest = order[:before], order[before:]
    if case != "same":
        weight = {"doubled": 2, "tripled": 3, "alone": 1}[case]
        rest = [row for row in rest if data.truth[row] == label or case != "alone"]
        rest.sort(key=lambda row: dice.expovariate(weight if data.truth[row] == label else 1))
    return only(data, first), only(data, rest[:after]), label


def warnings_of(folder: Path, name: str, case: str, rows: Sequence[int]) -> dict[str, float]:
    data = distinct(folder, name)
    vectors = vectors_of(fitted(only(data, range(50)), pipeline=PIPELINE), data.texts)
    places = {text: row for row, text in enumerate(data.texts)}
    encoder = SimpleNamespace(encode=lambda texts: vectors[[places[text] for text in texts]])
    warned = named = 0
    for draw in range(TRIALS):
        first, following, label = two_files(data, case, draw, rows)
        sketch = Sketch.of_texts(encoder, first.texts)
        if groups := unfamiliar_groups(sketch.place(following.texts), sketch.points):
            warned += 1
            named += fmean(following.truth[row] == label for row in groups[0]) > 0.5
    return {"warned": 100 * warned / TRIALS, "named": 100 * named / TRIALS}


def unfamiliar(folder: Path) -> str:
    """How often `predict` warns. A new class counts only if it also makes most of `discover`'s first theme."""
    lines = [("new", (500, 500)), ("new", (800, 200)), ("same", (500, 500)), ("same", (800, 200))]
    table = []
    for case, rows in [*lines, *((case, (500, 250)) for case in ("doubled", "tripled", "alone"))]:
        found = [
            RESULTS.get({"set": name, "case": case, "rows": rows}, partial(warnings_of, folder, name, case, rows))
            for name in SETS
        ]
        shares = [one["named" if case == "new" else "warned"] for one in found]
        table.append([f"{case}, {rows[0]} then {rows[1]} rows", *shares, fmean(shares)])
    return markdown_table(["next file", *SETS, "mean"], table)


def _shares_one_by_one(folder: Path) -> dict[str, list[float]]:
    files = {name: two_files(distinct(folder, name), "new", 0) for name in SETS}
    model = fitted(only(files[SETS[0]][0], range(50)), pipeline=PIPELINE)
    encoder, shares = SimpleNamespace(encode=partial(vectors_of, model)), {}
    for name, (first, following, label) in files.items():
        sketch, is_new = Sketch.of_texts(encoder, first.texts), np.array(following.truth) == label
        others = [text for other in SETS if other != name for text in files[other][0].texts[:100]]
        own, foreign = (Novelty(sketch.points).are_unfamiliar(sketch.place(one)) for one in (following.texts, others))
        shares[name] = [100 * float(found.mean()) for found in (own[~is_new], own[is_new], foreign)]
    return shares


def one_by_one(folder: Path) -> str:
    """The share of the texts that `zsc serve` counts as unfamiliar."""
    shares = RESULTS.get({"one by one": SETS}, partial(_shares_one_by_one, folder))
    lines = zip(["like the model's", "of a new class", "from the other sets"], *shares.values(), strict=True)
    return markdown_table(["texts", *SETS, "mean"], [[name, *own, fmean(own)] for name, *own in lines])


def reopened(classifier: zsc.Classifier) -> zsc.Classifier:
    with tempfile.TemporaryDirectory() as folder:
        classifier.save(Path(folder) / "model")
        return zsc.Classifier.load(Path(folder) / "model", progress=False)


def answers(classifier: zsc.Classifier, data: DataSet) -> list[set[str]]:
    return [set(one.labels) for one in classifier.classify(data.texts)]


def compared(
    before: Sequence[set[str]], after: Sequence[set[str]], data: DataSet, rows: Sequence[int]
) -> dict[str, float]:
    """With several labels a row, the score is the F1."""

    def score(given: Sequence[set[str]]) -> float:
        pairs = [(given[row], set(data.truth[row].split("|"))) for row in rows]
        return 200 * sum(len(one & true) for one, true in pairs) / sum(len(one) + len(true) for one, true in pairs)

    return {"gain": score(after) - score(before), "changed": 100 * fmean(before[row] != after[row] for row in rows)}


def first_model(first: DataSet, taught: int, several: bool) -> zsc.Classifier:
    return reopened(fitted(first, at_random(first, taught, 0), pipeline=PIPELINE, multi_label=several))


def with_answers(folder: Path, name: str, draw: int, taught: int, chosen: bool) -> dict[str, float]:
    first, following, _ = two_files(distinct(folder, name), "same", draw)
    model = first_model(first, taught, several=False)
    before = answers(model, following)
    asked = model.to_review(following.texts, 20) if chosen else range(20)
    model.fit(following.texts, answers=dict(examples_at(following, asked)))
    return compared(before, answers(model, following), following, [row for row in range(ROWS) if row not in asked])


def with_class(
    folder: Path, name: str, draw: int, taught: int = 0, shown: int = 0, case: str = "new"
) -> dict[str, float]:
    """`shown` of the class's texts come as examples. The rows that are scored are the others."""
    first, following, label = two_files(distinct(folder, name), "same" if case == "same" else "new", draw)
    first, several = replace(first, labels=[one for one in first.labels if one.id != label]), case == "several"
    if several:
        first, following = in_pairs(first), in_pairs(only(following, random.Random(0).sample(range(ROWS), ROWS)))
    model = first_model(first, taught, several)
    before, examples = answers(model, following), dict(examples_at(following, range(shown)))
    if case == "afresh":
        model = fitted(following, pipeline=PIPELINE)
    else:
        model.add_labels([one for one in following.labels if one.id == label]).fit(following.texts, answers=examples)
    after, rows = answers(model, following), range(shown, len(before))
    own, others = (
        [row for row in rows if (label in following.truth[row].split("|")) == wanted] for wanted in (True, False)
    )
    found = {
        "found": 100 * fmean(label in after[row] for row in own),
        "whole": compared(before, after, following, rows)["gain"],
    }
    return compared(before, after, following, others) | found


def summary(folder: Path, measure: Any, cases: dict[str, dict[str, Any]], columns: dict[str, tuple[str, Any]]) -> str:
    """Each column is a figure's mean, least or most over all sets and draws."""
    table = []
    for case, options in cases.items():
        runs = [
            RESULTS.get(
                {"measure": measure.__name__, "set": name, "draw": draw, **options},
                partial(measure, folder, name, draw, **options),
            )
            for name in (SHORT if options.get("case") == "several" else SETS)
            for draw in range(DRAWS)
        ]
        table.append([case, *(float(over([run[figure] for run in runs])) for figure, over in columns.values())])
    return markdown_table(["model", *columns], table)


CHANGES = {
    "points gained": ("gain", fmean),
    "worst": ("gain", min),
    "other rows changed": ("changed", fmean),
    "most": ("changed", max),
}


def more_answers(folder: Path) -> str:
    cases = {
        f"{'100 examples' if taught else 'no examples'}, then 20 {'that zsc chose' if chosen else 'at random'}": {
            "taught": taught,
            "chosen": chosen,
        }
        for taught in (0, 100)
        for chosen in (False, True)
    }
    return summary(folder, with_answers, cases, CHANGES)


def new_class(folder: Path) -> str:
    """The class makes a tenth of the next file. The points gained are on the other rows."""
    cases: dict[str, dict[str, Any]] = {
        "100 examples": {"taught": 100},
        "100 examples, then 5 of the class": {"taught": 100, "shown": 5},
        "the first file had such texts too": {"case": "same"},
        "several labels a row": {"taught": 0, "case": "several"},
        "100 examples, then a new fit without them": {"taught": 100, "case": "afresh"},
    }
    more = {
        "of the class found": ("found", fmean),
        "median": ("found", np.median),
        "worst gain on all rows": ("whole", min),
    }
    return summary(folder, with_class, cases, CHANGES | more)


if __name__ == "__main__":
    warnings.simplefilter("ignore", zsc.ZscWarning)
    print_sections(__doc__, {one.__name__: one for one in (unfamiliar, one_by_one, more_answers, new_class)}, Path)
