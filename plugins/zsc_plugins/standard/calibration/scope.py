"""Which labels fit a text at all. In every function, `best` has the column of the label that each text gets.

A text's level is how far its score stands above those of ordinary texts, and is low for a text from another field. Its
typicality is how much it resembles the labels' best texts, and is low for a text of a class that has no label.
"""

import numpy as np

import zsc
from zsc_plugins.standard.calibration.evidence import Evidence
from zsc_plugins.standard.calibration.neighbours import mixed, spread

# A text fits if its level reaches this share of the upper quartile of the fitted texts' levels, and the floor.
_SHARE_TO_FIT, _FLOOR = 0.3, 0.6
# It must also reach this share of the median typicality, or be within so many standard deviations of it.
_SHARE_OF_TYPICAL, _DEVIATIONS = 0.8, 1.5
_FEWEST_FOR_TYPICALITY = 50
# A further label must score this share of what a best label usually does, and come this near the text's own best.
_SHARE_FOR_MORE, _NEARNESS = 0.85, 1.0


def fit_scope(evidence: Evidence, best: zsc.Array, bias: zsc.Array, is_example: zsc.Array) -> zsc.State:
    levels = _spread(_at(evidence.scores, best), evidence, is_example)
    least_level = max(_FLOOR, _SHARE_TO_FIT * float(np.quantile(levels[~is_example], 0.75)))
    in_field = ~is_example & (levels[:, 0] >= least_level)
    enough = in_field.sum() >= _FEWEST_FOR_TYPICALITY
    return {
        "levels": levels,
        "least_level": least_level,
        "least_scores": bias + _SHARE_FOR_MORE * float(np.median(_at(evidence.scores - bias, best)[~is_example])),
        "nearness": _NEARNESS,
        "typical": _fit_typicality(evidence, best, is_example, in_field) if enough else None,
    }


def _fit_typicality(evidence: Evidence, best: zsc.Array, is_example: zsc.Array, in_field: zsc.Array) -> zsc.State:
    directions, labels = evidence.points.directions, evidence.own.shape[1]
    # A label's core is the better half of the texts that it would have if the classes were even.
    tops = np.maximum(np.quantile(evidence.own, 1 - 0.5 / labels, axis=0), 1)
    cores = zsc.unit_length(((evidence.own >= tops) & (best[:, None] == np.arange(labels))).T @ directions)
    cores /= max(float(np.quantile((directions @ cores.T).max(axis=1), 0.75)), 1e-6)
    typical = {"tops": tops, "cores": cores.astype(np.float32)}
    fitted = _spread(_typicality(typical, evidence, best), evidence, is_example)
    # The upper half shows the spread, since the texts that fit no label widen the lower.
    median, upper = np.quantile(fitted[in_field], [0.5, 0.85])
    least = min(_SHARE_OF_TYPICAL * median, median - _DEVIATIONS * (upper - median))
    return {**typical, "fitted": fitted, "least": float(least)}


def _typicality(typical: zsc.State, evidence: Evidence, best: zsc.Array) -> zsc.Array:
    likeness = (evidence.points.directions @ typical["cores"].T).max(axis=1)
    return np.asarray((_at(evidence.own, best) / typical["tops"][best] + likeness) / 2)


def _spread(own: zsc.Array, evidence: Evidence, is_example: zsc.Array) -> zsc.Array:
    # An example is known to fit its label, so it gets a high value, which also raises its neighbours'.
    own[is_example] = np.quantile(own[~is_example], 0.75)
    return spread(own[:, None], evidence.neighbours, evidence.neighbours_weight * ~is_example)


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
    any_fits = levels >= scope["least_level"]
    if typical := scope.get("typical"):
        own = _typicality(typical, evidence, best)[:, None]
        any_fits &= (
            mixed(own, evidence.neighbours, evidence.neighbours_weight, typical["fitted"])[:, 0] >= typical["least"]
        )
    return np.asarray(fits & any_fits[:, None])


def _at(values: zsc.Array, columns: zsc.Array) -> zsc.Array:
    return np.take_along_axis(values, columns[:, None], axis=1)[:, 0]
