"""Measure how long texts are read: python benchmarks/long_texts.py --data DIR [SECTION]..."""

import random
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from common.data_sets import DataSet, load
from common.results import Results, markdown_table, print_sections
from common.scenarios import at_random, fitted, only, others, refitted, share_right

LONG = ["imdb", "cfpb_complaints", "20news", "hyperpartisan", "bbc"]
ROWS, EXAMPLES, DRAWS = 150, 100, 10
# Each has texts of about one sentence, but for AG News, whose texts have two.
BURIED, BURIED_ROWS = ["agnews", "banking77", "stackoverflow", "sst2"], 100
SMALL_TALK = (Path(__file__).parent / "common/small_talk.txt").read_text(encoding="utf-8").splitlines()
# These make 400 words.
SENTENCES = 32
_NO_EXTRACT = {"cleaners": ["markup", "email", "capitals", "emoji", "non-answers"]}
READINGS: dict[str, dict[str, Any]] = {
    "ends": _NO_EXTRACT | {"sentence.windows": 1, "mask.windows": 1},
    "article": {"extract.stand_out": "none"},
    "whole": {},
}
_PREDICT = """
import re, sys, time, zsc
model = zsc.Classifier.load(sys.argv[1], cache=False, progress=False)
model.predict(["This loads the models. " * 50])
text, start = sys.stdin.read(), time.process_time()
model.predict([text])
# The peak that getrusage gives would start from the parent's.
print(time.process_time() - start, int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) * 1024 / 1e9)
"""


@dataclass(frozen=True)
class Bench:
    folder: Path

    def get(self, measure: Callable[..., Any], *arguments: Any) -> Any:
        key = {"measure": measure.__name__, "arguments": arguments}
        return Results("long_texts").get(key, partial(measure, self.folder, *arguments))


def options(pipeline: str, reading: str) -> dict[str, Any]:
    settings = {key: value for key, value in READINGS[reading].items() if pipeline == "auto" or "mask" not in key}
    return {"pipeline": pipeline, "settings": settings}


def two_sentences(data: DataSet) -> DataSet:
    """Each text is joined to the next one of its class."""
    waiting: dict[str, str] = {}
    pairs = {}
    for text, label in zip(data.texts, data.truth, strict=True):
        sentence = text[:1].upper() + text[1:] + "." * (text[-1] not in ".?!")
        if label in waiting:
            pairs[f"{waiting.pop(label)} {sentence}"] = label
        else:
            waiting[label] = sentence
    return replace(data, texts=list(pairs), truth=list(pairs.values()))


def buried(text: str, before: int) -> str:
    talk = random.Random(text).sample(SMALL_TALK, SENTENCES)
    return " ".join([*talk[:before], text, *talk[before:]])


def buried_accuracy(folder: Path, name: str, pipeline: str, reading: str, before: int | None) -> float:
    """With so many sentences of small talk `before` the point, or with no small talk at all."""
    data = load(folder, name)
    data = only(data if name == "agnews" else two_sentences(data), range(BURIED_ROWS))
    if before is not None:
        data = replace(data, texts=[buried(text, before) for text in data.texts])
    return share_right(fitted(data, **options(pipeline, reading)).predict(data.texts), data.truth)


def whole_file(folder: Path, name: str, pipeline: str, reading: str) -> dict[str, float]:
    """The accuracy without examples and with them, and the CPU time of the first run, with no vectors cached."""
    data = load(folder, name, ROWS)
    with (
        warnings.catch_warnings(action="ignore"),
        TemporaryDirectory() as empty,
        patch("zsc.runtime.vector_cache.FILE", Path(empty) / "vectors.sqlite"),
    ):
        # This loads the models, which is not timed.
        warm, start = fitted(only(data, [0]), **options(pipeline, reading)), time.process_time()
        found = {"plain": share_right(warm.fit_predict(data.texts), data.truth), "seconds": time.process_time() - start}
        learnt = []
        for draw in range(DRAWS):
            rest = others(data, examples := at_random(data, EXAMPLES, draw))
            learnt.append(share_right(refitted(warm, data, examples).predict(rest.texts), rest.truth))
    return found | {"examples": fmean(learnt)}


def one_text(folder: Path, words: int) -> list[float]:
    """The CPU time and the peak memory in GB with which a new process labels news articles, joined into one text."""
    text = " ".join(" ".join(load(folder, "bbc").texts).split()[:words])
    with TemporaryDirectory() as model:
        fitted(only(load(folder, "agnews"), range(20))).save(Path(model) / "model")
        line = [sys.executable, "-c", _PREDICT, Path(model) / "model"]
        done = subprocess.run(line, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return list(map(float, done.stdout.split()))


def decisive(bench: Bench) -> str:
    """Two sentences that decide the label, at the start of 400 words of small talk and in the middle."""
    middle = SENTENCES // 2
    columns = {
        "`auto`, start": ("auto", "whole", 0),
        "`auto`, middle": ("auto", "whole", middle),
        "`fast`, no small talk": ("fast", "whole", None),
        "`fast`, start": ("fast", "whole", 0),
        "`fast`, middle": ("fast", "whole", middle),
        "`fast`, middle, as an article": ("fast", "article", middle),
        "`fast`, middle, ends only": ("fast", "ends", middle),
    }
    rows = [[name, *(bench.get(buried_accuracy, name, *one) for one in columns.values())] for name in BURIED]
    return markdown_table(["set", *columns], _with_mean(rows))


def articles(bench: Bench, pipeline: str = "auto") -> str:
    """Real long texts, read by their two ends as release 1.1 did, and whole."""
    rows = []
    for name in LONG:
        whole, ends = (bench.get(whole_file, name, pipeline, reading) for reading in ("whole", "ends"))
        figures = [one[key] for key in ("plain", "examples") for one in (ends, whole)]
        rows.append([name, *figures, whole["seconds"] / ends["seconds"]])
    header = ["set", "ends", "whole", f"ends, {EXAMPLES} examples", f"whole, {EXAMPLES} examples", "times as long"]
    return markdown_table(header, _with_mean(rows))


def long_reviews(folder: Path, reading: str) -> float:
    data = load(folder, "yelp")
    data = only(data, [row for row, text in enumerate(data.texts) if len(text) > 800][:ROWS])
    return share_right(fitted(data, **options("auto", reading)).predict(data.texts), data.truth)


def long_reviews_without_kinship(folder: Path) -> float:
    with patch("zsc_plugins.cleaners.extract._UNRELATED", 1):
        return long_reviews(folder, "whole")


def reviews(bench: Bench) -> str:
    """Long reviews in the first person, much of which resembles small talk."""
    rows = [[one, bench.get(long_reviews, one)] for one in ("ends", "whole")]
    return markdown_table(["yelp", "accuracy"], [*rows, ["akin ones dropped", bench.get(long_reviews_without_kinship)]])


def short(bench: Bench) -> str:
    whole, ends = (bench.get(whole_file, "agnews-titles", "auto", reading) for reading in ("whole", "ends"))
    rows = [[name, one["plain"], one["seconds"]] for name, one in (("ends", ends), ("whole", whole))]
    return markdown_table(["headlines", "accuracy", "CPU seconds"], rows)


def growth(bench: Bench) -> str:
    rows = [(words, *bench.get(one_text, words)) for words in (500, 5_000, 50_000)]
    return markdown_table(["words", "CPU seconds", "GB"], [[f"{n:,}", time, f"{gb:.2f}"] for n, time, gb in rows])


def _with_mean(rows: list[list[Any]]) -> list[list[Any]]:
    return [*rows, ["**mean**", *map(fmean, list(zip(*rows, strict=True))[1:])]]


SECTIONS: dict[str, Callable[[Bench], str]] = {
    "decisive": decisive,
    "articles": articles,
    "articles_fast": partial(articles, pipeline="fast"),
    "reviews": reviews,
    "short": short,
    "growth": growth,
}

if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Bench)
