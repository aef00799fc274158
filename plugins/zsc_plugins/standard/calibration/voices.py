"""Adding up what the scorer, a second voice and the made-up texts say, before a correction and after it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

import zsc
from zsc_plugins.standard.blend import telling_variance
from zsc_plugins.standard.calibration.evidence import Evidence
from zsc_plugins.standard.calibration.second_voice import fit_strays, fit_voice, own_answers, voice_scores
from zsc_plugins.standard.made_up import Encode, fit_made_up, ridge_scores

# A correction follows the texts' topics and drowns the second voice, which so counts again after it.
_VOICE_AFTER = 2.0
# The share of a label's mean score that is taken for bias, before any correction has shown the classes' sizes.
_BIAS_SHARE = 0.7


def fit_voices(
    encode: Encode, task: zsc.Task, scores: zsc.Array, said: zsc.Array | None = None, of_other: zsc.Array | None = None
) -> zsc.State:
    """`said` has the second voice's scores for the first texts, if it read any, and `of_other` the catch-all's."""
    scale, views = scale_of(scores), encode(task.texts)
    heard = scale * scores
    if voice := None if said is None else fit_voice(said, heard, views):
        heard = heard + voice_scores(voice, heard, views)
        voice = {**voice, "share": scale_of(heard), "weight_after": _VOICE_AFTER}
        if said is not None and of_other is not None:
            voice["strays"] = fit_strays(said, of_other, views)
        heard = voice["share"] * heard
    # A few texts may all be of one class, so less of their mean is bias.
    if made_up := fit_made_up(encode, task, heard - _BIAS_SHARE * heard.sum(axis=0) / (len(heard) + 10)):
        made_up = {**made_up, "share": scale_of(heard + made_up["weight_before"] * ridge_scores(made_up, views))}
    return {"scale": scale, "voice": voice, "made_up": made_up, "said": None if said is None else own_answers(said)}


class Voices(NamedTuple):
    """What each says of some texts, a row each. One that is absent says 0."""

    state: zsc.State
    first: zsc.Array
    second: zsc.Array
    written: zsc.Array

    @classmethod
    def of(cls, state: zsc.State, scores: zsc.Array, views: Sequence[zsc.Array]) -> Self:
        first, voice, made_up = state["scale"] * scores, state.get("voice"), state.get("made_up")
        silent = np.zeros(scores.shape, np.float32)
        second = voice_scores(voice, first, views) if voice else silent
        return cls(state, first, second, ridge_scores(made_up, views) if made_up else silent)

    @property
    def scores(self) -> zsc.Array:
        """What the correction starts from."""
        scores = self.first
        if voice := self.state.get("voice"):
            scores = voice["share"] * (scores + self.second)
        if made_up := self.state.get("made_up"):
            scores = made_up["share"] * (scores + made_up["weight_before"] * self.written)
        return np.asarray(scores, np.float32)

    def after(self, corrected: zsc.Array) -> zsc.Array:
        """The logits that decide the answers."""
        if voice := self.state.get("voice"):
            corrected = corrected + voice["weight_after"] * self.second
        if made_up := self.state.get("made_up"):
            corrected = made_up["correction_weight"] * corrected + self.written
        return corrected

    def beside(self, evidence: Evidence) -> Evidence:
        """The evidence, with what the made-up texts say where the correction was not told of it."""
        more = made_up["weight_beside"] * self.written if (made_up := self.state.get("made_up")) else 0
        return evidence._replace(
            scores=evidence.scores + more, own=evidence.own + more, smoothed=evidence.smoothed + more
        )


def agreement(state: zsc.State, answers: zsc.Array) -> float | None:
    """The share of the texts that the second voice read which end with its own answer, if it was asked."""
    said = state.get("said")
    return None if said is None else float(np.mean(said == answers[: len(said)]))


def scale_of(scores: zsc.Array) -> float:
    """A blend's scores are on this scale already. A few texts cannot show another scorer's."""
    return 1 / float(np.sqrt((len(scores) * telling_variance(scores) + 10) / (len(scores) + 10)))
