"""The `residual` learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

import zsc
from zsc_plugins.standard.learning.correction import corrected, fit_correction, with_more_examples
from zsc_plugins.standard.learning.gaussian_process import Inputs
from zsc_plugins.standard.learning.pseudo_labels import stand_ins
from zsc_plugins.standard.learning.second_opinion import fit_second_opinion, weighed, with_second_opinion

# What the earlier stage's word is worth: that a text fits nothing, that it fits something, that a further label fits.
_BELIEFS = {"stray": 0.5, "no_stray": 0.05, "further": 0.6}
# A further label is given if its predicted share reaches this.
_THRESHOLD = 0.35
# With few examples, the inverse temperature stays near the usual one.
_USUAL_INVERSE_TEMPERATURE, _LOG_SPREAD = 3.3, 0.4
_INVERSE_TEMPERATURES = np.geomspace(0.5, 30, 80)
_MOST_FOR_TEMPERATURE = 5000
# See `teachers_mistakes` in benchmarks/pasted_answers.py.
_MISTAKES_A_DISAGREEMENT = 0.5


@dataclass(frozen=True)
class Residual:
    """Learns from the examples where the earlier stages go wrong, and fits the confidence to them."""

    encoders: tuple[zsc.Encoder, ...] = ()
    """The encoders whose vectors say which texts are alike. By default they are those that the earlier stages use."""

    gives_fits: ClassVar[bool] = True
    fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        examples, truth = _truth(task)
        views = self._views(task.texts)
        opinion = None
        if views:
            opinion = fit_second_opinion(self.encoders[0], words, task, views[0])
            opinion = weighed(opinion, scores.probabilities[examples], views[0][examples], truth)
        # Texts that fit no label are one more class, if there are examples of them.
        setting = {
            "beliefs": _BELIEFS,
            "strays": bool(task.strays),
            "multi_label": task.multi_label,
            "opinion": opinion,
        }
        rows, others = _inputs(setting, views, scores), np.delete(np.arange(len(task.texts)), examples)
        first = _inputs(setting | {"opinion": None}, views, scores).prior
        added = stand_ins(first[others], first[examples], truth)
        balanced = task.balanced and not task.strays
        correction, left_out = fit_correction(rows.take(others), rows.take(examples), truth, added, balanced)
        sharpness = _fit_inverse_temperature(left_out.scores, truth)
        if task.model_labelled:
            every = np.vstack([corrected(correction, rows.take(others)).scores, left_out.scores])
            sharpness = _allowing_for_a_model(sharpness, every, len(task.model_labelled) / len(truth))
        # Without a text for each label there are no pseudo-labels, so nothing speaks for those that lack examples.
        unseen = ~truth[:, : len(task.labels)].any(axis=0) & (len(others) < len(task.labels))
        return setting | {
            "unseen": unseen,
            "correction": correction,
            "sharpness": sharpness,
            "threshold": _THRESHOLD,
            # Wrong examples raise the fitted temperature, and would so hide themselves.
            "left_out": zsc.Scores(_USUAL_INVERSE_TEMPERATURE * left_out.scores).probabilities,
        }

    def go_on(self, state: zsc.State, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        examples, truth = _truth(task)
        setting = {**state, "strays": state["strays"] or bool(task.strays)}
        rows = _inputs(setting, self._views(task.texts), scores).take(examples)
        truth = np.pad(truth, [(0, 0), (0, rows.prior.shape[1] - truth.shape[1])])
        if "unseen" in state:
            setting["unseen"] = state["unseen"] & ~truth[:, : len(task.labels)].any(axis=0)
        return setting | {"correction": with_more_examples(state["correction"], rows, truth)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        def learnt(texts: Sequence[str], earlier: zsc.Scores) -> zsc.Scores:
            found = corrected(state["correction"], _inputs(state, self._views(texts), earlier))
            labels = earlier.logits.shape[1]
            probabilities = zsc.Scores(state["sharpness"] * found.scores).probabilities
            best = found.scores.argmax(axis=1)[:, None]
            fits = (found.shares[:, :labels] >= state["threshold"]) | (best == np.arange(labels))
            if state["strays"]:
                fits &= best < labels
                probabilities = probabilities[:, :labels] + probabilities[:, labels:] / labels
            elif earlier.fits is not None:
                fits &= (earlier.fits.any(axis=1) | found.near_an_example)[:, None]
            if "unseen" in state:
                probabilities += min(1, state["unseen"].sum() / (labels - 1)) * (earlier.probabilities - probabilities)
            return zsc.Scores(np.log(np.maximum(probabilities, 1e-30)), fits)

        return learnt

    def _views(self, texts: Sequence[str]) -> list[zsc.Array]:
        return [encoder.encode(texts) for encoder in self.encoders]


def _inputs(setting: zsc.State, views: list[zsc.Array], earlier: zsc.Scores) -> Inputs:
    prior, beliefs = earlier.probabilities, setting["beliefs"]
    if setting["multi_label"] and earlier.fits is not None:
        prior = np.maximum(prior, earlier.fits * beliefs["further"] * prior.max(axis=1, keepdims=True))
    if setting["opinion"]:
        prior = with_second_opinion(setting["opinion"], prior, views[0])
    if setting["strays"]:
        fitting = np.ones(len(prior), bool) if earlier.fits is None else earlier.fits.any(axis=1)
        stray = np.where(fitting, beliefs["no_stray"], beliefs["stray"])[:, None]
        prior = np.hstack([(1 - stray) * prior, stray])
    return Inputs(views, prior.astype(np.float32))


def _truth(task: zsc.Task) -> tuple[zsc.Array, zsc.Array]:
    """The examples' places among the task's texts, and a row for each that marks its labels."""
    labelled = {*task.strays, *(example.text for example in task.examples)}
    places = {text: place for place, text in enumerate(task.texts) if text in labelled}
    rows, columns = {text: row for row, text in enumerate(places)}, {label: at for at, label in enumerate(task.ids)}
    truth = np.zeros((len(rows), len(columns) + bool(task.strays)), np.float32)
    for text, label in task.examples:
        truth[rows[text], columns[label]] = 1
    truth[[rows[text] for text in task.strays], -1] = 1
    return np.array(list(places.values())), truth


def _fit_inverse_temperature(scores: zsc.Array, truth: zsc.Array) -> float:
    """Temperature scaling: the factor at which the softmax best says how often the best label is a true one."""
    scores, truth = scores[:_MOST_FOR_TEMPERATURE], truth[:_MOST_FOR_TEMPERATURE]
    is_right = truth[np.arange(len(truth)), scores.argmax(axis=1)] > 0

    def loss(factor: float) -> float:
        chances = np.clip(zsc.Scores(factor * scores).probabilities.max(axis=1), 0.01, 0.995)
        surprise = -np.log(np.where(is_right, chances, 1 - chances)).sum()
        return float(surprise + (np.log(factor / _USUAL_INVERSE_TEMPERATURE) / _LOG_SPREAD) ** 2 / 2)

    return float(min(_INVERSE_TEMPERATURES, key=loss))


def _allowing_for_a_model(sharpness: float, scores: zsc.Array, share: float) -> float:
    """The inverse temperature for being right, from that for agreeing with examples of which a model gave this `share`.

    The more of the texts, with their `scores`, on which that model would be contradicted, the more often it is wrong.
    """

    def mean_confidence(factor: float) -> float:
        return float(zsc.Scores(factor * scores[:_MOST_FOR_TEMPERATURE]).probabilities.max(axis=1).mean())

    agreement = mean_confidence(sharpness)
    right = agreement * (1 - share * _MISTAKES_A_DISAGREEMENT * (1 - agreement))
    return float(np.interp(right, list(map(mean_confidence, _INVERSE_TEMPERATURES)), _INVERSE_TEMPERATURES))
