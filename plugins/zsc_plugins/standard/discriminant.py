"""Telling classes apart as Gaussians with one shared covariance."""

import numpy as np

import zsc

_SHRINKAGE = 0.5


def soft_shares(logits: zsc.Array) -> zsc.Array:
    # The floor keeps denormal numbers, which slow a CPU down badly, out of the products that follow.
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -40))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def leads(logits: zsc.Array) -> zsc.Array:
    """How far each row's best class is ahead of its next."""
    second, first = np.partition(logits, -2, axis=1)[:, -2:].T
    return np.asarray(first - second)


def fit_discriminant(places: zsc.Array, shares: zsc.Array, moments: zsc.Array) -> dict[str, zsc.Array]:
    """With one covariance, the log likelihood is linear in the place, up to a term that all classes share.

    `shares` says how much each text counts for each class, and `moments` is the places' second moment.
    """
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


def log_likelihood(discriminant: zsc.State, places: zsc.Array) -> zsc.Array:
    """How far each class falls behind the likeliest one, for each place."""
    evidence = places @ discriminant["weights"] + discriminant["biases"]
    return np.asarray(np.maximum(evidence - evidence.max(axis=1, keepdims=True), discriminant["floors"]))
