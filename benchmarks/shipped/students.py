"""What the students save, against Hugging Face's pipeline and against the full pipeline."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import zsc
from common import timing
from common.data_sets import DataSet, load
from common.large_files import Commands, numbered, whole_set
from common.results import Results
from common.scenarios import fitted, only, share_right
from speed import cpu
from zsc.model.texts import draw_sample

NEWS_ROWS, PEER_ROWS, PAIRED_ROWS = int(os.environ.get("NEWS_ROWS", 200_000)), 30, 1500


def _saved(key: dict[str, Any], measure: Any) -> Any:
    return Results("shipping").get(key | {"cpu": cpu()}, measure)


def _timed(commands: Commands, data: DataSet, command: list[Any], *flags: str) -> dict[str, Any]:
    run = commands.labelled(data, command, *flags)
    return {name: run[name] for name in ("seconds", "accuracy", "students", "gigabytes")}


def _shares(run: dict[str, Any], rows: int) -> str:
    return ", ".join(f"`{name}` {count / rows:.0%}" for name, count in run["students"].items())


def _news(data: Path, scratch: Path) -> dict[str, Any]:
    """The model is fitted to the training rows, and labels the test rows again and again."""
    test = load(data, "agnews", 10**6)
    fitted(load(data, "agnews", 10**6, "train")).save(scratch / "news")
    drawn = set(draw_sample(test.texts, PAIRED_ROWS, 0))
    paired, model = only(test, [row for row, text in enumerate(test.texts) if text in drawn]), scratch / "news"
    saved, accuracies = zsc.SavedModel(model, progress=False), []
    for saved.thorough in False, True:
        accuracies.append(share_right(saved.predict(paired.texts), paired.truth))
    peer = timing.zero_shot_pipeline(only(test, range(PEER_ROWS)))["rate"]
    run = _timed(Commands(data, scratch), numbered(test, NEWS_ROWS), ["predict", model])
    return run | {"peer": peer, "paired": accuracies}


def news(data: Path, scratch: Path) -> list[list[str]]:
    run = _saved({"news": NEWS_ROWS}, partial(_news, data, scratch))
    rate, (quick, thorough) = NEWS_ROWS / run["seconds"], run["paired"]
    return [
        [
            f"`auto`'s saved model on {NEWS_ROWS:,} news rows, against Hugging Face's pipeline",
            "1,000x",
            f"{rate / run['peer']:,.0f}x ({rate:.0f} rows a second against {run['peer']:.2f}; "
            f"{_shares(run, NEWS_ROWS)}; {run['gigabytes']:.1f} GB)",
        ],
        [
            f"its accuracy on {PAIRED_ROWS:,} of them, against `predict --thorough`",
            "within 1 point",
            f"{quick:.1f} against {thorough:.1f}",
        ],
    ]


def whole_files(data: Path, scratch: Path) -> list[list[str]]:
    table = []
    for name in "sst2", "banking77":
        own, command = whole_set(data, name), ["run", "--labels-file", data / name / "labels.txt"]
        measured = "1x, since it gets no students"
        if _saved({"has students": name}, partial(_has_students, own)):
            quick, thorough = (
                _saved({"set": name, "flags": flags}, partial(_timed, Commands(data, scratch), own, command, *flags))
                for flags in ([], ["--thorough"])
            )
            measured = (
                f"{thorough['seconds'] / quick['seconds']:.1f}x ({quick['seconds']:.0f} s against "
                f"{thorough['seconds']:.0f}; {quick['accuracy']:.1f} against {thorough['accuracy']:.1f}; "
                f"{_shares(quick, len(own.texts))})"
            )
        table.append([f"`zsc run` on all {len(own.texts):,} rows of {name}, against `--thorough`", "3x", measured])
    return table


def _has_students(data: DataSet) -> bool:
    return any(one.student for one in fitted(data).classify(data.texts))
