"""A saved model's first few examples change only the labels that its learner is surest of.

Left free, a learner also sorts the unlabelled texts afresh. That can move a third of the rows on the strength of 20
answers, which a reader would take for a change between the waves.
"""

import numpy as np

from zsc.contract.task import Array, Scores
from zsc.model.decisions import Rules

SHARE_AN_EXAMPLE = 1 / 600
"""Each example may change the labels of this share of the other texts."""


def support(rules: Rules, before: Scores, after: Scores) -> Array:
    """For each text, the learner's mean probability that a change to its labels is right, or 1 if there is none."""
    old, new = (rules.given(one.probabilities, _fits(one)) for one in (before, after))
    changes = (old != new).sum(axis=1)
    right = ((new & ~old) * after.probabilities + (old & ~new) * (1 - after.probabilities)).sum(axis=1)
    return np.where(changes > 0, np.minimum(right / np.maximum(changes, 1), 1 - 1e-9), 1)


def held_back(rules: Rules, least: float, before: Scores, after: Scores) -> Scores:
    """A text keeps its scores from `before` the learner unless its change has more than the `least` support."""
    stays = (support(rules, before, after) <= least)[:, None]
    return Scores(np.where(stays, before.logits, after.logits), np.where(stays, _fits(before), _fits(after)))


def _fits(scores: Scores) -> Array:
    best = np.arange(scores.logits.shape[1]) == scores.logits.argmax(axis=1)[:, None]
    return best if scores.fits is None else scores.fits
