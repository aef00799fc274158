"""Files as users have them, cut from a balanced data set."""

import random
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import zsc
from common.data_sets import DataSet, load
from zsc.analysis.evaluation import draw_shots

LOPSIDED = {"tail": "long tail", "half": "half the labels absent", "big": "one class at 80%"}


def cut(data: DataSet, scenario: str | int, draw: int) -> DataSet:
    """The whole set, a lopsided part of it with the classes ranked at random, or a number of random rows."""
    dice = random.Random(f"{data.name} {scenario} {draw}")
    ids = dice.sample([label.id for label in data.labels], len(data.labels))
    ranks = [ids.index(label) for label in data.truth]
    rows = list(range(len(ranks)))
    if isinstance(scenario, int):
        rows = dice.sample(rows, scenario)
    elif scenario == "tail":
        rows = [row for row in rows if dice.random() < (ranks[row] + 1) ** (-1.5 if len(ids) <= 20 else -0.7)]
    elif scenario == "half":
        rows = [row for row in rows if ranks[row] < len(ids) / 2]
    elif scenario == "big":
        big, rest = [row for row in rows if not ranks[row]], [row for row in rows if ranks[row]]
        rows = big + dice.sample(rest, min(len(rest), len(big) // 4))
    return only(data, rows)


def only(data: DataSet, rows: Sequence[int]) -> DataSet:
    return replace(data, texts=[data.texts[row] for row in rows], truth=[data.truth[row] for row in rows])


def examples_for(folder: Path, data: DataSet, shots: int, draw: int) -> list[zsc.Example]:
    """From the training file or, without one, from the test rows past the sample. None repeats a sampled text."""
    split = "train" if (folder / data.name.removesuffix("-titles") / "train.csv").exists() else "test"
    pool, sampled = load(folder, data.name, 20_000, split), set(data.texts)
    pairs = zip(pool.texts, pool.truth, strict=True)
    return draw_shots([zsc.Example(text, label) for text, label in pairs if text not in sampled], shots, draw)


def fitted(data: DataSet, examples: Sequence[zsc.Example] = (), **options: Any) -> zsc.Classifier:
    texts = [*data.texts, *(text for text, _ in examples)]
    with warnings.catch_warnings(action="ignore", category=zsc.ZscWarning):
        classifier = zsc.Classifier(data.labels, progress=False, **options)
        return classifier.fit(texts, [None] * len(data.texts) + [label for _, label in examples])


def accuracy(data: DataSet, examples: Sequence[zsc.Example] = (), **options: Any) -> float:
    """In %, fitted without labels on the same rows."""
    return share_right(fitted(data, examples, **options).predict(data.texts), data.truth)


def share_right(given: Sequence[Any], truth: Sequence[Any]) -> float:
    return 100 * fmean(one == other for one, other in zip(given, truth, strict=True))


def in_pairs(data: DataSet) -> DataSet:
    """Each text is joined to the next one that has another class. The truth has both labels, with a bar between."""
    waiting: list[tuple[str, str]] = []
    pairs = []
    for text, label in zip(data.texts, data.truth, strict=True):
        if first := next((one for one in waiting if one[1] != label), None):
            waiting.remove(first)
            pairs.append((f"{first[0]} {text}", f"{first[1]}|{label}"))
        else:
            waiting.append((text, label))
    return replace(data, texts=[text for text, _ in pairs], truth=[labels for _, labels in pairs])


def examples_at(data: DataSet, rows: Sequence[int]) -> list[zsc.Example]:
    return [zsc.Example(data.texts[row], data.truth[row]) for row in rows]


def at_random(data: DataSet, count: int, draw: int) -> list[zsc.Example]:
    return examples_at(data, random.Random(f"{data.name} {draw}").sample(range(len(data.texts)), count))


def refitted(classifier: zsc.Classifier, data: DataSet, examples: Sequence[zsc.Example]) -> zsc.Classifier:
    labels = dict(examples)
    return classifier.fit(data.texts, [labels.get(text) for text in data.texts])


def others(data: DataSet, examples: Sequence[zsc.Example]) -> DataSet:
    seen = dict(examples)
    return only(data, [row for row, text in enumerate(data.texts) if text not in seen])
