"""Large files, as Markdown: python benchmarks/cascade.py --data DIR [SECTION]... Needs Linux.

Whole commands are timed, with no vector cached. Keep the machine otherwise idle. All of it takes two hours on two
cores.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.metrics import f1_score

import zsc
from common import timing
from common.large_files import Commands, whole_set
from common.results import OUT, Results, markdown_table, print_sections
from common.scenarios import fitted, only, share_right
from peers.setfit_labels import setfit_labels
from speed import cpu
from zsc.analysis.metrics import measure
from zsc.model.fitting import deferral as deferral_rules
from zsc.model.fitting import distillation
from zsc.model.texts import draw_sample, normalised
from zsc_plugins.encoders.sentence import SmallSentence

SETS = ["agnews", "stackoverflow", "sst2", "banking77"]
PEER, PEER_ROWS = "Hugging Face zero-shot", 100
TIERS = ["word-student", "model-student", "tone-student", "full pipeline"]
_DEFERRAL_ROWS, _BUDGETS = 3500, (0.0125, 0.025)
# SetFit's guide to zero-shot classification makes this many copies of this sentence for each label.
_TEMPLATE, _COPIES = "This sentence is {}", 8


class Bench:
    def __init__(self, data: Path) -> None:
        self.data, self.scratch = data, OUT / "cascade-scratch"
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.commands, self.news = Commands(data, self.scratch), whole_set(data, "agnews")

    def get(self, key: dict[str, Any], measurement: Any) -> Any:
        return Results("cascade").get(key | {"cpu": cpu()}, measurement)

    def run(self, name: str, *flags: str) -> dict[str, Any]:
        return self.get({"set": name, "flags": flags}, lambda: self.commands.run(whole_set(self.data, name), *flags))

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


def deferral(bench: Bench) -> str:
    """What the last tier answers and loses under other budgets. The loss is against its own teacher, in points."""

    def measured(name: str, budget: float) -> list[float]:
        whole = whole_set(bench.data, name)
        drawn = set(draw_sample(map(normalised, whole.texts), _DEFERRAL_ROWS, 0))
        data = only(whole, [row for row, text in enumerate(whole.texts) if normalised(text) in drawn])
        with (
            patch.multiple(distillation, LARGE_ROWS=0, _ROWS_A_LABEL=0),
            patch.object(deferral_rules, "_BUDGET", budget),
        ):
            model = fitted(data, settings={"students": ["model-student", "tone-student"]})
        quick = model.classify(data.texts)
        thorough = model.set_params(thorough=True).predict(data.texts)
        # A student never answers its lesson.
        new = 1 - 1500 / len(drawn)
        loss = share_right(thorough, data.truth) - share_right([one.label for one in quick], data.truth)
        return [100 * np.mean([bool(one.student) for one in quick]) / new, loss / new]

    def cell(name: str, budget: float) -> str:
        return "{:.0f}%, {:.1f}".format(
            *bench.get({"deferral": name, "budget": budget}, partial(measured, name, budget))
        )

    rows = [
        [name, *(cell(name, budget) for budget in _BUDGETS)] for name in ("agnews", "stackoverflow", "sst2", "mpqa")
    ]
    return markdown_table(["set", *(f"budget {budget:.2%}" for budget in _BUDGETS)], rows)


if __name__ == "__main__":
    print(f"CPU: {cpu()}\n")
    print_sections(__doc__, {one.__name__: one for one in (whole_files, peers, deferral)}, Bench)
