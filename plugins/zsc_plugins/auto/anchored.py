"""The `anchored` clusterer."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Gt

import zsc
from zsc_plugins.auto.mixture import fit_mixture, log_odds
from zsc_plugins.standard.calibration.calibrating import Calibrating, Correct
from zsc_plugins.standard.calibration.evidence import Evidence, Sample

_TRIAL_ROUNDS, _ROUNDS = 4, 15


@dataclass(frozen=True)
class Anchored(Calibrating):
    """Corrects each text's scores by those of like texts, and by a mixture that stays tied to the labels' names."""

    pull: Annotated[float, Gt(0)] = 2.0
    """How much the scores count against the mixture's log likelihood."""

    reads_made_up_texts: ClassVar[bool] = True
    state_version: ClassVar[int] = 2

    def upgrade(self, state: zsc.State, version: int) -> zsc.State:
        """Version 1 lacks some of the constants that prediction reads. These are the values that they had."""
        neighbours = min(20, len(state["correction"]["directions"]) // 5) + 1
        added: dict[str, zsc.State] = {
            "correction": {"neighbours": neighbours, "familiarity_power": 3},
            "scope": {"nearness": 1.0},
            "confidence": {"rest_temperature": 2.0},
            "probe": {"doubtful": [0.5, 0.7], "unreadable": 0.5},
        }
        return {**state, **{name: {**state[name], **constants} for name, constants in added.items()}}

    def _fit_correction(
        self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores, sample: Sample
    ) -> tuple[zsc.State, Evidence, zsc.Array]:
        def fitted_with(bias: zsc.Array, rounds: int) -> tuple[zsc.State, Evidence, zsc.Array]:
            state, smoothed, evidence = sample.smooth(bias)
            mixture = fit_mixture(sample, smoothed, self.pull, rounds, task.balanced)
            state = {**state, "pull": self.pull, "mixture": mixture}
            return state, evidence, _logits(state, evidence)

        if task.balanced:
            return fitted_with(sample.bias(None), _ROUNDS)
        # A short trial shows how uneven the classes are.
        *_, trial = fitted_with(np.zeros(len(task.labels), np.float32), _TRIAL_ROUNDS)
        return fitted_with(sample.bias(trial.argmax(axis=1)), _ROUNDS)

    def _load_correction(self, state: zsc.State) -> Correct:
        return lambda texts, scores, evidence: _logits(state, evidence)


def _logits(state: zsc.State, evidence: Evidence) -> zsc.Array:
    return log_odds(state["mixture"], evidence.points.places, evidence.familiarity, state["pull"] * evidence.smoothed)
