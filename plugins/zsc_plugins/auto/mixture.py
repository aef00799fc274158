"""A Gaussian mixture with one shared covariance, which stays tied to the scores of the labels' names."""

import numpy as np

import zsc
from zsc_plugins.standard.calibration.evidence import Sample
from zsc_plugins.standard.discriminant import fit_discriminant, log_likelihood, soft_shares

_START_SHARPNESS = 4.0
# Above 1, since the likelihood counts correlated directions more than once.
_SHARE_WEIGHT = 1.5
_UNSEEN_ROWS = 0.5
_EXAMPLE_WEIGHT = 3.0


def log_odds(mixture: zsc.State, places: zsc.Array, familiarity: zsc.Array, scores: zsc.Array) -> zsc.Array:
    """The mixture knows nothing of a text unlike all that it has seen, so there the names decide."""
    return np.asarray(familiarity[:, None] * log_likelihood(mixture, places) + scores)


def fit_mixture(sample: Sample, scores: zsc.Array, pull: float, rounds: int, balanced: bool) -> zsc.State:
    """EM from the scores, which are also added, times `pull`, to the log likelihood in every round."""
    is_example, places = sample.is_example, sample.points.places
    weights = np.where(is_example, _EXAMPLE_WEIGHT, 1).astype(np.float32)[:, None]
    moments = (places * weights).T @ places / weights.sum()
    shares = soft_shares(_START_SHARPNESS * scores)
    for _ in range(rounds):
        shares[is_example] = sample.known[is_example]
        mixture = fit_discriminant(places, shares * weights, moments)
        if not balanced:
            # Examples are chosen, not drawn, so they say nothing of how common a class is.
            sizes = shares[~is_example].sum(axis=0) + _UNSEEN_ROWS
            mixture["biases"] += _SHARE_WEIGHT * np.log(sizes / sizes.mean())
        shares = soft_shares(log_odds(mixture, places, sample.familiarity, pull * scores))
    return mixture
