"""What `anchored` does for labels on an axis. A mixture would follow the texts' topics, which cross the axis."""

from collections.abc import Callable, Sequence

import numpy as np

import zsc
from zsc_plugins.auto.cuts import cut_question, cut_scale
from zsc_plugins.standard.calibration import cautions
from zsc_plugins.standard.calibration.evidence import Sample, evidence_for, in_single_precision
from zsc_plugins.standard.calibration.readability import fit_probe, unreadability
from zsc_plugins.standard.calibration.space import fit_space, place
from zsc_plugins.standard.made_up import Encode, fit_made_up, made_up_scores

_MADE_UP_WEIGHT = 0.25


def fit_on_axis(encode: Encode, task: zsc.Task, scores: zsc.Scores, smoothing: float, english_only: bool) -> zsc.State:
    views, labels = encode(task.texts), len(task.labels)
    space = fit_space(views, labels)
    sample = Sample(place(views, space), scores.logits, np.zeros_like(scores.logits), smoothing)
    neighbours, _, evidence = sample.smooth(np.zeros(labels, np.float32))
    if task.question:
        cuts = cut_question(evidence.smoothed, task.ids.index(task.question), task.balanced)
    else:
        cuts = cut_scale(evidence.smoothed, task.balanced)
    made_up = fit_made_up(encode, task)
    written = np.mean([bool(label.texts) for label in task.labels])
    state: zsc.State = {
        "space": space,
        "neighbours": neighbours,
        "cuts": cuts,
        "made_up": made_up and {**made_up, "share": _MADE_UP_WEIGHT * written},
        "probe": fit_probe(encode, english_only),
    }
    cautions.warn_of_unreadable(task.texts, unreadability(state["probe"], task.texts, views), english_only)
    if not task.learner_follows:
        result = _result(state, task.texts, views, evidence.smoothed)
        cautions.warn_if_unreliable(result.probabilities.max(axis=1), np.asarray(result.fits), task)
    return state


def load_on_axis(encode: Encode, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
    neighbours = in_single_precision(state["neighbours"])

    def corrected(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
        views = encode(texts)
        return _result(
            state, texts, views, evidence_for(neighbours, place(views, state["space"]), scores.logits).smoothed
        )

    return corrected


def _result(state: zsc.State, texts: Sequence[str], views: Sequence[zsc.Array], smoothed: zsc.Array) -> zsc.Scores:
    logits = state["cuts"]["slope"] * smoothed + state["cuts"]["biases"]
    if made_up := state["made_up"]:
        logits = logits + made_up["share"] * made_up_scores(made_up, views)
    doubt = unreadability(state["probe"], texts, views)[:, None]
    # Every readable text has a place on the axis, and only one.
    fits = (np.arange(logits.shape[1]) == logits.argmax(axis=1)[:, None]) & (doubt <= state["probe"]["unreadable"])
    return zsc.Scores((1.01 - doubt) * logits, fits)
