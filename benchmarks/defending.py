"""Every figure of thresholds, themes and explanations: python benchmarks/defending.py --data DIR [SECTION]..."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import zsc
from common.data_sets import REAL, DataSet, first_rows
from common.results import Results, markdown_table, print_sections
from common.scenarios import fitted
from peers.bertopic_topics import bertopic_topics
from zsc.model.labeller import vectors_of
from zsc.model.predicting.explanations import without
from zsc.model.splitting import words_in

CHECKED, DRAWS, SEEDS = 150, 200, 3
PRECISIONS = (0.7, 0.8, 0.9, 0.95)
EXPLAINED_ROWS, DELETED = 20, 3


@dataclass(frozen=True)
class Bench:
    folder: Path

    def once(self, what: str, name: str, measure: Callable[[DataSet], Any]) -> Any:
        return Results("defending").get({"what": what, "set": name}, lambda: measure(first_rows(self.folder, name)))

    def answers(self, name: str) -> tuple[list[str], list[float]]:
        def classify(data: DataSet) -> list[list[Any]]:
            return [[one.label, one.confidence] for one in fitted(data).classify(data.texts)]

        labels, confidences = zip(*self.once("answers", name, classify), strict=True)
        return list(labels), list(confidences)


def checked_rows(data: DataSet, draw: int) -> list[str | None]:
    drawn = set(random.Random(draw).sample(range(len(data.truth)), CHECKED))
    return [label if row in drawn else None for row, label in enumerate(data.truth)]


def thresholds(bench: Bench) -> str:
    def outcomes(data: DataSet, precision: float) -> list[float]:
        labels, confidences = bench.answers(data.name)
        right, sure = np.array(labels) == np.array(data.truth), np.array([one or 0 for one in confidences])
        audits = (zsc.audit(labels, checked_rows(data, one), confidences, precision=precision) for one in range(DRAWS))
        given = [right[sure >= audit.threshold.min_confidence].mean() for audit in audits if audit.threshold]
        return [100 * len(given) / DRAWS, 100 * sum(bool(one < precision) for one in given) / DRAWS]

    def row(precision: float) -> list[Any]:
        sets = [*REAL, "agnews", "dbpedia", "stackoverflow"]
        found = np.array([bench.once(f"at {precision}", one, lambda data: outcomes(data, precision)) for one in sets])
        return [f"{precision}", *map(float, found.mean(axis=0)), float(found[:, 1].max())]

    header = ["--precision", "draws with a threshold", "draws under the precision", "on the worst set"]
    return markdown_table(header, map(row, PRECISIONS))


def agreement(data: DataSet, groups: Any) -> float:
    return 100 * float(adjusted_mutual_info_score(data.truth, list(map(str, groups))))


def themes(bench: Bench) -> str:
    def own(data: DataSet, seed: int) -> float:
        found = zsc.discover(data.texts, themes=len(data.labels), seed=seed, progress=False)
        with TemporaryDirectory() as folder:
            zsc.write_labels([theme.label for theme in found], Path(folder, "labels.toml"))
            labels = zsc.read_labels(Path(folder, "labels.toml"))
        return agreement(data, fitted(replace(data, labels=labels)).predict(data.texts))

    def peer(data: DataSet, seed: int) -> list[float]:
        vectors = vectors_of(fitted(data), data.texts)
        return [agreement(data, one) for one in bertopic_topics(data.texts, vectors, len(data.labels), seed).values()]

    def mean(what: str, name: str, run: Callable[[DataSet, int], Any]) -> list[float]:
        runs = [bench.once(f"{what} {seed}", name, lambda data, one=seed: run(data, one)) for seed in range(SEEDS)]
        return list(map(float, np.atleast_1d(np.mean(runs, axis=0))))

    if not find_spec("bertopic"):
        return "BERTopic is not installed. For this table, run `pip install bertopic`."
    sets = ["agnews", "dbpedia", "stackoverflow", "us_bills"]
    rows = [[name, *mean("themes", name, own), *mean("BERTopic", name, peer)] for name in sets]
    rows.append(["**mean**", *map(float, np.mean([row[1:] for row in rows], axis=0))])
    return markdown_table(["set", "zsc", "BERTopic", "BERTopic with k-means"], rows)


def missed(bench: Bench) -> str:
    def places(data: DataSet) -> list[list[bool]]:
        """For each struck class, whether each theme is that class: whether most of the theme's five texts have it."""
        truth, found = dict(zip(data.texts, data.truth, strict=True)), []
        for struck in data.labels:
            proposed = zsc.discover(data.texts, [label for label in data.labels if label != struck], progress=False)
            found.append([fmean(truth[text] == struck.id for text in theme.texts) > 0.5 for theme in proposed])
        return found

    rows = []
    for name in ("agnews", "dbpedia", "stackoverflow", "sib200_en", "us_bills"):
        found = bench.once("missed", name, places)
        rows.append([name, len(found), sum(own[0] for own in found), sum(map(any, found))])
    return markdown_table(["set", "classes struck in turn", "it is the first theme", "it is among the themes"], rows)


def explanations(bench: Bench) -> str:
    def falls(data: DataSet) -> list[float]:
        classifier, dice, found = fitted(data), random.Random(0), []
        # In a text of a few words, any three are most of it.
        for text in [text for text in data.texts if len(set(text.split())) > 2 * DELETED][:EXPLAINED_ROWS]:
            explained = classifier.explain(text)
            words = [word.text.casefold() for word in explained.words]
            every = sorted({word.casefold() for word in words_in(text)})
            deleted = [words[:DELETED], *(dice.sample(every, DELETED) for _ in range(5))]
            chances = classifier.predict_proba([text, *(without(text, own) for own in deleted)])
            whole, strongest, *chance = chances[:, list(classifier.classes_).index(explained.label)]
            found.append([whole - strongest, whole - fmean(chance)])
        return [100 * float(fall) for fall in np.mean(found, axis=0)]

    sets = ["agnews", "app_reviews", "banking77", "sst5", "stackoverflow", "trec"]
    rows = [[name, *bench.once("explanations", name, falls)] for name in sets]
    rows.append(["**mean**", *map(float, np.mean([row[1:] for row in rows], axis=0))])
    header = ["set", "the three strongest", "three at random", "ratio"]
    return markdown_table(header, [[*row, row[1] / row[2] if row[2] > 0 else None] for row in rows])


SECTIONS = {run.__name__: run for run in (thresholds, themes, missed, explanations)}


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Bench)
