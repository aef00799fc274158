"""Scoring texts by the made-up examples in `Label.texts`.

They are not drawn from the user's file, so they only train a scorer and never join the fitted texts.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

import zsc
from zsc_plugins.standard.blend import telling_variance

Encode: TypeAlias = Callable[[Sequence[str]], Sequence[zsc.Array]]

_RIDGE = 1.0
_CORRECTION_WEIGHT = 0.1
# Against the scorer's scores, both having a spread of 1.
_WEIGHT = 2.0
_MOST_EACH = 50
# In self-training, one of the user's texts counts as this many made-up ones, and all together as at most so many.
_ROW_WEIGHT, _ROWS_WEIGHT = 0.1, 60
_ROUNDS, _SHARPNESS = 3, 3.0
_MOST_ROWS = 2000
# So many texts of the user's count as much, in setting the scale, as the made-up ones do.
_TEXTS_TO_TRUST = 10
# Where only some labels have texts, the user's own are the ridge's other class, and count as so many made-up ones.
_FILE_WEIGHT, _FEWEST_TEXTS, _MOST_TEXTS = 8, 20, 500
_PARTIAL_WEIGHT, _PARTIAL_CORRECTION_WEIGHT = 15.0, 0.4
# This brings such scores to about the spread of the scorer's.
_PARTIAL_EVIDENCE = 0.4


def fit_made_up(encode: Encode, task: zsc.Task, guess: zsc.Array | None = None) -> zsc.State | None:
    """A ridge regression from the vectors to the labels, or None if no label has texts.

    `guess` has what the names say of the task's texts, with a spread of 1. The regression's scores count
    `weight_before` times in what the correction starts from, and `weight_beside` times in the evidence for the
    confidence and for which labels fit.
    """
    if all(label.texts for label in task.labels):
        return _fit_to_all(encode, task, guess) | {"weight_before": 1.0, "weight_beside": 0.0}
    if any(label.texts for label in task.labels):
        # The correction would turn a lead in knowledge into a lead in size, so it starts from the names alone.
        return _fit_to_some(encode, task) | {"weight_before": 0.0, "weight_beside": _PARTIAL_EVIDENCE}
    return None


def _fit_to_all(encode: Encode, task: zsc.Task, guess: zsc.Array | None) -> dict[str, Any]:
    groups = [label.texts[:_MOST_EACH] for label in task.labels]
    means, points, truth, weights = _training_rows(encode, groups)
    words = [(label.words or label.names)[:_MOST_EACH] for label in task.labels]
    _, word_points, word_truth, word_weights = _training_rows(encode, words)
    written, truth = np.vstack([points, word_points]), np.vstack([truth, word_truth])
    weights = round(np.mean(list(map(len, groups)))) * np.concatenate([weights, word_weights])
    own = joined(encode(task.texts[:_MOST_ROWS]), means)

    def standard(slopes: zsc.Array) -> zsc.Array:
        variances = telling_variance(own @ slopes), telling_variance(points @ slopes) / 4
        return np.asarray(slopes / (np.sqrt(np.average(variances, weights=[len(own), _TEXTS_TO_TRUST])) or 1.0))

    slopes = standard(_ridge(written, truth, weights))
    # Self-training: the user's texts join with pseudo-labels, and show how the classes are worded in this file.
    scores = own @ slopes if guess is None else (own @ slopes + guess[: len(own)]) / np.sqrt(3)
    weights = np.concatenate([weights, np.full(len(own), min(_ROW_WEIGHT, _ROWS_WEIGHT / len(own)))])
    for _ in range(_ROUNDS):
        pseudo_labels = zsc.Scores(_SHARPNESS * scores).probabilities - 1 / len(groups)
        slopes = standard(_ridge(np.vstack([written, own]), np.vstack([truth, pseudo_labels]), weights))
        scores = own @ slopes
    return {
        "means": means,
        "weights": (_WEIGHT * slopes).astype(np.float32),
        "biases": np.zeros(len(groups)),
        "correction_weight": _CORRECTION_WEIGHT,
    }


def _fit_to_some(encode: Encode, task: zsc.Task) -> dict[str, Any]:
    """Each label's texts are told from the user's. Its scores average 0 there, so it gains only the rows like them."""
    groups = [label.texts[:_MOST_EACH] for label in task.labels]
    # A few texts may all be of one class, so ordinary ones join them.
    views = encode([*task.texts[:_MOST_TEXTS], *zsc.background_texts()[: max(0, _FEWEST_TEXTS - len(task.texts))]])
    means = [view.mean(axis=0) for view in views]
    own, made_up = joined(views, means), joined(encode([text for group in groups for text in group]), means)
    truth = np.repeat(np.eye(len(groups)), list(map(len, groups)), axis=0)
    weights = np.repeat([1, _FILE_WEIGHT / len(own)], [len(made_up), len(own)])
    slopes = _PARTIAL_WEIGHT * _ridge(np.vstack([made_up, own]), np.pad(truth, [(0, len(own)), (0, 0)]), weights)
    return {
        "means": means,
        "weights": slopes.astype(np.float32),
        "biases": -own.mean(axis=0) @ slopes,
        "correction_weight": 1 - (1 - _PARTIAL_CORRECTION_WEIGHT) * np.mean(list(map(bool, groups))),
    }


def _ridge(points: zsc.Array, truth: zsc.Array, weights: zsc.Array) -> zsc.Array:
    from sklearn.linear_model import Ridge

    return np.asarray(Ridge(_RIDGE, fit_intercept=False).fit(points, truth, weights).coef_.T)


def ridge_scores(state: zsc.State, views: Sequence[zsc.Array]) -> zsc.Array:
    return np.asarray(joined(views, state["means"]) @ state["weights"] + state["biases"], np.float32)


def _training_rows(
    encode: Encode, groups: Sequence[Sequence[str]]
) -> tuple[list[zsc.Array], zsc.Array, zsc.Array, zsc.Array]:
    """The views' means, then each text's point, target and weight. Every label weighs 1, however many texts it has."""
    views, sizes = encode([text for group in groups for text in group]), np.array(list(map(len, groups)))
    means = [view.mean(axis=0) for view in views]
    truth = np.repeat(np.eye(len(groups)), sizes, axis=0) - 1 / len(groups)
    return means, joined(views, means), truth, np.repeat(1 / sizes, sizes)


def joined(views: Sequence[zsc.Array], means: Sequence[zsc.Array]) -> zsc.Array:
    """Each text's directions from the means, side by side."""
    return np.hstack([zsc.unit_length(view - mean) for view, mean in zip(views, means, strict=True)])
