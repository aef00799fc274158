"""Distilling a slow scorer, which reads a few hundred texts, into a linear function of the vectors of all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import zsc
from zsc_plugins.standard.blend import telling_variance
from zsc_plugins.standard.calibration.evidence import relative
from zsc_plugins.standard.made_up import joined, ridge_scores

_OTHER = "other"
_RIDGE = 1.0
# Against the first scorer's scores, for a voice that the vectors predict perfectly. Both have a spread of 1.
_WEIGHT = 3.0
# A label's mean score may be the voice's bias or the size of its class, so this share of it stays.
_MEAN_KEPT = 0.5


def read_by(voice: zsc.Scorer, words: zsc.Verbalizer, task: zsc.Task, rows: int) -> tuple[zsc.Array, zsc.Array | None]:
    """The voice's scores of the first texts for the labels, and for the catch-all if there is one."""
    if task.other is None:
        return voice.load(voice.fit(words, task))(task.texts[:rows]).logits, None
    other = zsc.Label(task.other, (_OTHER,))
    task = replace(task, labels=sorted([*task.labels, other], key=lambda label: label.id), other=None, strays=())
    said, _ = read_by(voice, {**words, other.id: [zsc.Word(_OTHER, 1.0, "name")]}, task, rows)
    column = task.ids.index(other.id)
    return np.delete(said, column, axis=1), said[:, column]


def fit_strays(said: zsc.Array, of_other: zsc.Array, views: Sequence[zsc.Array]) -> zsc.State:
    """A ridge regression to the voice's probabilities, of which the catch-all's comes last."""
    from sklearn.linear_model import Ridge

    means, said = [view.mean(axis=0) for view in views], np.column_stack([said, of_other])
    ridge = Ridge(_RIDGE).fit(joined(views, means)[: len(said)], _probabilities(said))
    return {"means": means, "weights": ridge.coef_.T.astype(np.float32), "biases": ridge.intercept_}


def are_strays(state: zsc.State, views: Sequence[zsc.Array]) -> zsc.Array:
    """Whether the voice would give each text to the catch-all."""
    learnt = ridge_scores(state, views)
    return np.asarray(learnt.argmax(axis=1) == learnt.shape[1] - 1)


def fit_voice(said: zsc.Array, scores: zsc.Array, views: Sequence[zsc.Array]) -> zsc.State | None:
    """`said` has the voice's scores for the first texts. It counts as far as they can be predicted, if at all."""
    means, read = [view.mean(axis=0) for view in views], len(said)
    said, first, points = _standard(_probabilities(said)), relative(scores), joined(views, means)
    told, known, places = (one[:read] - one[:read].mean(axis=0) for one in (said, first, points))

    # Only what the first scorer does not say already has to be learnt from so few texts.
    overlap = float((told * known).sum() / max((known**2).sum(), 1e-9))
    inverse = np.linalg.inv(places @ places.T + _RIDGE * np.eye(read))
    duals = inverse @ (told - overlap * known)
    explained = 1 - np.mean((duals / np.diag(inverse)[:, None]) ** 2) / max(np.mean(told**2), 1e-9)
    slopes = places.T @ duals
    spread = np.sqrt(telling_variance(overlap * first + points @ slopes))
    if explained <= 0 or spread < 1e-3:
        return None
    biases = _MEAN_KEPT * said.mean(axis=0) - overlap * first[:read].mean(axis=0) - points[:read].mean(axis=0) @ slopes
    weight = float(_WEIGHT * explained / spread)
    return {
        "means": means,
        "overlap": weight * overlap,
        "weights": (weight * slopes).astype(np.float32),
        "biases": weight * biases,
        "correlation": overlap,
    }


def voice_scores(state: zsc.State, scores: zsc.Array, views: Sequence[zsc.Array]) -> zsc.Array:
    """What the voice would add to the first scorer's `scores`."""
    return np.asarray(state["overlap"] * relative(scores) + ridge_scores(state, views), np.float32)


def own_answers(said: zsc.Array) -> zsc.Array:
    return np.asarray(_less_biased(said).argmax(axis=1), np.int32)


def _probabilities(said: zsc.Array) -> zsc.Array:
    """These are learnt in place of the scores, since the order of the labels that the voice rules out is noise."""
    return zsc.Scores(_standard(_less_biased(said))).probabilities


def _less_biased(said: zsc.Array) -> zsc.Array:
    return np.asarray(said - (1 - _MEAN_KEPT) * said.mean(axis=0))


def _standard(scores: zsc.Array) -> zsc.Array:
    return np.asarray(relative(scores) / (np.sqrt(telling_variance(scores)) or 1.0))
