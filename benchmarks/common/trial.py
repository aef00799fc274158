"""One pipeline fitted and scored on one data set."""

import random
import resource
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import zsc
from common import data_sets

ALL_ROWS = 10**9


@dataclass(frozen=True)
class Trial:
    """`settings` are as after --set, but those of parts that the pipeline does not use are ignored."""

    data_set: str
    pipeline: str
    settings: dict[str, Any] = field(default_factory=dict)
    rows: int | None = None
    shots: int = 0
    seed: int = 0
    # Also fit on the training split's texts, without their labels.
    with_train: bool = False

    def measure(self, data: Path) -> dict[str, float]:
        """Peak memory is the process's, so it is the trial's own only in a new one."""
        test = data_sets.load(data, self.data_set, self.rows)
        examples = self._examples(data, set(test.texts))
        unlabelled = test.texts + (self._train(data).texts if self.with_train else [])
        start = time.process_time()
        classifier = zsc.Classifier(test.labels, pipeline=self._recipe(), seed=self.seed, fit_rows=ALL_ROWS)
        classifier.fit([*examples, *unlabelled], [*examples.values(), *[None] * len(unlabelled)])
        return {
            "accuracy": 100 * classifier.score(test.texts, test.truth),
            "rows": len(test.texts),
            "cpu_seconds": time.process_time() - start,
            "peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            / (1e9 if sys.platform == "darwin" else 1e9 / 1024),
        }

    def _recipe(self) -> dict[str, Any]:
        recipe: dict[str, Any] = {"extends": self.pipeline, "parts": {}}
        for key, value in self.settings.items():
            part, _, option = key.rpartition(".")
            (recipe["parts"].setdefault(part, {}) if part else recipe)[option] = value
        return {"extends": recipe}

    def _train(self, data: Path) -> data_sets.DataSet:
        if not (data / self.data_set.removesuffix("-titles") / "train.csv").exists():
            return data_sets.DataSet(self.data_set, [], [], [])
        return data_sets.load(data, self.data_set, ALL_ROWS, "train")

    def _examples(self, data: Path, scored: set[str]) -> dict[str, str]:
        """Texts of the training split, to their labels. None is a text that will be scored."""
        if not self.shots:
            return {}
        train, shuffler = self._train(data), random.Random(self.seed)
        known = {text: label for text, label in zip(train.texts, train.truth, strict=True) if text not in scored}
        return {
            text: label.id
            for label in train.labels
            for text in shuffler.sample([text for text in known if known[text] == label.id], self.shots)
        }
