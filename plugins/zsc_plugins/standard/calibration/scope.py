"""Which labels fit a text at all, judged by how far its scores stand above those of ordinary texts.

That distance is called a text's level. In every function, `best` has the column of the label that each text gets.
"""

import numpy as np

import zsc
from zsc_plugins.standard.calibration.evidence import Evidence
from zsc_plugins.standard.calibration.neighbours import mixed, spread

# A text fits if its level reaches this share of the upper quartile of the fitted texts' levels, and the floor.
_SHARE_TO_FIT, _FLOOR = 0.45, 0.6
# A further label must score this share of what a best label usually does, and come this near the text's own best.
_SHARE_FOR_MORE, _NEARNESS = 0.85, 1.0


def fit_scope(evidence: Evidence, best: zsc.Array, bias: zsc.Array, is_example: zsc.Array) -> zsc.State:
    own = _at(evidence.scores, best)
    # An example is known to fit its label, so it gets a high level, which also raises its neighbours'.
    own[is_example] = np.quantile(own[~is_example], 0.75)
    levels = spread(own[:, None], evidence.neighbours, evidence.neighbours_weight * ~is_example)
    return {
        "levels": levels,
        "least_level": max(_FLOOR, _SHARE_TO_FIT * float(np.quantile(levels[~is_example], 0.75))),
        "least_scores": bias + _SHARE_FOR_MORE * float(np.median(_at(evidence.scores - bias, best)[~is_example])),
        "nearness": _NEARNESS,
    }


def levels_of(scope: zsc.State, evidence: Evidence, best: zsc.Array) -> zsc.Array:
    """Mix each text's score for its label with its neighbours' levels, because texts that fit no label cluster."""
    own = _at(evidence.scores, best)[:, None]
    return mixed(own, evidence.neighbours, evidence.neighbours_weight, scope["levels"])[:, 0]


def fitting(scope: zsc.State, evidence: Evidence, best: zsc.Array, levels: zsc.Array) -> zsc.Array:
    # Each further label must come nearer than the last, or a vague text would collect every related label.
    places = np.argsort(np.argsort(-evidence.own, axis=1), axis=1)
    near = evidence.own >= evidence.own.max(axis=1, keepdims=True) - scope["nearness"] / np.maximum(places, 1)
    fits = near & (evidence.scores >= np.maximum(scope["least_scores"], scope["least_level"]))
    fits[np.arange(len(fits)), best] = True
    return np.asarray(fits & (levels >= scope["least_level"])[:, None])


def _at(values: zsc.Array, columns: zsc.Array) -> zsc.Array:
    return np.take_along_axis(values, columns[:, None], axis=1)[:, 0]
