"""Classes that were added to a saved model. Each has a detector that takes its texts and leaves all others alone.

A new fit to all the labels would forget the examples, and move many rows between the old classes. The section
`new_class` of benchmarks/waves.py compares the two.
"""

from collections.abc import Sequence

import numpy as np

from zsc.contract.geometry import unit_length
from zsc.contract.task import Array, State, Word
from zsc.model.model import ADDED, Model
from zsc.model.waves.sketch import Sketch

# A text must outscore all but this share of the earlier texts, or their median by so many standard deviations.
_SHARE_TAKEN, _DEVIATIONS = 0.02, 3.0
# Without earlier texts the file stands in for them, and it may well hold the class.
_DEVIATIONS_IN_FILE, _FEWEST_ROWS = 2.5, 30
# Scores that fall into two heaps so many standard deviations apart are split between the heaps.
_APART = 4.0
_LEAST_SCORE, _LEAST_SPREAD = 0.1, 0.02
_ROUNDS, _TEXTS_WEIGHT, _HALFWAY = 3, 2.0, 5
_SLOPE, _NOISE, _SUREST = 1.25, 0.3, 0.995


def name_vector(sketch: Sketch, words: Sequence[Word]) -> Array:
    """The user's own words count as much as all the others."""
    kinds = ([word.text for word in words if word.is_own == is_own] for is_own in (True, False))
    means = [unit_length(sketch.encoder.encode(own)).mean(axis=0) for own in kinds if own]
    return unit_length(unit_length(np.array(means)).sum(axis=0))


def fit_detector(name: Array, rivals: Array, known: Array, texts: Array, earlier: Array) -> State:
    """From the class's `name` and the others', by self-training on the file's `texts`.

    `known` has texts that are of the class, and `earlier` those that the model met before.
    """
    has_earlier = len(earlier) >= _FEWEST_ROWS
    direction = start = unit_length(name - rivals.mean(axis=0))
    rivals = unit_length(rivals - (rivals.sum(axis=0) + name) / (len(rivals) + 1))
    weights = np.zeros(len(texts), np.float32)
    for _ in range(1 + _ROUNDS):
        count = weights.sum() + len(known)
        pull = unit_length(weights @ texts + known.sum(axis=0)) * count / (count + _HALFWAY)
        direction = unit_length(start + _TEXTS_WEIGHT * pull)
        least, spread = _threshold((earlier if has_earlier else texts) @ direction, has_earlier)
        detector = {"direction": direction, "rivals": rivals, "least": max(least, _LEAST_SCORE), "spread": spread}
        weights = np.clip(_margins(detector, texts) / 2, 0, 1)
    return {**detector, "examples": texts[:0], "weights": np.zeros(0)}


def with_examples(detector: State, points: Array, truth: Array) -> State:
    """A kernel regression learns where the detector is wrong, and leaves it as it is far from the examples."""
    weights = np.linalg.solve(
        _kernel(points, points) + _NOISE * np.eye(len(points)), truth - _chances(detector, points)
    )
    return {
        **detector,
        "examples": np.vstack([detector["examples"], points]),
        "weights": np.append(detector["weights"], weights),
    }


def are_taken(detector: State, points: Array) -> Array:
    return _chances(detector, points) > 0.5


def widened(model: Model, points: Array, probabilities: Array, fits: Array) -> tuple[Array, Array]:
    """The probabilities and fits of all the model's labels, from those of the labels that it was first fitted with."""
    added, order = model.states[ADDED], np.argsort(np.array(model.ids_as_they_came, dtype=object))
    chances = np.column_stack([_chances(detector, points) for detector in added.values()]).clip(1 - _SUREST, _SUREST)
    # The detector's odds are against the best of the other labels, so it wins just where it is more sure than not.
    odds = np.hstack([probabilities, probabilities.max(axis=1, keepdims=True) * chances / (1 - chances)])
    return (odds / odds.sum(axis=1, keepdims=True))[:, order], np.hstack([fits, chances > 0.5])[:, order]


def _threshold(scores: Array, are_earlier: bool) -> tuple[float, float]:
    """The least score of the class's texts, and the standard deviation of the other texts' scores."""
    median = float(np.median(scores))
    spread = max(1.48 * float(np.median(np.abs(scores - median))), _LEAST_SPREAD)
    if len(scores) < _FEWEST_ROWS:
        return 0.0, spread
    least = median + _DEVIATIONS_IN_FILE * spread
    if are_earlier:
        least = min(median + _DEVIATIONS * spread, float(np.quantile(scores, 1 - _SHARE_TAKEN)))
    middle = least
    for _ in range(8):
        low, high = scores[scores <= middle], scores[scores > middle]
        if len(high) < 2:
            return least, spread
        middle = float(low.mean() + high.mean()) / 2
    return min(least, middle) if high.mean() - low.mean() > _APART * low.std() else least, spread


def _margins(detector: State, points: Array) -> Array:
    """In standard deviations, how far each text is above both the threshold and its score for every other class."""
    bar = np.maximum(detector["least"], (points @ detector["rivals"].T).max(axis=1))
    return np.asarray((points @ detector["direction"] - bar) / detector["spread"])


def _chances(detector: State, points: Array) -> Array:
    correction = _kernel(points, detector["examples"]) @ detector["weights"]
    return np.asarray((1 + np.tanh(_SLOPE * _margins(detector, points) / 2)) / 2 + correction)


def _kernel(points: Array, others: Array) -> Array:
    return np.asarray((points @ others.T) ** 3)
