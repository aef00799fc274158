"""The `cuts` clusterer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge, Lt

import zsc
from zsc_plugins.standard.calibration import cautions
from zsc_plugins.standard.calibration.evidence import Sample, evidence_for, in_single_precision
from zsc_plugins.standard.calibration.readability import fit_probe, unreadability
from zsc_plugins.standard.calibration.space import fit_space, place
from zsc_plugins.standard.made_up import fit_made_up, ridge_scores

_MADE_UP_WEIGHT = 0.25
_ROUNDS = 40
# The steps overlap too much for their shares to be trusted alone, so each real row brings this many even ones.
_EVEN_STEPS = 0.5
# What is believed before the file is seen: where "no" and "yes" lie, their variance, and the share of "yes".
_NO, _YES, _VARIANCE, _SHARE = -1.0, 1.0, 0.5, 0.3
_BELIEF_IN_PLACES, _BELIEF_IN_SHARE = 0.02, 0.15
_LEAST_GAP = 1.0
# Texts are not spread as two bell curves are, which makes the fitted odds about twice too long.
_QUESTION_SURENESS = 0.5


@dataclass(frozen=True)
class Cuts:
    """Lets the file's own texts say where one step of a scale ends and the next begins, or where no becomes yes."""

    encoders: tuple[zsc.Encoder, ...]
    """The encoders whose vectors say which texts are alike."""
    smoothing: Annotated[float, Ge(0), Lt(1)] = 0.65
    """The share of a text's scores that comes from the texts most like it."""
    english_only: bool = True
    """Whether the encoders read only English, so that texts in other languages should get a low confidence."""

    gives_fits = inherits_options = fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        views, labels = self._views(task.texts), len(task.labels)
        space = fit_space(views, labels)
        sample = Sample(place(views, space), scores.logits, np.zeros_like(scores.logits), self.smoothing)
        neighbours, _, evidence = sample.smooth(np.zeros(labels, np.float32))
        if task.question:
            cuts = cut_question(evidence.smoothed, task.ids.index(task.question), task.balanced)
        else:
            cuts = cut_scale(evidence.smoothed, task.balanced)
        made_up = fit_made_up(self._views, task)
        written = np.mean([bool(label.texts) for label in task.labels])
        state: zsc.State = {
            "space": space,
            "neighbours": neighbours,
            "cuts": cuts,
            "made_up": made_up and {**made_up, "share": _MADE_UP_WEIGHT * written},
            "probe": fit_probe(self._views, self.english_only),
        }
        if not task.learner_follows:
            result = _result(state, task.texts, views, evidence.smoothed)
            cautions.warn_of_a_guess(result.probabilities.max(axis=1), np.asarray(result.fits), task)
        cautions.warn_of_unreadable(task.texts, unreadability(state["probe"], task.texts, views), self.english_only)
        return state

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        neighbours = in_single_precision(state["neighbours"])

        def corrected(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            views = self._views(texts)
            return _result(
                state, texts, views, evidence_for(neighbours, place(views, state["space"]), scores.logits).smoothed
            )

        return corrected

    def _views(self, texts: Sequence[str]) -> list[zsc.Array]:
        return [encoder.encode(texts) for encoder in self.encoders]


def _result(state: zsc.State, texts: Sequence[str], views: Sequence[zsc.Array], smoothed: zsc.Array) -> zsc.Scores:
    logits = state["cuts"]["slope"] * smoothed + state["cuts"]["biases"]
    if made_up := state["made_up"]:
        logits = logits + made_up["share"] * ridge_scores(made_up, views)
    doubt = unreadability(state["probe"], texts, views)[:, None]
    # Every readable text has a place on the axis, and only one.
    fits = (np.arange(logits.shape[1]) == logits.argmax(axis=1)[:, None]) & (doubt <= state["probe"]["unreadable"])
    return zsc.Scores((1.01 - doubt) * logits, fits)


def cut_scale(scores: zsc.Array, balanced: bool) -> zsc.State:
    """The scores are log likelihoods already. EM finds the steps' shares, as when ratings pile up at the ends."""
    count, steps = scores.shape
    log_shares = np.zeros(steps)
    for _ in range(_ROUNDS):
        sizes = zsc.Scores(scores + log_shares).probabilities.sum(axis=0) + (_EVEN_STEPS * count + 10) / steps
        log_shares = log_shares - np.log(sizes / sizes.mean()) if balanced else np.log(sizes / sizes.mean())
    return {"slope": 1.0, "biases": log_shares}


def cut_question(scores: zsc.Array, yes: int, balanced: bool) -> zsc.State:
    """EM for two bell curves of one width. They are kept apart, so that a file without X is not split in two."""
    places, count = scores[:, yes] - scores[:, 1 - yes], len(scores)
    belief, extra = _BELIEF_IN_PLACES * count + 2, _BELIEF_IN_SHARE * count + 3
    is_yes = (places > max(places.mean(), _NO - 0.5)).astype(float)
    for _ in range(_ROUNDS):
        low = ((1 - is_yes) @ places + belief * _NO) / (count - is_yes.sum() + belief)
        high = max((is_yes @ places + belief * _YES) / (is_yes.sum() + belief), low + _LEAST_GAP)
        squares = is_yes @ (places - high) ** 2 + (1 - is_yes) @ (places - low) ** 2
        slope = (high - low) * (count + belief) / (squares + belief * _VARIANCE)
        share = (is_yes.sum() + extra * _SHARE) / (count + extra)
        cut = np.median(places) if balanced else (low + high) / 2 - np.log(share / (1 - share)) / slope
        is_yes = 1 / (1 + np.exp(-np.clip(slope * (places - cut), -30, 30)))
    slope *= _QUESTION_SURENESS
    return {"slope": float(slope), "biases": -slope * cut * (np.arange(2) == yes)}
