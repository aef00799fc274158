"""Scales, questions, languages, several labels and cleaning: python benchmarks/real_files.py --data DIR [SECTION]..."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import zsc
from common.data_sets import ENGLISH, REAL, SCALES, DataSet, first_rows
from common.noise import as_mail
from common.results import Results, markdown_table, print_sections
from common.scenarios import accuracy, fitted, in_pairs
from zsc.analysis.metrics import measure

EVERY = list(dict.fromkeys([*REAL, *ENGLISH]))
NO_CLEANERS = {"cleaners": "none"}


@dataclass(frozen=True)
class Bench:
    folder: Path

    def once(self, what: str, name: str, measure: Callable[[DataSet], Any]) -> Any:
        return Results("real_files").get({"what": what, "set": name}, lambda: measure(first_rows(self.folder, name)))


def figures(data: DataSet, **options: Any) -> dict[str, Any]:
    answers = fitted(data, **options).classify(data.texts)
    found = measure([cell.split("|") for cell in data.truth], answers)
    return {
        "accuracy": 100 * found.accuracy,
        "micro_f1": 100 * found.micro_f1,
        "confidence": 100 * fmean(one.confidence for one in answers if one.confidence),
        "error": 100 * found.calibration_error,
        "largest": 100 * max(Counter(data.truth).values()) / len(data.truth),
        "labels": len(data.labels),
    }


def as_scale(data: DataSet) -> dict[str, Any]:
    return figures(replace(data, labels=list(map(zsc.Label, SCALES[data.name]))), scale=True)


def scales(bench: Bench) -> str:
    runs = {"topics": partial(figures, scale=False), "scale": as_scale}
    rows = [[name, *(bench.once(what, name, run)["accuracy"] for what, run in runs.items())] for name in SCALES]
    return markdown_table(["set", "as topics", "as a scale"], rows)


def questions(bench: Bench) -> str:
    def forms(data: DataSet, topic: str) -> list[float]:
        def right(labels: list[str], yes: str, no: str, **options: Any) -> float:
            truth = [yes if label == topic else no for label in data.truth]
            return accuracy(replace(data, labels=list(map(zsc.Label, labels)), truth=truth), **options)

        rest = f"not {topic}"
        return [
            right([topic, rest], topic, rest),
            right([topic], topic, rest),
            right(["yes", "no"], "yes", "no", about=f"Is this article about {topic}?"),
            100 * fmean(label != topic for label in data.truth),
        ]

    topics = ["business", "politics", "sports", "technology"]
    rows = [
        [topic, *bench.once(f"is it {topic}", "agnews", lambda data, one=topic: forms(data, one))] for topic in topics
    ]
    rows.append(["**mean**", *np.mean([row[1:] for row in rows], axis=0)])
    return markdown_table(["X", "X,not X", "X alone", "yes,no", "always no"], rows)


def several_labels(bench: Bench) -> str:
    def run(name: str, what: str, change: Callable[[DataSet], DataSet] = lambda data: data) -> list[float]:
        single = bench.once(f"{what}, one label", name, lambda data: figures(change(data)))
        several = bench.once(f"{what}, multi-label", name, lambda data: figures(change(data), multi_label=True))
        return [own[key] for key in ("accuracy", "micro_f1") for own in (single, several)]

    rows = [[name, *run(name, "as it is")] for name in ("agnews", "sib200_en", "reuters", "goemotions")]
    rows += [[f"{name}, in pairs", *run(name, "pairs", in_pairs)] for name in ("agnews", "sib200_en")]
    return markdown_table(["file", "exactly right", "with --multi-label", "micro-F1", "with --multi-label"], rows)


def languages(bench: Bench) -> str:
    def runs(data: DataSet) -> list[float]:
        shouted = replace(data, texts=[text.upper() for text in data.texts])
        return [accuracy(data), accuracy(data, pipeline="multilingual"), accuracy(shouted)]

    rows = [[name, *bench.once("languages", name, runs)] for name in ("sib200_de", "sib200_es", "sib200_zh")]
    return markdown_table(["set", "no flag", "multilingual", "no flag, in capitals"], rows)


def cleaning(bench: Bench) -> str:
    def change(name: str) -> float:
        without = bench.once("no cleaners", name, lambda data: accuracy(data, settings=NO_CLEANERS))
        return float(bench.once("auto", name, figures)["accuracy"] - without)

    changes = {name: change(name) for name in EVERY}
    worst = min(changes, key=changes.__getitem__)
    mail = bench.once("mail", "banking77", lambda data: accuracy(as_mail(data)))
    raw_mail = bench.once("mail, no cleaners", "banking77", lambda data: accuracy(as_mail(data), settings=NO_CLEANERS))

    def row(title: str, sets: list[str]) -> list[Any]:
        cleaned = fmean(bench.once("auto", name, figures)["accuracy"] for name in sets)
        return [title, cleaned - fmean(changes[name] for name in sets), cleaned]

    rows = [
        row("banking77", ["banking77"]),
        ["banking77, dressed as e-mails", raw_mail, mail],
        row(f"mean of {len(EVERY)} sets as they are", EVERY),
        row(f"the one that loses most ({worst})", [worst]),
    ]
    return markdown_table(["file", "without cleaners", "with cleaners"], rows)


SECTIONS = {run.__name__: run for run in (scales, questions, languages, several_labels, cleaning)}


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Bench)
