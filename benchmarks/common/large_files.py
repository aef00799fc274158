"""Large files as users have them, and whole `zsc` commands on them with no vector cached."""

import csv
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from common import timing
from common.data_sets import DataSet, load
from common.scenarios import share_right

ZSC = [sys.executable, "-m", "zsc"]


def whole_set(data: Path, name: str) -> DataSet:
    """The test rows, and then the training rows."""
    parts = [load(data, name, 10**6, split) for split in ("test", "train") if (data / name / f"{split}.csv").exists()]
    texts, truth = ([value for part in parts for value in getattr(part, field)] for field in ("texts", "truth"))
    return replace(parts[0], texts=texts, truth=truth)


def numbered(data: DataSet, rows: int) -> DataSet:
    """The texts again and again, each time with a new reference number, so that none is easier than a real one."""
    places = [row % len(data.texts) for row in range(rows)]
    texts = [f"{data.texts[place]} (#{row})" for row, place in enumerate(places)]
    return replace(data, texts=texts, truth=[data.truth[place] for place in places])


class Commands:
    """Runs commands in a scratch folder. A first run converts the models, so it is slower."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch

    def labelled(self, data: DataSet, command: list[Any], *flags: Any) -> dict[str, Any]:
        """What it costs to label the texts, and how good the labels are."""
        file, output = self.scratch / "in.csv", self.scratch / "out.csv"
        with file.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["text"], *zip(data.texts)])
        cost = timing.command([*ZSC, *command, file, "-o", output, "--no-cache", *flags])
        with output.open(encoding="utf-8", newline="") as stream:
            rows = [(row["predicted"], row["confidence"]) for row in csv.DictReader(stream)]
        labels, confidences = zip(*rows, strict=True)
        told = cost.said.partition("students the rest:")[2].partition("\n")[0]
        return {
            "seconds": cost.seconds,
            "gigabytes": cost.gigabytes,
            "students": {name: int(rows.replace(",", "")) for name, rows in re.findall(r"(\S+) ([\d,]+)", told)},
            "accuracy": share_right(labels, data.truth),
            "labels": labels,
            "confidences": [float(one or 0) for one in confidences],
        }

    def run(self, data: DataSet, *flags: Any) -> dict[str, Any]:
        return self.labelled(data, ["run", "--labels-file", self.data / data.name / "labels.txt"], *flags)
