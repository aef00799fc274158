"""Every figure on `auto`, as Markdown tables: python benchmarks/auto.py --data DIR [SECTION]..."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from common import weights
from common.data_sets import ENGLISH, PLST_PAPER, SIMPTC_PAPER, DataSet, first_rows
from common.results import Results, markdown_table, print_sections
from common.scenarios import LOPSIDED, accuracy, cut, fitted, only, share_right


@dataclass(frozen=True)
class Bench:
    folder: Path

    def data(self, name: str) -> DataSet:
        return first_rows(self.folder, name)

    def once(self, what: str, name: str, measure: Callable[[DataSet], Any]) -> Any:
        return Results("auto").get({"what": what, "set": name}, lambda: measure(self.data(name)))

    def each(self, what: str, measure: Callable[[DataSet], Any]) -> dict[str, Any]:
        return {name: self.once(what, name, measure) for name in ENGLISH}


def whole_sets(bench: Bench) -> str:
    left_out = weights.leaving_each_out(weights.observations(bench.folder))
    columns = {
        "paper": SIMPTC_PAPER | PLST_PAPER,
        "match": bench.each("match", lambda data: accuracy(data, pipeline="match")),
        "fast": bench.each("fast", lambda data: accuracy(data, pipeline="fast")),
        "auto": bench.each("auto", accuracy),
        "--balanced": bench.each("balanced", lambda data: accuracy(data, balanced=True)),
        "calibration error": {name: error for name, (_, error) in left_out.items()},
    }
    rows = [[name, *(column.get(name) for column in columns.values())] for name in ENGLISH]
    groups = {"the 17": list(SIMPTC_PAPER), "all 21": ENGLISH}
    for group, names in groups.items():
        means = [fmean(own[name] for name in names) if {*names} <= {*own} else None for own in columns.values()]
        rows.append([f"**mean of {group}**", *means])
    return markdown_table(["set", *columns], rows)


def lopsided(bench: Bench) -> str:
    def pairs(data: DataSet, scenario: str | int, draws: int) -> list[list[float]]:
        # `match` learns nothing from the texts, so one fit serves every draw.
        match = fitted(only(data, [0]), pipeline="match")
        parts = [cut(data, scenario, draw) for draw in range(100, 100 + draws)]
        return [[100 * match.score(part.texts, part.truth), accuracy(part)] for part in parts]

    def worst(gains: dict[str, float]) -> str:
        name = min(gains, key=gains.__getitem__)
        return f"{gains[name]:+.1f} ({name})"

    rows = []
    cases = [*((*case, 10) for case in LOPSIDED.items()), (50, "50 rows", 10), (1, "a single row", 25)]
    for scenario, title, draws in cases:
        found = bench.each(f"{title}, {draws} draws", partial(pairs, scenario=scenario, draws=draws))
        gains = {name: [auto - match for match, auto in own] for name, own in found.items()}
        means = {name: fmean(own) for name, own in gains.items()}
        worst_draw = None if scenario == 1 else worst({name: min(own) for name, own in gains.items()})
        accuracies = np.mean(list(found.values()), axis=(0, 1))
        rows.append([title, draws, *accuracies, f"{fmean(means.values()):+.1f}", worst(means), worst_draw])
    return markdown_table(["file", "draws a set", "match", "auto", "gain", "worst set", "worst draw"], rows)


def multilingual(bench: Bench) -> str:
    model = {"sentence.model": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
    runs = {
        "match": partial(accuracy, pipeline="match", settings=model),
        "match, bare names": partial(accuracy, pipeline="match", settings=model | {"anchors.templates": ["{}"]}),
        "multilingual": partial(accuracy, pipeline="multilingual"),
    }
    figures = [bench.once(what, "thucnews_zh", run) for what, run in runs.items()]
    return markdown_table(["set", *runs], [["thucnews_zh", *figures]])


def stability(bench: Bench) -> str:
    def changed(data: DataSet) -> list[float]:
        answers = fitted(data).predict(data.texts)
        turned = replace(data, labels=data.labels[::-1], texts=data.texts[::-1])
        filled = replace(data, texts=data.texts + ["Please see the attached file."] * 300)
        return [100 - share_right(fitted(other).predict(data.texts), answers) for other in (turned, filled)]

    shares = np.array(list(bench.each("stability", changed).values()))
    changes = ["labels and rows reversed", "300 copies of a filler text added"]
    rows = [[change, f"{own.mean():.2f}", f"{own.max():.2f}"] for change, own in zip(changes, shares.T, strict=True)]
    return markdown_table(["change", "% of answers changed, mean", "worst set"], rows)


SECTIONS = {run.__name__: run for run in (whole_sets, lopsided, multilingual, stability)}


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Bench)
