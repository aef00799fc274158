"""The peak memory of `zsc predict` on ten times the rows, from a file and from a pipe."""

import csv
import json
import shlex
import warnings
from pathlib import Path

import zsc
from common import timing
from common.data_sets import DataSet
from common.large_files import ZSC, numbered, whole_set
from common.results import Results
from speed import cpu

_PLUGIN = Path(__file__).with_name("hashed_words.py")
_FEW, _MANY, _FITTED = 20_000, 200_000, 2_000
# Each way's command, and the format of its input. One has the vector cache, and the others keep no vectors.
_WAYS = {
    "a CSV file": ("{zsc} {file} -o {file}.out.csv --no-cache", "csv"),
    "a pipe of CSV": ("cat {file} | {zsc} - --no-cache > {file}.out.csv", "csv"),
    "a pipe of JSON Lines, with the cache": ("cat {file} | {zsc} - > {file}.out.jsonl", "jsonl"),
}


def rows(data: Path, scratch: Path) -> list[list[str]]:
    key = {"section": "streams", "rows": [_FEW, _MANY], "cpu": cpu()}
    costs = Results("shipping").get(key, lambda: _measure(whole_set(data, "agnews"), scratch / "streams"))
    table = [
        [f"ten times the rows, from {way}", "flat memory", f"{1000 * few:.0f} MB, then {1000 * many:.0f} MB"]
        for way, ((_, few), (_, many)) in costs.items()
    ]
    file, pipe = (costs[way][1][0] for way in ("a CSV file", "a pipe of CSV"))
    return [*table, [f"the time for {_MANY:,} rows from a pipe, against a file", "", f"{pipe / file:.2f}x"]]


def _measure(news: DataSet, folder: Path) -> dict[str, list[tuple[float, float]]]:
    """Each way's seconds and gigabytes, for the few rows and for the many."""
    folder.mkdir(parents=True, exist_ok=True)
    classifier = zsc.Classifier(news.labels, pipeline="hashed", plugins=[_PLUGIN], cache=False, progress=False)
    with warnings.catch_warnings(action="ignore"):
        classifier.fit(news.texts[:_FITTED]).save(folder / "model")
    predict = shlex.join(map(str, [*ZSC, "predict", "--plugin", _PLUGIN, folder / "model"]))
    costs: dict[str, list[tuple[float, float]]] = {way: [] for way in _WAYS}
    for count in _FEW, _MANY:
        _write(numbered(news, count).texts, folder / str(count))
        for number, (way, (command, kind)) in enumerate(_WAYS.items()):
            line = command.format(zsc=predict, file=shlex.quote(str(folder / f"{count}.{kind}")))
            cost = timing.command(["sh", "-c", line], {"ZSC_CACHE_DIR": str(folder / f"cache-{count}-{number}")})
            assert f"Labelled {count:,} rows" in cost.said, cost.said
            costs[way].append((cost.seconds, cost.gigabytes))
    return costs


def _write(texts: list[str], stem: Path) -> None:
    with stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("id", "text"), *enumerate(texts)])
    lines = (json.dumps({"id": row, "text": text}) + "\n" for row, text in enumerate(texts))
    stem.with_suffix(".jsonl").write_text("".join(lines), encoding="utf-8")
