"""A Gaussian mixture with one shared covariance, which stays tied to the scores of the labels' names."""

import numpy as np

import zsc
from zsc_plugins.standard.calibration.evidence import Sample

_START_SHARPNESS = 8.0
_SHRINKAGE = 0.5
# Above 1, since the likelihood counts correlated directions more than once.
_SHARE_WEIGHT = 1.5
_UNSEEN_ROWS = 0.5
_EXAMPLE_WEIGHT = 3.0


def _softmax(logits: zsc.Array) -> zsc.Array:
    # The floor keeps denormal numbers, which slow a CPU down badly, out of the products that follow.
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -40))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def log_odds(mixture: zsc.State, places: zsc.Array, familiarity: zsc.Array, scores: zsc.Array) -> zsc.Array:
    """The mixture knows nothing of a text unlike all that it has seen, so there the names decide."""
    evidence = places @ mixture["weights"] + mixture["biases"]
    evidence = np.maximum(evidence - evidence.max(axis=1, keepdims=True), mixture["floors"])
    return np.asarray(familiarity[:, None] * evidence + scores)


def fit_mixture(sample: Sample, scores: zsc.Array, pull: float, rounds: int, balanced: bool) -> zsc.State:
    """EM from the scores, which are also added, times `pull`, to the log likelihood in every round."""
    is_example, places = sample.is_example, sample.points.places
    weights = np.where(is_example, _EXAMPLE_WEIGHT, 1).astype(np.float32)[:, None]
    moments = (places * weights).T @ places / weights.sum()
    shares = _softmax(_START_SHARPNESS * scores)
    for _ in range(rounds):
        shares[is_example] = sample.known[is_example]
        mixture = _discriminant(places, shares * weights, moments)
        if not balanced:
            # Examples are chosen, not drawn, so they say nothing of how common a class is.
            sizes = shares[~is_example].sum(axis=0) + _UNSEEN_ROWS
            mixture["biases"] += _SHARE_WEIGHT * np.log(sizes / sizes.mean())
        shares = _softmax(log_odds(mixture, places, sample.familiarity, pull * scores))
    return mixture


def _discriminant(places: zsc.Array, shares: zsc.Array, moments: zsc.Array) -> dict[str, zsc.Array]:
    """With one covariance, the log likelihood is linear in the place, up to a term that all classes share."""
    count, labels = shares.shape
    sizes = shares.sum(axis=0) + 1e-3
    means = shares.T @ places / sizes[:, None]
    covariance = moments - (means.T * sizes) @ means / sizes.sum()
    sphere = max(np.trace(covariance), 0.05) / len(covariance) * np.eye(len(covariance), dtype=np.float32)
    weights = np.linalg.solve((1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere, means.T)
    # Means that rest on a few texts each deserve less trust.
    trust = count / (count + 2 * labels)
    return {
        "weights": trust * weights,
        "biases": -0.5 * trust * np.einsum("kd,dk->k", means, weights),
        # The mixture hardly knows a class that had few texts or none, so it cannot rule that class out.
        "floors": -1 - np.log1p(sizes),
    }
