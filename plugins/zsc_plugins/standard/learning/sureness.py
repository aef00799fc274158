"""Fitting the confidence, and the score at which a further label counts, to examples that were left out."""

import numpy as np

import zsc

# With few examples, each value stays near the usual one.
USUAL_SHARPNESS, _LOG_SPREAD = 3.3, 0.4
_SHARPNESSES = np.geomspace(0.5, 30, 80)
USUAL_THRESHOLD = 0.35
_THRESHOLDS = np.linspace(0.15, 0.7, 23)
_MOST_ROWS = 5000


def fit_sharpness(scores: zsc.Array, truth: zsc.Array) -> float:
    """The factor at which the softmax of the scores best says how often the best label is a true one."""
    scores, truth = scores[:_MOST_ROWS], truth[:_MOST_ROWS]
    is_right = truth[np.arange(len(truth)), scores.argmax(axis=1)] > 0

    def loss(sharpness: float) -> float:
        chances = np.clip(zsc.Scores(sharpness * scores).probabilities.max(axis=1), 0.01, 0.995)
        surprise = -np.log(np.where(is_right, chances, 1 - chances)).sum()
        return float(surprise + (np.log(sharpness / USUAL_SHARPNESS) / _LOG_SPREAD) ** 2 / 2)

    return float(min(_SHARPNESSES, key=loss))


def fit_threshold(shares: zsc.Array, scores: zsc.Array, truth: zsc.Array) -> float:
    """The threshold that gives the best micro-F1."""

    def gain(threshold: float) -> float:
        given = chosen_labels(shares, scores, threshold)
        f1 = 2 * (given * truth).sum() / (given.sum() + truth.sum())
        return float(f1 - 20 / len(truth) * (threshold - USUAL_THRESHOLD) ** 2)

    return float(max(_THRESHOLDS, key=gain))


def chosen_labels(shares: zsc.Array, scores: zsc.Array, threshold: float) -> zsc.Array:
    """The best label by `scores`, and any other whose predicted share reaches the threshold."""
    chosen = shares >= threshold
    chosen[np.arange(len(chosen)), scores.argmax(axis=1)] = True
    return chosen
