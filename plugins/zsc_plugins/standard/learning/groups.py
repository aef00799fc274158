"""Letting the unlabelled texts sharpen what the examples teach."""

import numpy as np

import zsc
from zsc_plugins.standard.discriminant import fit_discriminant, log_likelihood, soft_shares

_ROUNDS = 4
_SHARPNESS = 8.0
_EXAMPLE_WEIGHT = 3.0
_SHARE_WEIGHT = 2.0
_UNSEEN_ROWS = 0.5


def fit_groups(
    places: zsc.Array, scores: zsc.Array, example_places: zsc.Array, truth: zsc.Array, balanced: bool
) -> zsc.State:
    """A Gaussian for each class, by EM from the process's `scores` for the unlabelled texts at `places`."""
    every_place = np.vstack([places, example_places])
    of_examples = _EXAMPLE_WEIGHT * truth / truth.sum(axis=1, keepdims=True)
    moments = places.T @ places + _EXAMPLE_WEIGHT * example_places.T @ example_places
    moments /= len(places) + _EXAMPLE_WEIGHT * len(truth)
    shares = soft_shares(_SHARPNESS * scores)
    for _ in range(_ROUNDS):
        groups = fit_discriminant(every_place, np.vstack([shares, of_examples]), moments)
        if not balanced:
            groups["biases"] += _SHARE_WEIGHT * np.log(shares.sum(axis=0) + of_examples.sum(axis=0) + _UNSEEN_ROWS)
        shares = soft_shares(log_likelihood(groups, places) + _SHARPNESS * scores)
    return groups
