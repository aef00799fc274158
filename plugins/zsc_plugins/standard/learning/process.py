"""A Gaussian process that predicts how far the true labels are from the earlier stages' probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import zsc

# The cost of the exact process is cubic. Beyond this many examples, all are described by their likeness to the first.
MOST_SUPPORT = 1500
_MOST_FOR_TUNING = 400
_BLOCK = 4096

# Where the tuning starts, and where it stays when the examples say little.
_VIEW_WEIGHT, _PRIOR_WEIGHT, _CONSTANT_WEIGHT, _NOISE, _TRUST = 1.0, 0.3, 0.1, 0.1, 0.7
_LOG_SPREAD, _TRUST_SPREAD, _LEAST_NOISE = 0.7, 0.3, 0.02
USUAL_NOISE = _NOISE + _LEAST_NOISE
# The columns of many labels are far from independent, so they count as no more than this many.
_MOST_OUTPUTS = 3


class Rows(NamedTuple):
    """Texts as the process sees them: each encoder's centred unit vectors, and the probabilities so far."""

    views: Sequence[zsc.Array]
    prior: zsc.Array

    def take(self, which: zsc.Array | slice) -> "Rows":
        return Rows([view[which] for view in self.views], self.prior[which])

    def joined(self, more: "Rows") -> "Rows":
        views = [np.vstack(pair) for pair in zip(self.views, more.views, strict=True)]
        return Rows(views, np.vstack([self.prior, more.prior]))


class Tuning(NamedTuple):
    """The weights of the kernels, the noise in the labels, and how far the probabilities so far are to be trusted."""

    weights: list[float]
    noise: float
    trust: float


def tune(examples: Rows, truth: zsc.Array) -> Tuning:
    """Maximise the marginal likelihood, under a weak prior and with the overall scale solved for."""
    from scipy.optimize import minimize

    examples, truth = examples.take(slice(_MOST_FOR_TUNING)), centred(truth[:_MOST_FOR_TUNING])
    count, prior = len(truth), centred(examples.prior).astype(np.float64)
    kernels = np.stack([*_kernels(examples, examples), np.eye(count)]).astype(np.float64)
    start = np.array(
        [*np.log([*[_VIEW_WEIGHT] * len(examples.views), _PRIOR_WEIGHT, _CONSTANT_WEIGHT, _NOISE]), _TRUST]
    )
    spreads = np.array([*[_LOG_SPREAD] * len(kernels), _TRUST_SPREAD])
    half = min(truth.shape[1] - 1, _MOST_OUTPUTS) / 2

    def loss(point: zsc.Array) -> tuple[float, zsc.Array]:
        weights, residuals = np.exp(point[:-1]), truth - point[-1] * prior
        covariance = np.tensordot(weights, kernels, 1) + _LEAST_NOISE * np.eye(count)
        inverse = np.linalg.inv(covariance)
        solved = inverse @ residuals
        misfit = np.vdot(residuals, solved) + 1e-3
        by_weight = weights * np.tensordot(kernels, inverse - count / misfit * solved @ solved.T, 2)
        slopes = half * np.append(by_weight, -2 * count / misfit * np.vdot(prior, solved))
        offsets = (point - start) / spreads
        value = half * (count * np.log(misfit) + np.linalg.slogdet(covariance)[1]) + offsets @ offsets / 2
        return float(value), slopes + offsets / spreads

    bounds = [*((middle - 4, middle + 4) for middle in start[:-1]), (0, 1.2)]
    *logs, trust = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 20}).x
    *weights, noise = np.exp(logs).tolist()
    return Tuning(weights, noise + _LEAST_NOISE, float(trust))


def likeness(rows: Rows, support: Rows, weights: Sequence[float]) -> zsc.Array:
    """The kernel between each row and each of the support."""
    total = np.zeros((len(rows.prior), len(support.prior)), np.float32)
    for start in range(0, len(total), _BLOCK):
        block = slice(start, start + _BLOCK)
        for weight, kernel in zip(weights, _kernels(rows.take(block), support), strict=True):
            total[block] += np.float32(weight) * kernel
    return total


class Regression:
    """The process as a ridge regression, which is quick to solve again without some of the examples."""

    def __init__(self, examples: Rows, truth: zsc.Array, tuning: Tuning) -> None:
        self.support, self._noise = examples.take(slice(MOST_SUPPORT)), tuning.noise
        self.likeness = likeness(examples, self.support, tuning.weights)
        values, vectors = np.linalg.eigh(self.likeness[:MOST_SUPPORT].astype(np.float64))
        # Texts that are all but the same leave directions in which there is only rounding.
        kept = values > 1e-3
        self._whitening = vectors[:, kept] / np.sqrt(values[kept])
        self._residuals = centred(truth) - tuning.trust * centred(examples.prior)
        self._gram, self._moments = self._sums(np.arange(len(truth)))

    def coefficients(self, without: zsc.Array) -> zsc.Array:
        """What to multiply a text's likeness to the support by, as learnt from all examples but those given."""
        gram, moments = self._sums(without)
        ridge = self._gram - gram + self._noise * np.eye(len(gram))
        return np.asarray(self._whitening @ np.linalg.solve(ridge, self._moments - moments), np.float32)

    def _sums(self, rows: zsc.Array) -> tuple[zsc.Array, zsc.Array]:
        width = self._whitening.shape[1]
        gram, moments = np.zeros((width, width)), np.zeros((width, self._residuals.shape[1]))
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            features = self.likeness[block] @ self._whitening
            gram += features.T @ features
            moments += features.T @ self._residuals[block]
        return gram, moments


def centred(shares: zsc.Array) -> zsc.Array:
    return np.asarray(shares - np.float32(1 / shares.shape[1]))


def _kernels(rows: Rows, others: Rows) -> list[zsc.Array]:
    """Likeness in each view, likeness of the probabilities so far, and a constant, which learns the class shares."""
    views = [np.exp(own @ other.T - 1) for own, other in zip(rows.views, others.views, strict=True)]
    # With a single row, OpenBLAS can report an invalid value although the product is right.
    with np.errstate(invalid="ignore"):
        priors = rows.prior @ others.prior.T
    return [*views, priors, np.ones_like(priors)]
