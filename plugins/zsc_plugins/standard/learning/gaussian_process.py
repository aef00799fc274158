"""A Gaussian process that predicts how far the true labels are from the earlier stages' probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import zsc

# The cost of the exact process is cubic. Beyond this many examples, all are described by their likeness to the first.
MOST_SUPPORT = 1500
_BLOCK = 4096
_VIEW_WEIGHT, _PRIOR_WEIGHT, _CONSTANT_WEIGHT = 1.0, 0.3, 0.1
NOISE, _TRUST = 0.12, 0.7


class Inputs(NamedTuple):
    """Texts as the process sees them: each encoder's centred unit vectors, and the probabilities so far."""

    views: Sequence[zsc.Array]
    prior: zsc.Array

    def take(self, which: zsc.Array | slice) -> "Inputs":
        return Inputs([view[which] for view in self.views], self.prior[which])

    def joined(self, more: "Inputs") -> "Inputs":
        views = [np.vstack(pair) for pair in zip(self.views, more.views, strict=True)]
        return Inputs(views, np.vstack([self.prior, more.prior]))


class Hyperparameters(NamedTuple):
    """The weights of the kernel's terms, the noise in the labels, and the trust in the probabilities so far."""

    weights: list[float]
    noise: float
    trust: float


def hyperparameters(views: int) -> Hyperparameters:
    """They are fixed, since fitting them to the examples gains nothing: see benchmarks/ablations.md."""
    return Hyperparameters([*[_VIEW_WEIGHT] * views, _PRIOR_WEIGHT, _CONSTANT_WEIGHT], NOISE, _TRUST)


def kernel(rows: Inputs, support: Inputs, weights: Sequence[float]) -> zsc.Array:
    """How alike each row is to each of the support."""
    total = np.zeros((len(rows.prior), len(support.prior)), np.float32)
    for start in range(0, len(total), _BLOCK):
        block = slice(start, start + _BLOCK)
        for weight, term in zip(weights, _terms(rows.take(block), support), strict=True):
            total[block] += np.float32(weight) * term
    return total


class Regression:
    """The process as a ridge regression, which is quick to solve again without some of the examples."""

    def __init__(self, examples: Inputs, truth: zsc.Array, hyper: Hyperparameters) -> None:
        self.support, self._noise = examples.take(slice(MOST_SUPPORT)), hyper.noise
        self.kernel = kernel(examples, self.support, hyper.weights)
        values, vectors = np.linalg.eigh(self.kernel[:MOST_SUPPORT].astype(np.float64))
        # Texts that are all but the same leave directions in which there is only rounding.
        kept = values > 1e-3
        self._whitening = vectors[:, kept] / np.sqrt(values[kept])
        self._residuals = centred(truth) - hyper.trust * centred(examples.prior)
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
            features = self.kernel[block] @ self._whitening
            gram += features.T @ features
            moments += features.T @ self._residuals[block]
        return gram, moments


def centred(shares: zsc.Array) -> zsc.Array:
    return np.asarray(shares - np.float32(1 / shares.shape[1]))


def _terms(rows: Inputs, others: Inputs) -> list[zsc.Array]:
    """Likeness in each view, likeness of the probabilities so far, and a constant, which learns the class shares."""
    views = [np.exp(own @ other.T - 1) for own, other in zip(rows.views, others.views, strict=True)]
    # With a single row, OpenBLAS can report an invalid value although the product is right.
    with np.errstate(invalid="ignore"):
        priors = rows.prior @ others.prior.T
    return [*views, priors, np.ones_like(priors)]
