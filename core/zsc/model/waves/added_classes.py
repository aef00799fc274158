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
from zsc.model.waves.unfamiliar import unfamiliar_groups

# A text's score must be so many standard deviations above the median of the earlier texts. Without those the file
# stands in for them, and the class's own texts widen its spread.
_DEVIATIONS, _DEVIATIONS_IN_FILE, _FEWEST_ROWS = 2.4, 2.1, 30
_LEAST_SCORE, _LEAST_SPREAD = 0.1, 0.02
# A class that has grown so much since the earlier texts is new, and may take only this share of them.
_GROWTH, _SHARE_TAKEN = 1.3, 0.02
# An unfamiliar group is the class's if the name alone gives it a mean score of so many standard deviations.
_NAMED = 1.0
_ROUNDS, _TEXTS_WEIGHT, _HALFWAY = 4, 2.0, 5
# With several labels a row, a text need not be more like the new class than like any other.
_RIVALRY = 0.7
_SLOPE, _NOISE, _SUREST = 1.25, 0.3, 0.995


def name_vector(sketch: Sketch, words: Sequence[Word]) -> Array:
    """The user's own words count as much as all the others."""
    kinds = ([word.text for word in words if word.is_own == is_own] for is_own in (True, False))
    means = [unit_length(sketch.encoder.encode(own)).mean(axis=0) for own in kinds if own]
    return unit_length(unit_length(np.array(means)).sum(axis=0))


def fit_detector(name: Array, rivals: Array, known: Array, texts: Array, earlier: Array, *, several: bool) -> State:
    """From the class's `name` and the others', by self-training on the file's `texts` and on the `earlier` ones.

    `known` has texts that are of the class, and `several` says that a text may have several labels.
    """
    has_earlier, names = len(earlier) >= _FEWEST_ROWS, np.vstack([name, rivals])
    centres = start = unit_length(names - names.mean(axis=0)).astype(np.float32)
    points, usual = np.vstack([texts, earlier]), earlier if has_earlier else texts
    median, spread = _median_and_spread(usual @ start[0])
    groups = (texts[group] for group in unfamiliar_groups(texts, earlier))
    known = np.vstack([known, *(one for one in groups if (one @ start[0]).mean() > median + _NAMED * spread)])
    weights = np.zeros((len(points), len(names)), np.float32)
    for _ in range(_ROUNDS):
        sums, counts = weights.T @ points, weights.sum(axis=0)[:, None]
        sums[0], counts[0] = sums[0] + known.sum(axis=0), counts[0] + len(known)
        centres = unit_length(start + _TEXTS_WEIGHT * unit_length(sums) * counts / (counts + _HALFWAY))
        median, spread = _median_and_spread(usual @ centres[0])
        least = median + (_DEVIATIONS if has_earlier else _DEVIATIONS_IN_FILE) * spread
        least = max(least * (len(usual) >= _FEWEST_ROWS), _LEAST_SCORE)
        detector = {"direction": centres[0], "rivals": centres[1:] * (_RIVALRY if several else 1)}
        detector |= {"least": least, "spread": spread, "reserve": 0.0}
        margins, nearest = _margins(detector, points), 1 + (points @ centres[1:].T).argmax(axis=1)
        weights = ((nearest[:, None] == np.arange(len(names))) & (margins <= 0)[:, None]).astype(np.float32)
        weights[:, 0] = np.clip(margins / 2, 0, 1)
    now, before = margins[: len(texts)], margins[len(texts) :]
    if has_earlier and (now > 0).mean() > _GROWTH * (before > 0).mean():
        detector["reserve"] = max(0.0, float(np.quantile(before, 1 - _SHARE_TAKEN)))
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


def _median_and_spread(scores: Array) -> tuple[float, float]:
    median = float(np.median(scores))
    return median, max(1.48 * float(np.median(np.abs(scores - median))), _LEAST_SPREAD)


def _margins(detector: State, points: Array) -> Array:
    """In standard deviations, how far each text is above both the threshold and its score for every other class."""
    bar = np.maximum(detector["least"], (points @ detector["rivals"].T).max(axis=1))
    return np.asarray((points @ detector["direction"] - bar) / detector["spread"] - detector["reserve"])


def _chances(detector: State, points: Array) -> Array:
    correction = _kernel(points, detector["examples"]) @ detector["weights"]
    return np.asarray((1 + np.tanh(_SLOPE * _margins(detector, points) / 2)) / 2 + correction)


def _kernel(points: Array, others: Array) -> Array:
    return np.asarray((points @ others.T) ** 3)
