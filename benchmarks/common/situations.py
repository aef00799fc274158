"""The situations that zsc's statistical extras exist for, on sets that nothing was tuned on. Higher is better."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import zsc
from common import data_sets
from common.data_sets import DataSet
from common.replays import with_written
from common.scenarios import accuracy, at_random, cut, fitted, in_pairs, only, others, refitted, share_right
from zsc.analysis.metrics import measure

ROWS = 600
PURPOSES = ["peer_reviews", "disaster_tweets", "donation_chats"]
ONE_LABEL = [*PURPOSES, "counselling_coders", "employer_reviews", "laptop_sentiment, one topic"]
SEVERAL_LABELS = ["laptop_sentiment", "mams", "disaster_tweets, in pairs"]


class Situation(NamedTuple):
    title: str
    figure: Callable[[Path, DataSet, int], float]
    sets: Sequence[str] = ONE_LABEL
    draws: int = 3


@cache
def untuned(folder: Path, name: str) -> DataSet:
    match name.split(", "):
        case [whole, "in pairs"]:
            return replace(in_pairs(only(untuned(folder, whole), range(ROWS // 2))), name=name)
        case [whole, "one topic"]:
            data = untuned(folder, whole)
            return replace(only(data, [row for row, cell in enumerate(data.truth) if "|" not in cell]), name=name)
        case ["laptop_sentiment"]:
            return data_sets.topics(folder, name, ROWS)
        case ["mams"]:
            return data_sets.topics(folder, name, ROWS // 2)
        case ["counselling_coders"]:
            return data_sets.counselling(folder)
        case ["employer_reviews"]:
            return data_sets.employer_answers(folder, ROWS)
    return data_sets.load(folder, name, ROWS)


def _measured(classifier: zsc.Classifier, data: DataSet, metric: str) -> float:
    found = measure([cell.split("|") for cell in data.truth], classifier.classify(data.texts))
    return 100 * (1 - found.calibration_error if metric == "calibration" else getattr(found, metric))


def _names(_: Path, data: DataSet, draw: int, scenario: str | int = "", metric: str = "accuracy") -> float:
    part = cut(data, scenario, draw) if scenario else data
    return _measured(fitted(part, multi_label=metric == "micro_f1"), part, metric)


def _long_list(_: Path, data: DataSet, __: int) -> float:
    return _measured(fitted(data, pipeline="fast", multi_label=True), data, "micro_f1")


def _lopsided(folder: Path, data: DataSet, draw: int) -> float:
    return _names(folder, data, draw, ["tail", "half", "big"][draw % 3])


def _new_classes(_: Path, data: DataSet, draw: int) -> float:
    """Half of the classes turn up only after the fit."""
    return share_right(fitted(cut(data, "half", draw)).predict(data.texts), data.truth)


def _strays(folder: Path, data: DataSet, draw: int) -> float:
    """A fifth of the file is from another set. The figure is the mean of the rows kept and the strays refused."""
    strays = untuned(folder, ONE_LABEL[(ONE_LABEL.index(data.name) + 1 + draw) % len(ONE_LABEL)]).texts
    strays = strays[: len(data.texts) // 4]
    classifier = fitted(replace(data, texts=data.texts + strays), abstain=True)
    refused = [share_right(classifier.predict(own), [None] * len(own)) for own in (data.texts, strays)]
    return (100 - refused[0] + refused[1]) / 2


def _written(
    folder: Path, data: DataSet, draw: int, step: int = 1, rows: int = ROWS, metric: str = "accuracy"
) -> float:
    """Every `step`th label gets 8 written texts. The fit sees only so many `rows`."""
    dice, labels = random.Random(draw), list(data.labels)
    written = with_written(folder, data, "words", "texts") if step == 1 else with_written(folder, data, "texts")
    for at in range(draw % step, len(labels), step):
        labels[at] = replace(written.labels[at], texts=tuple(dice.sample(written.labels[at].texts, 8)))
    return _measured(fitted(replace(data, labels=labels, texts=dice.sample(data.texts, rows))), data, metric)


@cache
def _from_names(folder: Path, name: str, multi_label: bool) -> tuple[zsc.Classifier, dict[str, Any]]:
    """A classifier and its first answers. Fitting it again with examples costs only the learner's time."""
    data = untuned(folder, name)
    classifier = fitted(data, multi_label=multi_label)
    return classifier, dict(zip(data.texts, classifier.predict(data.texts), strict=True))


def _examples(folder: Path, data: DataSet, draw: int, count: int, kind: str = "any", metric: str = "accuracy") -> float:
    """Scored on the rows that are not examples."""
    classifier, first = _from_names(folder, data.name, metric == "micro_f1")
    given = at_random(data, len(data.texts), draw)
    if kind == "one class":
        given = [example for example in given if example.label == given[0].label]
    elif kind == "mistakes":
        given = [example for example in given if example.label != first[example.text]]
    return _measured(refitted(classifier, data, given[:count]), others(data, given[:count]), metric)


def _examples_alone(_: Path, data: DataSet, draw: int) -> float:
    """The fit sees only examples, of half of the classes."""
    half = cut(data, "half", draw)
    given = at_random(half, min(20, len(half.texts)), draw)
    return _measured(fitted(only(data, []), given), others(data, given), "accuracy")


def _examples_with_strays(_: Path, data: DataSet, draw: int) -> float:
    """A third of the classes are not listed, and their rows are `Other`."""
    named = [label for label in data.labels if not label.id.startswith("other")]
    kept = random.Random(draw).sample(named, round(2 * len(data.labels) / 3))
    ids = {label.id for label in kept}
    data = replace(data, labels=kept, truth=[label if label in ids else "Other" for label in data.truth])
    given = at_random(data, 50, draw)
    return accuracy(others(data, given), given, other="Other")


NAMES = Situation("names alone", _names, draws=1)
LOPSIDED = Situation("lopsided files", _lopsided)
SMALL = Situation("50 rows", partial(_names, scenario=50))
NEW_CLASSES = Situation("classes that the fit never saw", _new_classes, draws=2)
CONFIDENCE = Situation("names alone, calibration", partial(_names, metric="calibration"), draws=1)
STRAYS = Situation("abstaining on strays", _strays, draws=1)
TAGS = Situation("multi-label", partial(_names, metric="micro_f1"), SEVERAL_LABELS, 1)
# No untuned set has so many labels, so these two are an exception.
LONG_LISTS = Situation("multi-label, long lists, with `fast`", _long_list, ["reuters", "goemotions"], 1)
WRITTEN = Situation("written texts", _written, PURPOSES)
WRITTEN_CONFIDENCE = Situation("written texts, calibration", partial(_written, metric="calibration"), PURPOSES)
WRITTEN_FEW_ROWS = Situation("written texts, fitted on one row", partial(_written, rows=1), PURPOSES)
SOME_WRITTEN = Situation("written texts for half of the labels", partial(_written, step=2), PURPOSES, 2)
FEW = Situation("20 examples", partial(_examples, count=20))
HUNDRED = Situation("100 examples", partial(_examples, count=100))
ONE_CLASS = Situation("5 examples of one class", partial(_examples, count=5, kind="one class"))
MISTAKES = Situation("20 mistakes", partial(_examples, count=20, kind="mistakes"))
LEARNT_CONFIDENCE = Situation("100 examples, calibration", partial(_examples, count=100, metric="calibration"))
LEARNT_TAGS = Situation("100 examples, multi-label", partial(_examples, count=100, metric="micro_f1"), SEVERAL_LABELS)
EXAMPLES_ALONE = Situation("only examples, of half of the classes", _examples_alone)
LEARNT_STRAYS = Situation("50 examples, some of no class", _examples_with_strays, draws=1)
