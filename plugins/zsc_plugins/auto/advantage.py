"""Telling a label that scores high on every text from one whose class is simply common."""

import numpy as np

import zsc
from zsc_plugins.standard.calibration.evidence import Sample, relative, unevenness

# Belonging to a class raises a text's score for it by more where there are many classes.
_RISE_WITH_LABELS = 0.45
_TEXTS_TO_TRUST = 50
# The most that a label gains for each unit of its log share.
_HEAD_START = 0.5


def advantage(sample: Sample, answers: zsc.Array, first_guess: zsc.Array, least_rise: float) -> zsc.Array:
    """Each label's mean score, less the part that its own texts account for. A small file stays near `first_guess`."""
    texts = ~sample.is_example
    scores, labels = relative(sample.scores[texts]), sample.scores.shape[1]
    means, shares = scores.mean(axis=0), np.bincount(answers[texts], minlength=labels) / len(scores)
    # The least-squares slope of the scores on membership, with one slope for all labels.
    rise = (scores - means)[np.arange(len(scores)), answers[texts]].mean() / (1 - shares @ shares + 1e-6)
    rise = max(rise, least_rise + _RISE_WITH_LABELS * np.log(labels / 2))
    trust = len(scores) / (len(scores) + _TEXTS_TO_TRUST)
    return np.asarray(trust * (means - rise * (shares - 1 / labels)) + (1 - trust) * first_guess, np.float32)


def head_start(sample: Sample, answers: zsc.Array) -> zsc.Array:
    """A bonus for common labels, without which a long list's rare ones take rows from them. Even classes get none."""
    answers, labels = answers[~sample.is_example], sample.scores.shape[1]
    sizes, odds = np.bincount(answers, minlength=labels) + 0.5, unevenness(answers, labels)
    weight = _HEAD_START * odds / (1 + odds) * len(answers) / (len(answers) + _TEXTS_TO_TRUST)
    logs = np.log(sizes)
    return np.asarray(weight * (logs - logs.mean()), np.float32)
