"""Correcting only the labels that enough texts match. The other labels, and their texts, keep the scorer's answer."""

from typing import NamedTuple

import numpy as np

import zsc

# Fewer texts than this are too few to show the shape of a cluster.
FEWEST_TEXTS = 5


class Groups(NamedTuple):
    """Which labels get a cluster, which texts match one of those, and which cluster each of these texts starts in."""

    clustered: zsc.Array
    rows: zsc.Array
    numbers: zsc.Array


def starting_groups(task: zsc.Task, logits: zsc.Array) -> Groups | None:
    """None if there is nothing to cluster."""
    matches = logits.argmax(axis=1)
    clustered = np.bincount(matches, minlength=len(task.labels)) >= FEWEST_TEXTS
    if clustered.sum() < 2:
        zsc.notice(
            f"Clustering is skipped, because it needs two labels that each match at least {FEWEST_TEXTS} texts. "
            "The scorer's answers are used unchanged."
        )
        return None
    if not clustered.all():
        zsc.notice(
            f"Fewer than {FEWEST_TEXTS} texts match {(~clustered).sum()} of the labels, such as "
            f"{task.ids[clustered.argmin()]!r}. That is too few to cluster, so those texts keep the scorer's answers."
        )
    rows = clustered[matches]
    return Groups(clustered, rows, clustered.cumsum()[matches[rows]] - 1)


def log_chances(logits: zsc.Array) -> zsc.Array:
    behind = logits.astype(np.float64) - logits.max(axis=1, keepdims=True)
    return np.asarray(behind - np.logaddexp.reduce(behind, axis=1, keepdims=True))


def corrected(logits: zsc.Array, clustered: zsc.Array, log_posteriors: zsc.Array) -> zsc.Scores:
    """The clusters share out only the probability that the scorer gave their labels."""
    logits = log_chances(logits)
    rows = clustered[logits.argmax(axis=1)]
    total = np.logaddexp.reduce(logits[:, clustered], axis=1, keepdims=True)
    logits[np.ix_(rows, clustered)] = (log_posteriors + total)[rows]
    return zsc.Scores(logits)
