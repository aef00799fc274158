"""Large files, as Markdown: python benchmarks/cascade.py --data DIR [--before CHECKOUT] [SECTION]... Needs Linux.

Whole commands are timed, with no vector cached. Keep the machine otherwise idle. All of it takes two hours on two
cores. `--before` is a checkout of another version, against which the start-up is measured.
"""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

import zsc
from common import timing
from common.large_files import ZSC, Commands, numbered, whole_set
from common.results import OUT, Results, markdown_table, print_sections
from common.scenarios import only, share_right
from peers.setfit_labels import setfit_labels
from speed import cpu
from zsc.analysis.metrics import measure
from zsc.model.texts import draw_sample
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.standard.learning.ngrams import Ngrams

SETS = ["agnews", "stackoverflow", "sst2", "banking77"]
PEER, PEER_ROWS = "Hugging Face zero-shot", 100
TIERS = ["word-student", "model-student", "full pipeline"]
# SetFit's guide to zero-shot classification makes this many copies of this sentence for each label.
_TEMPLATE, _COPIES = "This sentence is {}", 8


class Bench:
    def __init__(self, data: Path, before: Path | None = None) -> None:
        self.data, self.before, self.scratch = data, before, OUT / "cascade-scratch"
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.commands, self.news = Commands(data, self.scratch), whole_set(data, "agnews")

    def get(self, key: dict[str, Any], measurement: Any) -> Any:
        return Results("cascade").get(key | {"cpu": cpu()}, measurement)

    def model(self, name: str, *flags: str) -> Path:
        return self.scratch / " ".join([name, *flags])

    def run(self, name: str, *flags: str) -> dict[str, Any]:
        saving = ["--save", self.model(name, *flags)]
        return self.get(
            {"set": name, "flags": flags}, lambda: self.commands.run(whole_set(self.data, name), *flags, *saving)
        )

    def peer(self) -> dict[str, float]:
        return self.get({"peer": PEER}, partial(timing.zero_shot_pipeline, only(self.news, range(PEER_ROWS))))

    def setfit(self) -> dict[str, Any]:
        def measured() -> dict[str, Any]:
            ids, labels = [label.id for label in self.news.labels], []
            examples = [zsc.Example(_TEMPLATE.format(label), label) for label in ids * _COPIES]
            work = partial(setfit_labels, str(SmallSentence.model), examples, self.news.texts)
            seconds = timing.seconds(lambda: labels.extend(work()))
            return {"seconds": seconds, "accuracy": share_right(labels, self.news.truth), "labels": labels}

        return self.get({"peer": "SetFit"}, measured)

    def tools(self) -> dict[str, tuple[float, float, float | None]]:
        """Each tool's rows a second on AG News, its accuracy on the first rows, and its accuracy on all."""
        runs = {
            f"zsc {' '.join(flags)}".strip(): self.run("agnews", *flags)
            for flags in (["--thorough"], [], ["--pipeline", "fast"])
        }
        runs |= {"SetFit": self.setfit()} if find_spec("setfit") else {}
        first, rows = self.news.truth[:PEER_ROWS], len(self.news.texts)
        return {PEER: (self.peer()["rate"], self.peer()["accuracy"], None)} | {
            name: (rows / run["seconds"], share_right(run["labels"][:PEER_ROWS], first), run["accuracy"])
            for name, run in runs.items()
        }


def _calibration_error(run: dict[str, Any], truth: Sequence[str]) -> float:
    answers = [
        zsc.Prediction(one, chance, labels=(one,), ranking=((one, chance),))
        for one, chance in zip(run["labels"], run["confidences"], strict=True)
    ]
    return 100 * measure([(label,) for label in truth], answers).calibration_error


def _tiers(run: dict[str, Any]) -> list[str]:
    shares = Counter({name: rows / len(run["labels"]) for name, rows in run["students"].items()})
    shares[TIERS[-1]] = 1 - shares.total()
    return [f"{100 * shares[name]:.1f}" for name in TIERS]


def whole_files(bench: Bench) -> str:
    times, quality = [], []
    for name in SETS:
        truth, (thorough, quick) = whole_set(bench.data, name).truth, (bench.run(name, "--thorough"), bench.run(name))
        seconds = [round(run["seconds"]) for run in (thorough, quick)]
        times.append([name, f"{len(truth):,}", *seconds, f"{seconds[0] / seconds[1]:.2g}x", *_tiers(quick)])
        figures = [
            [
                run["accuracy"],
                100 * f1_score(truth, run["labels"], labels=sorted(set(truth)), average="macro"),
                _calibration_error(run, truth),
            ]
            for run in (thorough, quick)
        ]
        pairs = (f"{one:.1f} / {other:.1f}" for one, other in zip(*figures, strict=True))
        quality.append([name, *pairs, share_right(quick["labels"], thorough["labels"])])
    return "\n\n".join(
        [
            markdown_table(
                ["set", "rows", "seconds, thorough", "seconds", "ratio", *(f"% by {tier}" for tier in TIERS)], times
            ),
            markdown_table(
                ["set, thorough / default", "accuracy", "macro-F1", "calibration error", "same label"], quality
            ),
        ]
    )


def peers(bench: Bench) -> str:
    rows = [
        [name, f"{rate:.3g}", f"{rate / bench.peer()['rate']:,.0f}x", *own]
        for name, (rate, *own) in bench.tools().items()
    ]
    return markdown_table(["tool", "rows a second", "ratio", f"accuracy on {PEER_ROWS} rows", "on all"], rows)


def saved_model(bench: Bench) -> str:
    """The rows are made from those of AG News that no tier learnt from, since a student knows the others by heart."""
    bench.run("agnews")
    model = zsc.SavedModel(bench.model("agnews"), progress=False)
    clean = list(map(model._fit.predictor().clean, bench.news.texts))
    learnt = set(draw_sample(clean, Ngrams.examples_wanted, model.seed))
    unseen, rows = only(bench.news, [row for row, text in enumerate(clean) if text not in learnt]), []
    for count, flags in (20_000, ()), (200_000, ()), (200_000, ("--pipeline", "fast")):
        bench.run("agnews", *flags)
        command = ["predict", bench.model("agnews", *flags)]
        run = bench.get(
            {"predict": count, "flags": flags}, partial(bench.commands.labelled, numbered(unseen, count), command)
        )
        rate = count / run["seconds"]
        cost = [round(run["seconds"]), f"{rate / bench.peer()['rate']:,.0f}x", f"{run['gigabytes']:.2f}"]
        rows.append([f"{count:,} {' '.join(flags)}".strip(), *cost, run["accuracy"], *_tiers(run)])
    return markdown_table(
        ["rows", "seconds", f"against {PEER}", "peak GB", "accuracy", *(f"% by {tier}" for tier in TIERS)], rows
    )


def start_up(bench: Bench) -> str:
    if not bench.before:
        return "For this table, give --before."
    older = {"PYTHONPATH": os.pathsep.join(str(bench.before / room) for room in ("core", "plugins", "knowledge"))}
    (one := bench.scratch / "one.txt").write_text(bench.news.texts[-1], encoding="utf-8")
    (some := bench.scratch / "some.txt").write_text("\n".join(bench.news.texts[:1000]), encoding="utf-8")

    def seconds(pipeline: str) -> list[float]:
        model, labels = bench.scratch / "first", bench.data / "agnews/labels.txt"
        timing.command([*ZSC, "run", some, "--labels-file", labels, "--pipeline", pipeline, "--save", model], older)
        predict = [*ZSC, "predict", model, one, "--no-cache"]
        # In turns, so that a drift in the machine's speed hits both.
        turns = [[timing.command(predict, environment).seconds for environment in (older, {})] for _ in range(7)]
        return np.median(turns, axis=0).tolist()

    found = {name: bench.get({"start-up": name}, partial(seconds, name)) for name in ("auto", "fast")}
    rows = [[name, f"{old:.2f}", f"{new:.2f}", f"{old / new:.1f}x"] for name, (old, new) in found.items()]
    return markdown_table(["pipeline", "seconds before", "seconds", "ratio"], rows)


if __name__ == "__main__":
    print(f"CPU: {cpu()}\n")
    print_sections(
        __doc__, {one.__name__: one for one in (whole_files, peers, saved_model, start_up)}, Bench, ["before"]
    )
