"""zsc's speed beside its peers', as Markdown: python benchmarks/speed.py --data DIR [SECTION]... Needs Linux.

A section measures both sides of its ratios in one go, with no vector cached. Keep the machine otherwise idle.
To time the ONNX backend of sentence-transformers too, set ONNX_PYTHON to a Python with sentence-transformers[onnx].
"""

import argparse
import os
import re
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import zsc
from common import timing
from common.data_sets import DataSet, load
from common.large_files import ZSC
from common.results import Results, markdown_table
from common.scenarios import fitted, share_right
from zsc_plugins.encoders.sentence import Sentence, SmallSentence
from zsc_plugins.neural.hardware import cpu_has

PRECISION_SETS = ["agnews", "banking77", "sst2", "emotion", "stackoverflow", "snippets"]
Rows = list[list[Any]]


def encoder(folder: Path) -> Rows:
    """Texts a second: `match` on AG News"""
    news = load(folder, "agnews", 600)
    tokens = fmean(map(len, Sentence()._rows(news.texts)))
    ours = timing.zsc_rate(news, "match")
    encoders = {"sentence-transformers, defaults": timing.sentence_transformers_rate(news)}
    if python := os.environ.get("ONNX_PYTHON"):
        encoders["sentence-transformers, ONNX int8"] = timing.sentence_transformers_rate(news, Path(python))
    encoders["limit from int8 matrix products"] = timing.matrix_limit(tokens)
    rows = [[peer, ours, f"{theirs:.3g}", f"{ours / theirs:.2f}x"] for peer, theirs in encoders.items()]
    return [["against", "zsc", "theirs", "ratio"], *rows]


def mixture(folder: Path) -> Rows:
    """Seconds a round of the tied Bayesian mixture, on 4,000 random points of 768 dimensions"""
    ours, theirs = timing.mixture_seconds(points=4000, dimensions=768, classes=20)
    return [["classes", "zsc", "scikit-learn", "ratio"], [20, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.0f}x"]]


def relabel(folder: Path) -> Rows:
    """Whole commands: `auto --thorough` on all 7,600 rows of AG News"""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"ZSC_CACHE_DIR": scratch}
        converting = timing.command([*ZSC, "run"], environment)
        run = [*ZSC, "run", folder / "agnews/test.csv", "-o", f"{scratch}/out.csv", "--thorough", "--labels"]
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


SECTIONS = {run.__name__: run for run in (encoder, mixture, relabel, many_labels, precision)}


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
