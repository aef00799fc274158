"""The two steps of a Gaussian mixture, Bayesian or not. There are n points, d dimensions and K components.

scikit-learn's mixtures cannot start from given groups, and compute the tied covariance anew in every round.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

import zsc
from zsc_plugins.standard.clustered_labels import log_chances

# Added to every variance, so that no covariance is singular.
RIDGE = 1e-6
# How many points the prior on a component's mean is worth.
MEAN_PRIOR_WEIGHT = 1e-6


class Gaussians(NamedTuple):
    """Component k gives x the logit offsets[k] - |(x - means[k]) @ whiteners[k]|^2 / 2. Tied ones share a whitener."""

    means: zsc.Array
    whiteners: zsc.Array
    offsets: zsc.Array

    def log_posteriors(self, points: zsc.Array) -> zsc.Array:
        if len(self.whiteners) == 1:
            # The term that is quadratic in x is then the same for every component.
            whitened = self.means @ self.whiteners[0]
            distances = np.square(whitened).sum(axis=1) - 2 * points @ (self.whiteners[0] @ whitened.T)
        else:
            pairs = zip(self.means, self.whiteners, strict=True)
            distances = np.column_stack([np.square((points - mean) @ own).sum(axis=1) for mean, own in pairs])
        return log_chances(self.offsets - distances / 2)


class Moments(NamedTuple):
    """Each component's count (K,), mean (K, d) and scatter (K, d, d). Tied ones share their mean scatter (1, d, d)."""

    counts: zsc.Array
    means: zsc.Array
    scatters: zsc.Array


class Sample:
    """The points that a mixture is fitted to."""

    def __init__(self, points: zsc.Array, tied: bool) -> None:
        self.points, self.tied = points, tied

    @cached_property
    def _second_moment(self) -> zsc.Array:
        return np.asarray(self.points.T @ self.points)

    def moments(self, shares: zsc.Array) -> Moments:
        """`shares` (n, K) says how much of each point belongs to each component."""
        counts = shares.sum(axis=0) + 10 * np.finfo(float).eps
        means = shares.T @ self.points / counts[:, None]
        if self.tied:
            scatters = (self._second_moment - (counts * means.T) @ means)[None] / len(counts)
        else:
            spreads = (np.sqrt(own)[:, None] * (self.points - mean) for own, mean in zip(shares.T, means, strict=True))
            scatters = np.stack([spread.T @ spread for spread in spreads])
        ridges = RIDGE * self.pooled(counts)[:, None, None] * np.eye(means.shape[1])
        return Moments(counts, means, scatters + ridges)

    def pooled(self, values: zsc.Array) -> zsc.Array:
        """Turn one value for each component into one for each covariance: their mean, if it is tied."""
        return np.asarray(values.mean(keepdims=True)) if self.tied else values

    def fit(self, groups: zsc.Array, update: Callable[[Moments], Gaussians], iterations: int) -> Gaussians:
        """Start from the groups, numbered from 0, and go on until no point changes group."""
        gaussians = update(self.moments(np.eye(groups.max() + 1)[groups]))
        for _ in range(iterations):
            shares = np.exp(gaussians.log_posteriors(self.points))
            gaussians, before, groups = update(self.moments(shares)), groups, shares.argmax(axis=1)
            if np.array_equal(before, groups):
                break
        return gaussians

    def likeliest(self, moments: Moments) -> Gaussians:
        """The maximum-likelihood update."""
        counts, means, scatters = moments
        whiteners, log_determinants = _whiten(scatters / self.pooled(counts)[:, None, None])
        return Gaussians(means, whiteners, np.log(counts) - log_determinants / 2)

    def bayesian(self, moments: Moments, prior_scatter: zsc.Array) -> Gaussians:
        """The variational update. Its priors are n // K points per class, the data's mean and d degrees of freedom."""
        from scipy.special import digamma

        counts, means, scatters = moments
        (size, dimensions), centre = self.points.shape, self.points.mean(axis=0)
        mean_weights = MEAN_PRIOR_WEIGHT + counts
        shifts = np.sqrt(MEAN_PRIOR_WEIGHT * counts / mean_weights)[:, None] * (means - centre)
        outer = (shifts.T @ shifts)[None] / len(counts) if self.tied else shifts[:, :, None] * shifts[:, None, :]
        whiteners, log_determinants = _whiten(prior_scatter + scatters + outer)
        freedoms = dimensions + self.pooled(counts)
        expected_log_precisions = (
            digamma((freedoms[:, None] - np.arange(dimensions)) / 2).sum(axis=1) - log_determinants
        )
        return Gaussians(
            (MEAN_PRIOR_WEIGHT * centre + counts[:, None] * means) / mean_weights[:, None],
            np.sqrt(freedoms)[:, None, None] * whiteners,
            digamma(size // len(counts) + counts) + (expected_log_precisions - dimensions / mean_weights) / 2,
        )


def covariance(points: zsc.Array) -> zsc.Array:
    return np.atleast_2d(np.cov(points, rowvar=False))


def principal_axes(points: zsc.Array) -> tuple[zsc.Array, zsc.Array]:
    """The variances, largest first, and the axes as columns."""
    variances, axes = np.linalg.eigh(covariance(points))
    return variances[::-1].clip(min=0), axes[:, ::-1]


def _whiten(matrices: zsc.Array) -> tuple[zsc.Array, zsc.Array]:
    """For each matrix P, return a W such that W @ W.T is the inverse of P, and also ln det P."""
    factors = np.linalg.cholesky(matrices)
    whiteners = np.linalg.inv(factors.swapaxes(1, 2))
    return whiteners, 2 * np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
