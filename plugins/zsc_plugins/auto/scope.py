"""Which labels fit a text at all, judged by how far its scores stand above those of ordinary texts."""

import numpy as np

import zsc
from zsc_plugins.auto.correction import Corrected
from zsc_plugins.auto.neighbours import mixed, spread

# A text fits if its level reaches this share of the upper quartile of the fitted texts' levels, and the floor.
_SHARE_TO_FIT, _FLOOR = 0.45, 0.6
# A further label must score this share of what a best label usually does, and come this near the text's own best.
_SHARE_FOR_MORE, _NEARNESS = 0.85, 1.0


def at_best(values: zsc.Array, corrected: Corrected) -> zsc.Array:
    """Each text's value for the label that it gets."""
    return np.take_along_axis(values, corrected.logits.argmax(axis=1)[:, None], axis=1)[:, 0]


def fit_scope(scores: zsc.Array, corrected: Corrected, bias: zsc.Array, is_example: zsc.Array) -> zsc.State:
    own = at_best(scores, corrected)
    # An example fits, so it vouches for its neighbours.
    own[is_example] = np.quantile(own[~is_example], 0.75)
    levels = spread(own[:, None], corrected.neighbours, corrected.say * ~is_example)
    return {
        "levels": levels,
        "least_level": max(_FLOOR, _SHARE_TO_FIT * float(np.quantile(levels[~is_example], 0.75))),
        "least_scores": bias + _SHARE_FOR_MORE * float(np.median(at_best(scores - bias, corrected)[~is_example])),
    }


def levels_of(scope: zsc.State, scores: zsc.Array, corrected: Corrected) -> zsc.Array:
    """Each text's score for its label, mixed with its neighbours' for theirs, since strays come in groups."""
    return mixed(at_best(scores, corrected)[:, None], corrected.neighbours, corrected.say, scope["levels"])[:, 0]


def fitting(scope: zsc.State, scores: zsc.Array, corrected: Corrected, levels: zsc.Array) -> zsc.Array:
    # Each further label must come nearer than the last, or a vague text would collect every related label.
    places = np.argsort(np.argsort(-corrected.own, axis=1), axis=1)
    near = corrected.own >= corrected.own.max(axis=1, keepdims=True) - _NEARNESS / np.maximum(places, 1)
    fits = near & (scores >= np.maximum(scope["least_scores"], scope["least_level"]))
    fits[np.arange(len(fits)), corrected.logits.argmax(axis=1)] = True
    return np.asarray(fits & (levels >= scope["least_level"])[:, None])
