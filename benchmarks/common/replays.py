"""A chat model's recorded replies, standing in for the model."""

import csv
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import zsc
from common.data_sets import DataSet


@dataclass(frozen=True)
class ReplayedTeacher:
    labels: Mapping[str, str]

    def answer(self, texts: Sequence[str], task: zsc.Task) -> list[zsc.Answer]:
        return [self.labels[text] if self.labels[text] in task.ids else None for text in texts]


def model_labels(folder: Path, data: DataSet) -> list[str]:
    """The label that the chat model gave each row, or "" for a row that it left out."""
    with (folder / data.name / "model_labels.csv").open(encoding="utf-8", newline="") as file:
        by_row = {int(record["row"]): record["label"] for record in csv.DictReader(file)}
    return [by_row.get(row, "") for row in range(len(data.texts))]


def with_written(folder: Path, data: DataSet, *kinds: str) -> DataSet:
    """The set, with the `words`, the `texts` or both in its labels, which is where `chat-words` puts them."""
    written = json.loads((folder / data.name / "model_written.json").read_bytes())
    labels = [replace(label, **{kind: tuple(written[label.id][kind]) for kind in kinds}) for label in data.labels]
    return replace(data, labels=labels)
