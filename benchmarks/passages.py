"""Tones, quotations and long texts: python benchmarks/passages.py --data DIR [SECTION]..."""

import time
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

import long_texts
import zsc
from common.data_sets import DataSet, load
from common.results import Results, markdown_table, print_sections
from zsc.contract.kinds import ENCODER
from zsc.recipes.resolving import assemble

# The first rows of each. Few laptop reviews have both tones, so all of them are needed.
SETS, EXAMPLES = {"mams": 400, "laptop_sentiment": 1123}, 150
Tones = dict[str, str]


def tones_in(cell: str) -> Tones:
    return dict(pair.split("=") for pair in cell.split("|"))


def figures(data: DataSet, given: Sequence[Tones]) -> dict[str, float]:
    """Tone is scored on the true topics that were found. A polar pair is one that is not truly neutral."""
    truth, right = list(map(tones_in, data.truth)), dict[str, list[bool]]()
    for true, own in zip(truth, given, strict=True):
        for topic in true.keys() & own.keys():
            polar, both = true[topic] != "neutral", {"negative", "positive"} <= {*true.values()}
            for group in ["three tones", "polar" if polar else "neutral", *["both tones"] * (polar and both)]:
                right.setdefault(group, []).append(true[topic] == own[topic])
    pairs, found = sum(map(len, [*truth, *given])), right["three tones"]
    shares = {group: fmean(own) for group, own in right.items()}
    shares |= {"topic F1": 2 * len(found) / pairs, "pair F1": 2 * sum(found) / pairs}
    return {name: 100 * share for name, share in shares.items()} | {"pairs in both": len(right.get("both tones", ()))}


def fitted(folder: Path, data: DataSet, examples: int, **options: Any) -> zsc.Classifier:
    given = load(folder, data.name, EXAMPLES, "train")
    classifier = zsc.Classifier(data.labels, sentiment=True, progress=False, **options)
    return classifier.fit([*data.texts, *given.texts[:examples]], [None] * len(data.texts) + given.truth[:examples])


def with_sentiment(folder: Path, name: str, examples: int, **options: Any) -> dict[str, float]:
    def measure() -> dict[str, float]:
        data = load(folder, name, SETS[name])
        predictions = fitted(folder, data, examples, **options).classify(data.texts)
        return figures(data, [dict(zip(one.labels, one.sentiments, strict=True)) for one in predictions])

    return Results("passages").get({"set": name, "examples": examples, **options}, measure)


def tones(folder: Path) -> str:
    header = ["polar", "both tones", "pairs in both", "neutral", "three tones", "topic F1", "pair F1"]
    rows = [
        [f"{name}, {pipeline}, {examples} examples", *map(found.get, header)]
        for pipeline, examples in (("auto", 0), ("auto", EXAMPLES), ("fast", 0), ("multilingual", 0))
        for name in SETS
        if (found := with_sentiment(folder, name, examples, pipeline=pipeline))
    ]
    return markdown_table(["", *header], rows)


def baselines(folder: Path) -> str:
    """SetFit's aspect model learns from marked spans, which these sets lack. Both of these learn from the pairs."""

    def regression(data: DataSet, given: DataSet) -> list[Tones]:
        """For each topic, a logistic regression on `auto`'s sentence vectors says absent or a tone."""
        encode = assemble("auto").stage(ENCODER)[0].encode
        known, unknown = (zsc.unit_length(encode(own.texts)) for own in (given, data))
        found: list[Tones] = [{} for _ in data.texts]
        for topic in (label.id for label in data.labels):
            if len(set(y := [tones_in(cell).get(topic, "") for cell in given.truth])) > 1:
                said = LogisticRegression(C=10, class_weight="balanced", max_iter=1000).fit(known, y).predict(unknown)
                found = [own | ({topic: str(tone)} if tone else {}) for own, tone in zip(found, said, strict=True)]
        return found

    def pairs_as_labels(data: DataSet, given: DataSet) -> list[Tones]:
        """`auto` with several labels a row, and a label such as `food > positive` for each pair."""
        labels = [f"{label.id} > {tone}" for label in data.labels for tone in zsc.TONES]
        y = [None] * len(data.texts) + [cell.replace("=", " > ") for cell in given.truth]
        classifier = zsc.Classifier(labels, multi_label=True, progress=False).fit([*data.texts, *given.texts], y)
        return [dict(one.split(" > ") for one in reversed(own)) for own in classifier.predict(data.texts)]

    def row(name: str) -> list[Any]:
        data, given = load(folder, name, SETS[name]), load(folder, name, EXAMPLES, "train")
        found = [
            Results("passages").get(
                {"set": name, "baseline": one.__name__}, lambda one=one: figures(data, one(data, given))
            )
            for one in (regression, pairs_as_labels)
        ]
        return [name, *(one["pair F1"] for one in (*found, with_sentiment(folder, name, EXAMPLES, pipeline="auto")))]

    return markdown_table(["pair F1", "logistic regression", "pairs as labels", "`--sentiment`"], map(row, SETS))


def questions(folder: Path) -> str:
    """What each of `aspects`' two questions and its margin are worth, without examples."""
    changes = [{}, {"aspects.text_share": 0}, {"aspects.text_share": 1}, {"aspects.neutral_margin": 0}]
    rows = []
    for settings in changes:
        options = {"pipeline": "auto"} | ({"settings": settings} if settings else {})
        found = [with_sentiment(folder, name, 0, **options) for name in SETS]
        rows.append(
            [
                str(settings or "as shipped"),
                *(own[key] for own in found for key in ("polar", "both tones", "three tones")),
            ]
        )
    return markdown_table(["", *(f"{name}, {key}" for name in SETS for key in ("polar", "both", "three"))], rows)


def quotations(folder: Path) -> str:
    """Each text is also written as a web form or a mail program might keep it, so that every cleaner has work."""
    spoilers = {
        "as it is": str,
        "capitals": str.upper,
        "markup": lambda text: "<p>" + text.replace("'", "&#39;").replace(" the ", " <b>the</b>&nbsp;") + "</p>",
        "mail": lambda text: f"Hi,\r\n\r\n{text.replace(chr(39), chr(0x2019))} 😡\r\n\r\nSent from my iPhone",
    }

    def measure(spoil: Any) -> list[float]:
        data = load(folder, "mams", 100)
        classifier = zsc.Classifier(data.labels, pipeline="fast", multi_label=True, progress=False).fit(data.texts)
        texts = list(map(spoil, data.texts))
        pairs = [
            (one, text)
            for text, own in zip(texts, classifier.stream(texts, passages=True), strict=True)
            for one in own.passages
        ]
        return [
            len(pairs),
            100 * fmean(one in text for one, text in pairs),
            fmean(len(one.split()) for one, _ in pairs),
        ]

    rows = [
        [name, *Results("passages").get({"quoted": name}, lambda one=one: measure(one))]
        for name, one in spoilers.items()
    ]
    return markdown_table(["texts", "passages", "% letter for letter", "words a passage"], rows)


def time_for_tones(folder: Path) -> str:
    def measure(pipeline: str) -> list[float]:
        data, seconds = load(folder, "mams", 100), Counter[str]()
        classifier = fitted(folder, data, 0, pipeline=pipeline).set_params(cache=False)
        classifier.classify(zsc.background_texts()[:5])
        for name, call in {"topics": classifier.predict, "tones": classifier.classify}.items():
            start = time.process_time()
            call(data.texts)
            seconds[name] = time.process_time() - start
        return [len(data.texts) / seconds["tones"], float(np.divide(seconds["tones"], seconds["topics"]))]

    rows = [
        [one, *Results("passages").get({"timed": one}, lambda one=one: measure(one))]
        for one in ("auto", "fast", "multilingual")
    ]
    return markdown_table(["pipeline", "rows a CPU second", "times as long as the topics alone"], rows)


SECTIONS = {section.__name__: section for section in (tones, baselines, questions, quotations, time_for_tones)}
SECTIONS |= {name: lambda data, own=own: own(long_texts.Bench(data)) for name, own in long_texts.SECTIONS.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore", zsc.ZscWarning)
    print_sections(__doc__, SECTIONS, Path)
