"""The evidence for a text's answer: its own scores, corrected for each label's bias, and its neighbours' scores."""

from typing import NamedTuple

import numpy as np

import zsc
from zsc_plugins.standard.calibration.neighbours import Neighbours, find_neighbours, mixed, neighbour_count, spread
from zsc_plugins.standard.calibration.space import Points

# When the classes are this uneven, as `_skew` measures it, half of a label's mean score is taken to be bias.
_HALF_SKEW = 0.4
_EXAMPLE_SCORE = 3.0
_FAMILIARITY_POWER = 3


class Evidence(NamedTuple):
    """Each field has a row for each text."""

    points: Points
    scores: zsc.Array
    own: zsc.Array
    """The text's own scores, after each label's bias is subtracted."""
    smoothed: zsc.Array
    """Its own scores, mixed with those of its neighbours."""
    neighbours: Neighbours
    familiarity: zsc.Array
    neighbours_weight: zsc.Array


class Sample:
    """The fitted texts, followed by the examples. `known` marks each example's label, which replaces its scores."""

    def __init__(self, points: Points, scores: zsc.Array, known: zsc.Array, smoothing: float) -> None:
        count, labels = scores.shape
        self.points, self.scores, self.known = points, scores, known
        self.is_example = np.asarray(known.any(axis=1))
        directions, neighbours = points.directions.astype(np.float16), neighbour_count(count)
        self._neighbours = find_neighbours(points.directions, directions.astype(np.float32), neighbours)
        usual_closeness = float(np.quantile(self._neighbours.closeness, 0.25))
        self.familiarity = self._neighbours.familiarity(usual_closeness, _FAMILIARITY_POWER)
        self._state = {
            "directions": directions,
            "neighbours": neighbours,
            "usual_closeness": usual_closeness,
            "familiarity_power": _FAMILIARITY_POWER,
            # If there are few texts for each label, most neighbours are of other classes and should count for less.
            "smoothing": smoothing * (count / (count + 2 * labels)),
        }

    def bias(self, answers: zsc.Array | None) -> zsc.Array:
        """Estimate each label's bias as a share of its mean score. The more uneven the `answers`, the smaller it is."""
        texts = ~self.is_example
        bias: zsc.Array = relative(self.scores[texts]).sum(axis=0) / (int(texts.sum()) + 3)
        if answers is not None:
            bias *= 1 / (1 + unevenness(answers[texts], len(bias)))
        return bias

    def smooth(self, bias: zsc.Array) -> tuple[zsc.State, zsc.Array, Evidence]:
        """Mix each row's scores with its neighbours'. Return the state for `evidence_for`, the mix and the evidence."""
        of_examples = _EXAMPLE_SCORE * (self.known - 1 / len(bias))
        own = np.where(self.is_example[:, None], of_examples, relative(self.scores) - bias)
        smoothed = spread(own, self._neighbours, self._state["smoothing"] * self.familiarity * ~self.is_example)
        state = self._state | {"bias": bias, "smoothed": smoothed.astype(np.float16)}
        return state, smoothed, _evidence(state, self.points, self.scores, self._neighbours)


def in_single_precision(state: zsc.State) -> zsc.State:
    """Convert the state's large arrays, which are stored in half precision, to single precision for computing."""
    return {**state, **{name: state[name].astype(np.float32) for name in ("directions", "smoothed")}}


def evidence_for(state: zsc.State, points: Points, scores: zsc.Array) -> Evidence:
    neighbours = find_neighbours(points.directions, state["directions"], state["neighbours"])
    return _evidence(state, points, scores, neighbours)


def _evidence(state: zsc.State, points: Points, scores: zsc.Array, neighbours: Neighbours) -> Evidence:
    own = relative(scores) - state["bias"]
    familiarity = neighbours.familiarity(state["usual_closeness"], state["familiarity_power"])
    weight = state["smoothing"] * familiarity
    smoothed = mixed(own, neighbours, weight, state["smoothed"].astype(np.float32, copy=False))
    return Evidence(points, scores, own, smoothed, neighbours, familiarity, weight)


def relative(scores: zsc.Array) -> zsc.Array:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def unevenness(answers: zsc.Array, labels: int) -> float:
    """The odds that the classes really differ in size."""
    return (_skew(answers, labels) / _HALF_SKEW) ** 3


def _skew(answers: zsc.Array, labels: int) -> float:
    """How much likelier two texts are to share a label than among even classes, scaled for the number of labels."""
    count, sizes = len(answers), np.bincount(answers)
    alike = (sizes * (sizes - 1)).sum() / (count * (count - 1)) if count > 1 else 1
    return float(max(0, alike - 1 / labels) * np.sqrt(labels))
