"""zsc's speed beside its peers', as Markdown: python benchmarks/speed.py --data DIR [SECTION]... Needs Linux.

A section measures both sides of its ratios in one go, with no vector cached. Keep the machine otherwise idle.
To time the ONNX backend of sentence-transformers too, set ONNX_PYTHON to a Python with sentence-transformers[onnx].
"""

import argparse
import csv
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np

import timing
import zsc
from data_sets import DataSet, load
from results import Results, markdown_table
from scenarios import fitted, share_right
from zsc_plugins.encoders.sentence import Sentence, SmallSentence
from zsc_plugins.neural.hardware import cpu_has

ZSC = [sys.executable, "-m", "zsc"]
PRECISION_SETS = ["agnews", "banking77", "sst2", "emotion", "stackoverflow", "snippets"]
PEER = "Hugging Face zero-shot"
Rows = list[list[Any]]


def peers(folder: Path) -> Rows:
    """Texts a second"""
    news, banking = load(folder, "agnews", 600), load(folder, "banking77", 1000)
    tokens = fmean(map(len, Sentence()._rows(news.texts)))
    ours = {name: timing.zsc_rate(news, name) for name in ("match", "auto", "fast")}
    slow = timing.zero_shot_pipeline_rate(news, rows=24)
    encoders = {"sentence-transformers, defaults": timing.sentence_transformers_rate(news)}
    if python := os.environ.get("ONNX_PYTHON"):
        encoders["sentence-transformers, ONNX int8"] = timing.sentence_transformers_rate(news, Path(python))
    encoders["limit from int8 matrix products"] = timing.matrix_limit(tokens)
    compared = [
        *(("match, AG News", ours["match"], *peer) for peer in encoders.items()),
        ("auto, AG News", ours["auto"], PEER, slow),
        ("fast, AG News", ours["fast"], PEER, slow),
        ("auto, banking77", timing.zsc_rate(banking, "auto"), PEER, timing.zero_shot_pipeline_rate(banking, rows=4)),
    ]
    rows = [[work, rate, peer, f"{theirs:.3g}", f"{rate / theirs:.2f}x"] for work, rate, peer, theirs in compared]
    return [["work", "zsc", "against", "theirs", "ratio"], *rows]


def mixture(folder: Path) -> Rows:
    """Seconds a round of the tied Bayesian mixture, on 4,000 random points of 768 dimensions"""
    ours, theirs = timing.mixture_seconds(points=4000, dimensions=768, classes=20)
    return [["classes", "zsc", "scikit-learn", "ratio"], [20, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.0f}x"]]


def relabel(folder: Path) -> Rows:
    """Whole commands: `auto` on all 7,600 rows of AG News"""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"ZSC_CACHE_DIR": scratch}
        converting = timing.command([*ZSC, "run"], environment)
        run = [*ZSC, "run", folder / "agnews/test.csv", "-o", f"{scratch}/out.csv", "--labels"]
        first = timing.command([*run, "politics,sports,business,technology"], environment)
        again = timing.command([*run, "world,sport,economy,science,crime"], environment)
    for name, cost in [
        ("the bundled sample, converting both models", converting),
        ("first run", first),
        ("new labels", again),
    ]:
        rows.append([name, cost.seconds, f"{cost.seconds / first.seconds:.3f}", f"{cost.gigabytes:.2f}"])
    return [["run", "seconds", "share of the first run", "peak GB"], *rows]


def many_labels(folder: Path) -> Rows:
    """Milliseconds a text after the fit, on AG News"""
    news, rows = load(folder, "agnews"), []
    words = [word for word in SmallSentence().whole_words() if word.isascii() and len(word) > 4][::10][:1000]
    many = DataSet("many", [zsc.Label(word) for word in words], news.texts, [])
    for pipeline, count in ("fast", 2000), ("auto", 300):
        pair = [fitted(data, pipeline=pipeline).set_params(cache=False) for data in (news, many)]
        # In turns, so that a drift in the machine's speed hits both.
        turns = [[timing.seconds(partial(one.predict, news.texts[:count])) for one in pair] for _ in range(2)]
        few, lots = 1000 * np.min(turns, axis=0) / count
        rows.append([pipeline, f"{few:.2f}", f"{lots:.2f}", f"{lots / few:.2f}x"])
    return [["pipeline", "4 labels", "1,000 labels", "ratio"], *rows]


def scale(folder: Path) -> Rows:
    """Whole commands: `fast` on distinct short texts, made by joining halves of headlines"""
    titles = [title.split() for title in load(folder, "newstitle", 2000, "train").texts]

    def texts() -> Iterator[str]:
        seen = set()
        for step, row in product(range(1, len(titles)), range(len(titles))):
            if (text := " ".join(titles[row][:4] + titles[row - step][-4:])) not in seen:
                seen.add(text)
                yield text

    costs = {}
    for count in 20_000, 200_000:
        with tempfile.TemporaryDirectory() as scratch:
            environment, file = {"ZSC_CACHE_DIR": scratch}, Path(scratch, "in.csv")
            with file.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows([["text"], *zip(islice(texts(), count))])
            run = [*ZSC, "run", "--pipeline", "fast"]
            timing.command(run, environment)
            labels = ["--labels-file", folder / "newstitle/labels.txt"]
            costs[count] = timing.command([*run, file, *labels, "-o", f"{scratch}/out.csv"], environment)
    small = costs[20_000]
    rows = [
        [f"{count:,}", seconds, f"{seconds / small.seconds:.1f}x", f"{memory:.2f}", f"{memory / small.gigabytes:.2f}x"]
        for count, (seconds, memory) in costs.items()
    ]
    return [["rows", "seconds", "ratio", "peak GB", "ratio"], *rows]


def start_up(folder: Path) -> Rows:
    """Seconds, with the models converted: the median of three commands, or of twenty texts"""

    def command(*arguments: Any) -> str:
        return f"{median(timing.command(arguments).seconds for _ in range(3)):.2f}"

    news = load(folder, "agnews")
    rows = [["import torch", command(sys.executable, "-c", "import torch")], ["zsc plugins", command(*ZSC, "plugins")]]
    for pipeline in "auto", "fast":
        classifier = fitted(news, pipeline=pipeline).set_params(cache=False)
        with tempfile.TemporaryDirectory() as scratch:
            classifier.save(f"{scratch}/model")
            Path(scratch, "one.txt").write_text(news.texts[0], encoding="utf-8")
            predict = [*ZSC, "predict", f"{scratch}/model", f"{scratch}/one.txt", "--no-cache"]
            rows.append([f"zsc predict on one row, {pipeline}", command(*predict)])
        latency = median(timing.seconds(partial(classifier.predict, [text])) for text in news.texts[:20])
        rows.append([f"one text on a loaded model, {pipeline}", f"{latency:.3f}"])
    return [["work", "seconds"], *rows]


def precision(folder: Path) -> Rows:
    """`auto` on 500 rows a set, in %: the default precision against float32"""

    def compare(data: DataSet) -> list[float]:
        exact = {"sentence.precision": "float32", "mask.precision": "float32"}
        tuned, plain = (fitted(data, settings=settings).predict(data.texts) for settings in (None, exact))
        return [share_right(tuned, plain), share_right(tuned, data.truth), share_right(plain, data.truth)]

    key = {"precision": Sentence().model_info().precision}
    figures = {
        name: Results("speed").get(key | {"set": name}, partial(compare, load(folder, name, 500)))
        for name in PRECISION_SETS
    }
    figures["**mean**"] = np.mean(list(figures.values()), axis=0).tolist()
    return [["set", "same label", "accuracy", "in float32"], *([name, *own] for name, own in figures.items())]


SECTIONS = {run.__name__: run for run in (peers, mixture, relabel, many_labels, scale, start_up, precision)}


def cpu() -> str:
    described = dict(re.findall(r"(?m)^(model name|cpu family)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    features = ", ".join(feature for feature in ("AVX2", "AVX512VNNI", "AVX512BF16", "ASIMDDP") if cpu_has(feature))
    return f"{described.get('model name')} (family {described.get('cpu family')}; {features}), {os.cpu_count()} cores"


def measured(section: str, folder: Path) -> Rows:
    return Results("speed").get({"section": section, "cpu": cpu()}, partial(SECTIONS[section], folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"Of {', '.join(SECTIONS)}. By default, all.")
    arguments = parser.parse_args()
    print(f"CPU: {cpu()}\n")
    for name in arguments.sections or SECTIONS:
        header, *rows = measured(name, arguments.data)
        print(f"{SECTIONS[name].__doc__}:\n\n{markdown_table(header, rows)}\n", flush=True)


if __name__ == "__main__":
    main()
