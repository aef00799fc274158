"""How `anchored` corrects scores: by each label's bias, by the neighbours, and by the mixture."""

from typing import NamedTuple

import numpy as np

import zsc
from zsc_plugins.auto.mixture import Members, fit_mixture, log_odds
from zsc_plugins.auto.neighbours import Neighbours, find_neighbours, mixed, spread
from zsc_plugins.auto.space import Points

_TRIAL_ROUNDS, _ROUNDS = 4, 15
# The skew at which half of a label's mean score is taken to be bias.
_HALF_SKEW = 0.4
_EXAMPLE_SCORE = 3.0


class Corrected(NamedTuple):
    """A row a text: its scores less the bias, those after its neighbours have had their `say`, and the result."""

    own: zsc.Array
    smoothed: zsc.Array
    logits: zsc.Array
    neighbours: Neighbours
    familiarity: zsc.Array
    say: zsc.Array


def fit_correction(
    points: Points, scores: zsc.Array, known: zsc.Array, *, smoothing: float, pull: float, balanced: bool
) -> tuple[zsc.State, Corrected]:
    """`known` marks the label of each row that is an example. Such rows' scores are not read."""
    count, labels = scores.shape
    is_example = np.asarray(known.any(axis=1))
    directions = points.directions.astype(np.float16)
    neighbours = find_neighbours(points.directions, directions.astype(np.float32))
    usual_closeness = float(np.quantile(neighbours.closeness, 0.25))
    members = Members(points.places, neighbours.familiarity(usual_closeness), known)
    # With few texts a label, most neighbours are of other classes.
    smoothing *= count / (count + 2 * labels)

    def fitted_with(bias: zsc.Array, rounds: int) -> tuple[zsc.State, Corrected]:
        own = np.where(is_example[:, None], _EXAMPLE_SCORE * (known - 1 / labels), _relative(scores) - bias)
        smoothed = spread(own, neighbours, smoothing * members.familiarity * ~is_example)
        state = {
            "bias": bias,
            "directions": directions,
            "smoothed": smoothed.astype(np.float16),
            "usual_closeness": usual_closeness,
            "smoothing": smoothing,
            "pull": pull,
            "mixture": fit_mixture(members, smoothed, pull, rounds, balanced),
        }
        return state, _corrected(state, points, scores, neighbours)

    texts = int((~is_example).sum())
    bias = _relative(scores[~is_example]).sum(axis=0) / (texts + 3)
    if texts and not balanced:
        _, trial = fitted_with(np.zeros_like(bias), _TRIAL_ROUNDS)
        bias *= 1 / (1 + (_skew(trial.logits[~is_example]) / _HALF_SKEW) ** 3)
    return fitted_with(bias, _ROUNDS)


def ready_to_correct(state: zsc.State) -> zsc.State:
    """The state, with its large arrays, which are stored in half precision, fit to compute with."""
    return {**state, **{name: state[name].astype(np.float32) for name in ("directions", "smoothed")}}


def correct(state: zsc.State, points: Points, scores: zsc.Array) -> Corrected:
    return _corrected(state, points, scores, find_neighbours(points.directions, state["directions"]))


def _corrected(state: zsc.State, points: Points, scores: zsc.Array, neighbours: Neighbours) -> Corrected:
    own, familiarity = _relative(scores) - state["bias"], neighbours.familiarity(state["usual_closeness"])
    say = state["smoothing"] * familiarity
    smoothed = mixed(own, neighbours, say, state["smoothed"].astype(np.float32, copy=False))
    logits = log_odds(state["mixture"], points.places, familiarity, state["pull"] * smoothed)
    return Corrected(own, smoothed, logits, neighbours, familiarity, say)


def _relative(scores: zsc.Array) -> zsc.Array:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def _skew(logits: zsc.Array) -> float:
    """How much likelier two texts are to share a label than among even classes, scaled for the number of labels."""
    count, labels = logits.shape
    sizes = np.bincount(logits.argmax(axis=1))
    alike = (sizes * (sizes - 1)).sum() / (count * (count - 1)) if count > 1 else 1
    return float(max(0, alike - 1 / labels) * np.sqrt(labels))
