"""Scoring texts by the made-up examples in `Label.texts`.

They are not drawn from the user's file, so they only train a scorer and never join the fitted texts.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

import zsc
from zsc_plugins.standard.blend import telling_variance

Encode: TypeAlias = Callable[[Sequence[str]], Sequence[zsc.Array]]

_RIDGE = 1.0
# The labels' words join the texts, but count for less.
_WORD_WEIGHT = 0.3
_CORRECTION_WEIGHT = 0.25
# Against the scorer's scores, both having a spread of 1.
_WEIGHT = 2.0
_MOST_EACH = 50
# So many texts of the user's count as much, in setting the scale, as the made-up ones do.
_TEXTS_TO_TRUST = 10


def fit_made_up(encode: Encode, task: zsc.Task, scores: zsc.Array) -> zsc.State | None:
    """A ridge regression from the vectors to the labels, or None if no label has texts. `scores` are the task's."""
    from sklearn.linear_model import Ridge

    written = np.array([bool(label.texts) for label in task.labels])
    if not written.any():
        return None
    each = round(np.mean([min(len(label.texts), _MOST_EACH) for label in task.labels if label.texts]))
    leads = scores - scores.mean(axis=0)
    leads -= leads.mean(axis=1, keepdims=True)
    # A label without texts of its own is represented by those of the user's that score best for it.
    groups = [
        label.texts[:_MOST_EACH] or [task.texts[row] for row in np.argsort(-leads[:, column], kind="stable")[:each]]
        for column, label in enumerate(task.labels)
    ]
    means, points, truth, weights = _training_rows(encode, groups)
    words = [(label.words or label.names)[:_MOST_EACH] for label in task.labels]
    _, word_points, word_truth, word_weights = _training_rows(encode, words)
    every_weight = each * np.concatenate([weights, _WORD_WEIGHT * word_weights])
    ridge = Ridge(_RIDGE, fit_intercept=False)
    ridge.fit(np.vstack([points, word_points]), np.vstack([truth, word_truth]), every_weight)

    own = _points(encode(task.texts[:2000]), means) @ ridge.coef_.T
    variances = telling_variance(own), telling_variance(points @ ridge.coef_.T) / 4
    spread = np.sqrt(np.average(variances, weights=[len(own), _TEXTS_TO_TRUST])) or 1.0
    weight = _WEIGHT * written.mean() / spread
    # The user's own texts resemble one another more than they resemble made-up ones, which is no evidence.
    biases = np.zeros(len(groups)) if written.all() else -own.mean(axis=0)
    return {
        "means": means,
        "weights": (weight * ridge.coef_.T).astype(np.float32),
        "biases": weight * biases,
        "correction_weight": 1 - (1 - _CORRECTION_WEIGHT) * written.mean(),
    }


def made_up_scores(state: zsc.State, views: Sequence[zsc.Array]) -> zsc.Array:
    return np.asarray(_points(views, state["means"]) @ state["weights"] + state["biases"], np.float32)


def with_made_up(state: zsc.State | None, corrected: zsc.Array, made_up: zsc.Array) -> zsc.Array:
    """The made-up texts' scores count again after a correction, which follows the texts' topics and drowns them."""
    return np.asarray(state["correction_weight"] * corrected + made_up) if state else corrected


def _training_rows(
    encode: Encode, groups: Sequence[Sequence[str]]
) -> tuple[list[zsc.Array], zsc.Array, zsc.Array, zsc.Array]:
    """The views' means, then each text's point, target and weight. Every label weighs 1, however many texts it has."""
    views, sizes = encode([text for group in groups for text in group]), np.array(list(map(len, groups)))
    means = [view.mean(axis=0) for view in views]
    truth = np.repeat(np.eye(len(groups)), sizes, axis=0) - 1 / len(groups)
    return means, _points(views, means), truth, np.repeat(1 / sizes, sizes)


def _points(views: Sequence[zsc.Array], means: Sequence[zsc.Array]) -> zsc.Array:
    return np.hstack([zsc.unit_length(view - mean) for view, mean in zip(views, means, strict=True)])
