"""The `calibrated` clusterer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import zsc
from zsc_plugins.standard.calibration.calibrating import Calibrating, Correct
from zsc_plugins.standard.calibration.evidence import Evidence, Sample
from zsc_plugins.standard.discriminant import leads

# Scores are scaled until the best label's median lead over the next is this large. It was chosen from 1, 2, 4 and 8
# on the six benchmark sets of benchmarks/calibrated.py.
_USUAL_LEAD = 4.0


@dataclass(frozen=True)
class Calibrated(Calibrating):
    """Keeps any recipe's answers, and adds an estimate of how often they are right and of which labels fit at all."""

    clusterer: zsc.Clusterer | None = None
    """The clusterer whose answers are kept. If it is none, the scorer's answers are kept."""

    def _fit_correction(
        self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores, sample: Sample
    ) -> tuple[zsc.State, Evidence, zsc.Array]:
        inner = None
        if self.clusterer:
            inner = self.clusterer.fit(words, task, scores)
            scores = self.clusterer.load(inner)(task.texts, scores)
        sharpness = _USUAL_LEAD / (float(np.median(leads(scores.logits))) or _USUAL_LEAD)
        logits = np.pad(sharpness * scores.logits, [(0, len(task.examples)), (0, 0)])
        state, _, evidence = sample.smooth(sample.bias(None if task.balanced else logits.argmax(axis=1)))
        return {**state, "inner": inner, "sharpness": sharpness}, evidence, logits

    def _load_correction(self, state: zsc.State) -> Correct:
        inner = self.clusterer.load(state["inner"]) if self.clusterer else None

        def correct(texts: Sequence[str], scores: zsc.Scores, _: Evidence) -> zsc.Array:
            return np.asarray(state["sharpness"] * (inner(texts, scores) if inner else scores).logits)

        return correct
