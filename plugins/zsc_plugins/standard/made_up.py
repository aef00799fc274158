"""Scoring texts by the made-up examples in `Label.texts`.

They are not drawn from the user's file, so they only train a scorer and never join the fitted texts.
"""

from collections.abc import Callable, Sequence

import numpy as np

import zsc
from zsc_plugins.standard.blend import telling_variance

_RIDGE = 1.0
# Against the scorer's scores, both having a spread of 1.
_WEIGHT = 2.0
_MOST_EACH = 50
# So many texts of the user's count as much, in setting the scale, as the made-up ones do.
_TEXTS_TO_TRUST = 10


def fit_made_up(
    encode: Callable[[Sequence[str]], Sequence[zsc.Array]], task: zsc.Task, scores: zsc.Array
) -> zsc.State | None:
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
    views, sizes = encode([text for group in groups for text in group]), np.array(list(map(len, groups)))
    means = [view.mean(axis=0) for view in views]
    points, truth = _points(views, means), np.repeat(np.eye(len(groups)), sizes, axis=0)
    # Every label weighs the same, however many texts it has.
    ridge = Ridge(_RIDGE, fit_intercept=False).fit(points, truth - 1 / len(groups), np.repeat(each / sizes, sizes))

    own = _points(encode(task.texts[:2000]), means) @ ridge.coef_.T
    variances = telling_variance(own), telling_variance(points @ ridge.coef_.T) / 4
    spread = np.sqrt(np.average(variances, weights=[len(own), _TEXTS_TO_TRUST])) or 1.0
    weight = _WEIGHT * written.mean() / spread
    # The user's own texts resemble one another more than they resemble made-up ones, which is no evidence.
    biases = np.zeros(len(groups)) if written.all() else -own.mean(axis=0)
    return {"means": means, "weights": (weight * ridge.coef_.T).astype(np.float32), "biases": weight * biases}


def made_up_scores(state: zsc.State, views: Sequence[zsc.Array]) -> zsc.Array:
    return np.asarray(_points(views, state["means"]) @ state["weights"] + state["biases"], np.float32)


def _points(views: Sequence[zsc.Array], means: Sequence[zsc.Array]) -> zsc.Array:
    return np.hstack([zsc.unit_length(view - mean) for view, mean in zip(views, means, strict=True)])
