"""The `anchored` clusterer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Gt, Le

import zsc
from zsc_plugins.auto.advantage import advantage, head_start
from zsc_plugins.auto.mixture import fit_mixture, log_odds
from zsc_plugins.standard.calibration.calibrating import Calibrating, Correct, Judgement
from zsc_plugins.standard.calibration.evidence import Evidence, Sample
from zsc_plugins.standard.calibration.second_voice import read_by
from zsc_plugins.standard.calibration.voices import fit_voices
from zsc_plugins.standard.subjects.further import Reader, fit_further, load_further

_TRIAL_ROUNDS, _ROUNDS = 3, 15
_BIAS_TRIALS = 5
_LONG_LIST = 20
# With more labels the second voice is slow, and gains little.
_MOST_VOICE_LABELS = 20
# Fewer texts cannot teach what the second voice says.
_FEWEST_VOICE_ROWS = 30
# A voice that follows the scorer more closely than this adds only its own noise.
_NOTHING_NEW = 0.75


@dataclass(frozen=True)
class Anchored(Calibrating):
    """Corrects each text's scores by those of like texts, and by a mixture that stays tied to the labels' names."""

    pull: Annotated[float, Gt(0)] = 2.0
    """How much the scores count against the mixture's log likelihood."""
    least_rise: Annotated[float, Ge(0)] = 1.7
    """The least by which a text's score for its own class is taken to stand out, in standard deviations. A weaker
    scorer needs a lower value, or the most common label takes too many rows."""
    piece_scorer: zsc.Scorer | None = None
    """Where a text may have several labels, this scorer reads each sentence and clause to find the further ones."""
    splitter: zsc.Splitter = zsc.part("clauses", optional=True)
    """The splitter that finds those sentences and clauses."""
    axis: zsc.Clusterer = zsc.part("cuts", optional=True)
    """The clusterer for a scale, or for a label and its opposite. A mixture would follow the texts' topics instead."""
    voice: zsc.Scorer | None = None
    """A slow scorer that gives a second opinion on up to 20 labels. It reads only a sample of the texts, from which
    its scores are learnt, so a saved model does not need it."""
    voice_rows: Annotated[int, Ge(_FEWEST_VOICE_ROWS), Le(5000)] = 200
    """How many texts the voice reads."""
    voice_below: Annotated[float, Ge(0), Le(1)] = 0.7
    """The voice is asked only if the mean confidence without it is below this. Where that is high, it does harm."""

    fit_only: ClassVar[tuple[str, ...]] = ("voice",)
    state_version: ClassVar[int] = 3

    def upgrade(self, state: zsc.State, version: int) -> zsc.State:
        """Earlier versions lack some of the constants that prediction reads. These are the values that they had."""
        if state.get("made_up"):
            state = {**state, "made_up": {**state["made_up"], "weight_before": 1.0, "weight_beside": 0.0}}
        if version == 2:
            return state
        neighbours = min(20, len(state["correction"]["directions"]) // 5) + 1
        # The seventh feature of a row came later.
        weights = np.insert(state["confidence"]["weights"], 6, 0.0)
        added: dict[str, zsc.State] = {
            "correction": {"neighbours": neighbours, "familiarity_power": 3},
            "scope": {"nearness": 1.0},
            "confidence": {"rest_temperature": 2.0, "weights": weights},
            "probe": {"doubtful": [0.5, 0.7], "unreadable": 0.5},
        }
        return {**state, **{name: {**state[name], **constants} for name, constants in added.items()}}

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        if (task.scale or task.question) and not task.examples:
            return {"axis": self.axis.fit(words, task, scores)}
        state = super().fit(words, task, scores)
        if not (task.multi_label and self.piece_scorer):
            return state
        best = self.judge(state)(task.texts, scores).logits.argmax(axis=1)
        return {**state, "further": fit_further(self._reader(), words, task, best, state["correction"]["bias"])}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        if "axis" in state:
            return self.axis.load(state["axis"])
        correct = super().load(state)
        if "further" not in state:
            return correct
        further = load_further(self._reader(), state["further"])

        def with_further_subjects(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            result = correct(texts, scores)
            is_best = np.arange(result.logits.shape[1]) == result.logits.argmax(axis=1)[:, None]
            # Below this confidence, models of release 1.1 also give the labels that nearly tie with the best.
            unsure = result.probabilities.max(axis=1, keepdims=True) < state["further"].get("unsure", 0)
            more = further(texts, result.logits.argmax(axis=1))
            fits = (result.fits & (is_best | unsure)) | more | (is_best & more.any(axis=1, keepdims=True))
            return zsc.Scores(result.logits, fits)

        return with_further_subjects

    def _reader(self) -> Reader:
        assert self.piece_scorer
        return Reader(self.piece_scorer, self.encoders[0], self.splitter)

    def _fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> tuple[zsc.State, Judgement]:
        state, judged = self._fit_with(fit_voices(self._views, task, scores.logits), words, task, scores)
        can_help = len(task.labels) <= _MOST_VOICE_LABELS and len(task.texts) >= _FEWEST_VOICE_ROWS
        if not (self.voice and can_help and judged.chances.mean() < self.voice_below):
            return state, judged
        said, of_other = read_by(self.voice, words, task, self.voice_rows)
        heard = fit_voices(self._views, task, scores.logits, said, of_other)
        if heard["voice"] and heard["voice"]["correlation"] > _NOTHING_NEW:
            return state, judged
        return self._fit_with(heard, words, task, scores)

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
        bias = first_guess = sample.bias(trial.argmax(axis=1))
        for _ in range(_BIAS_TRIALS):
            *_, trial = fitted_with(bias, _TRIAL_ROUNDS)
            bias = advantage(sample, trial.argmax(axis=1), first_guess, self.least_rise)
        bonus = np.zeros_like(bias)
        # Long lists of tags are lopsided. On short ones the bonus does harm.
        for _ in range(_BIAS_TRIALS if task.multi_label and len(task.labels) > _LONG_LIST else 0):
            *_, trial = fitted_with(bias - bonus, _TRIAL_ROUNDS)
            bonus = head_start(sample, trial.argmax(axis=1))
        return fitted_with(bias - bonus, _ROUNDS)

    def _load_correction(self, state: zsc.State) -> Correct:
        return lambda texts, scores, evidence: _logits(state, evidence)


def _logits(state: zsc.State, evidence: Evidence) -> zsc.Array:
    return log_odds(state["mixture"], evidence.points.places, evidence.familiarity, state["pull"] * evidence.smoothed)
