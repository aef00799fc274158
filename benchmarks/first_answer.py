"""A first answer, and what a chat adds to it: python benchmarks/first_answer.py --data DIR [SECTION]..."""

import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np

import pasted_answers
import zsc
from common import weights
from common.data_sets import (
    HARD,
    HELD_OUT,
    REAL,
    REPLAYED,
    SIMPTC_PAPER,
    TUNED_ON,
    DataSet,
    first_rows,
    load,
    with_one_label,
)
from common.hierarchies import THEMES, under_themes
from common.results import Results, markdown_table, print_sections
from common.scenarios import accuracy, fitted, share_right

VOICES = "multiple-choice", "none"
NO_VOICE = {"anchored.voice": "none"}
GROUPS = {"three held out": HELD_OUT, "ten real sets": REAL, "five hard sets": HARD, "17 benchmarks": [*SIMPTC_PAPER]}
STRAYS = ["agnews", "banking77", "biomedical", "emotion", "stackoverflow", "yelp"]
AS_OTHER = {
    "app_reviews": ["information giving"], "counselling_coders": ["other"], "emotion": ["fear", "love", "surprise"],
    "fomc_stance": ["neutral"], "medical_abstracts": ["general pathological conditions"], "trec": ["entity"],
}  # fmt: skip
once = Results("first_answer").get


def from_names(folder: Path, name: str) -> dict[str, Any]:
    """What a run with no flags gives, and the accuracy without the second voice."""

    def measure() -> dict[str, Any]:
        data = with_one_label(folder, name)
        with warnings.catch_warnings(record=True, action="always") as caught:
            classifier = zsc.Classifier(data.labels, progress=False).fit(data.texts)
        answers = classifier.classify(data.texts)
        return {
            "accuracy": share_right([one.label for one in answers], data.truth),
            "no voice": accuracy(data, settings=NO_VOICE),
            "largest": 100 * max(Counter(data.truth).values()) / len(data.truth),
            "confidence": 100 * zsc.summarise(classifier, answers).confidence,
            "guess": any("a guess" in str(one.message) for one in caught),
            "axis": "axis" in classifier._fitted().model.states["anchored"],
        }

    with warnings.catch_warnings(action="ignore", category=zsc.ZscWarning):
        return dict(once({"names": name}, measure))


def names(folder: Path) -> str:
    """The confidence's weights are fitted without the set, but for the warning. Scales do not use them."""
    found = {name: from_names(folder, name) for name in dict.fromkeys([*chain(*GROUPS.values()), *weights.SETS])}
    for name, (confidence, _) in weights.leaving_each_out(weights.observations(folder)).items():
        if not found[name]["axis"]:
            found[name]["confidence"] = confidence
    for own in found.values():
        own["gap"] = abs(own["confidence"] - own["accuracy"])
    keys = ["accuracy", "no voice", "largest", "confidence", "gap"]
    rows = [[name, *map(own.get, keys), "yes" if own["guess"] else "no"] for name, own in found.items()]
    for title, group in (GROUPS | {f"all {len(found)}": [*found]}).items():
        rows.append([f"**{title}**", *(fmean(found[name][key] for name in group) for key in keys), None])
    header = ["set", "`auto`", "without the voice", "most common class", "mean confidence", "points apart", "a guess"]
    return markdown_table(header, rows)


def knowledge(folder: Path) -> str:
    """A recorded knowledge reply, read as a pasted one is."""

    def measure(name: str) -> list[float]:
        data = with_one_label(folder, name)
        reply = zsc.read_replies(zsc.Classifier(data.labels, progress=False), [folder / name / "model_written.json"])
        answers = fitted(replace(data, labels=reply.labels)).classify(data.texts)
        confidence = 100 * fmean(one.confidence for one in answers if one.confidence)
        return [share_right([one.label for one in answers], data.truth), confidence]

    found = {
        name: [from_names(folder, name)["accuracy"], *once({"knowledge": name}, partial(measure, name))]
        for name in REPLAYED
    }
    rows = [[name, *own] for name, own in found.items()]
    for title, group in {"six tuned on": TUNED_ON, "three held out": HELD_OUT}.items():
        rows.append([f"**{title}**", *np.mean([found[name] for name in group], axis=0)])
    return markdown_table(["set", "names alone", "with a knowledge reply", "mean confidence"], rows)


def hierarchies(folder: Path) -> str:
    def measure(name: str) -> list[float]:
        data = with_one_label(folder, name)
        data = under_themes(data) if name in THEMES else data

        def named(template: str) -> DataSet:
            labels = [zsc.Label(one.id, (template.format(*one.id.split(" > ")),)) for one in data.labels]
            return replace(data, labels=labels)

        return [accuracy(own, settings=NO_VOICE) for own in (data, named("{1}"), named("{0}: {1}"))]

    rows = [[name, *once({"hierarchy": name}, partial(measure, name))] for name in ("cfpb_complaints", *THEMES)]
    rows.append(["**mean**", *np.mean([row[1:] for row in rows], axis=0)])
    return markdown_table(["set", "child (parent)", "child alone", "parent: child"], rows)


def abstention(folder: Path) -> str:
    """A fifth of the classes are struck from the labels. Then one row of another set is added for every four."""

    def shares(name: str, strays: str | None) -> list[float | None]:
        data = first_rows(folder, name)
        struck = {label.id for label in random.Random(0).sample(data.labels, round(len(data.labels) / 5))}
        foreign = first_rows(folder, strays).texts[: len(data.texts) // 4] if strays else []
        mixed = replace(data, labels=[one for one in data.labels if one.id not in struck], texts=data.texts + foreign)
        kinds = np.array(["struck" if label in struck else "fits" for label in data.truth] + ["foreign"] * len(foreign))
        kept = np.array([label is not None for label in fitted(mixed, abstain=True).predict(mixed.texts)])
        wanted = {"fits": kept, "struck": ~kept, "foreign": ~kept}
        return [100 * float(good[kinds == kind].mean()) if kind in kinds else None for kind, good in wanted.items()]

    def kept(name: str) -> float:
        data = first_rows(folder, name)
        return 100 * fmean(label is not None for label in fitted(data, abstain=True).predict(data.texts))

    rows = []
    for name in ("banking77", "dbpedia"):
        alone, *mixes = (
            once({"abstain": name, "strays": one}, partial(shares, name, one)) for one in (None, *STRAYS) if one != name
        )
        rows += [[name, *alone], [f"{name}, mean of {len(mixes)} mixes", *np.mean(mixes, axis=0)]]
    whole = {name: once({"kept": name}, partial(kept, name)) for name in SIMPTC_PAPER}
    worst = min(whole, key=whole.__getitem__)
    rows.append(["the 17 benchmarks, nothing struck", fmean(whole.values()), None, None])
    rows.append([f"the worst of them ({worst})", whole[worst], None, None])
    return markdown_table(["file", "fitting rows kept", "struck rows refused", "foreign rows refused"], rows)


def catch_all(folder: Path) -> str:
    """Some of a set's classes become one called Other."""

    def measure(name: str) -> list[float]:
        data = with_one_label(folder, name)
        labels = [*(one for one in data.labels if one.id not in AS_OTHER[name]), zsc.Label("Other")]
        data = replace(data, labels=labels, truth=["Other" if one in AS_OTHER[name] else one for one in data.truth])
        with patch("zsc_plugins.standard.calibration.voices.fit_strays", return_value=None):
            without = accuracy(data)
        return [accuracy(data), without]

    rows = [[name, *once({"catch-all": name}, partial(measure, name))] for name in AS_OTHER]
    rows.append(["**mean**", *np.mean([row[1:] for row in rows], axis=0)])
    return markdown_table(["set", "`auto`", "if the voice cannot choose Other"], rows)


def times(folder: Path) -> str:
    """Whole commands on 2,000 rows with no cached vectors, with the second voice and without it."""

    def seconds(*arguments: object) -> float:
        start = time.perf_counter()
        command = [sys.executable, "-m", "zsc", *map(str, arguments), "--no-cache", "--overwrite", "--quiet"]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start

    def measure(name: str) -> list[float]:
        data, found = load(folder, name, 2000), []
        with tempfile.TemporaryDirectory() as scratch:
            file, model, output = (Path(scratch, one) for one in ("texts.txt", "model", "out.csv"))
            file.write_text("\n".join(" ".join(text.split()) for text in data.texts), encoding="utf-8")
            model.mkdir()
            labels = ",".join(label.id for label in data.labels)
            for voice in VOICES:
                options = "--set", f"anchored.voice={voice}", "--save", model / voice
                found.append(seconds("run", file, "--labels", labels, *options, "-o", output))
            # Each model goes both first and last, since the machine's speed drifts.
            found += [seconds("predict", model / voice, file, "-o", output) for voice in (*VOICES, *VOICES[::-1])]
        return [*found[:2], f"{found[0] / found[1]:.2f}", f"{(found[2] + found[5]) / (found[3] + found[4]):.2f}"]

    rows = [[name, *once({"times": name}, partial(measure, name))] for name in ("newstitle", "biomedical")]
    return markdown_table(["set", "first run, seconds", "without the voice", "ratio", "ratio for `predict`"], rows)


SECTIONS = {
    one.__name__: one for one in (names, knowledge, hierarchies, abstention, catch_all, times)
} | pasted_answers.SECTIONS


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Path)
