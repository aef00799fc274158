"""The space in which texts are compared.

A view is the texts' vectors from one encoder. Each view is centred, reduced and scaled, and the views are then joined.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import zsc

_DIMENSIONS, _MOST_DIMENSIONS = 128, 256
_TEXTS_A_DIMENSION = 4


class Points(NamedTuple):
    """Texts in the space. `lengths` are measured before the reduction, so that an unusual text is close to no other."""

    places: zsc.Array
    lengths: zsc.Array

    @property
    def directions(self) -> zsc.Array:
        return np.asarray(self.places / self.lengths[:, None])


def fit_space(views: Sequence[zsc.Array], labels: int) -> list[zsc.State]:
    fitted: list[zsc.State] = []
    for vectors in views:
        count, width = vectors.shape
        kept = max(1, min(max(_DIMENSIONS, 2 * labels), _MOST_DIMENSIONS, count // _TEXTS_A_DIMENSION, width))
        mean = vectors.mean(axis=0)
        variances, axes = _principal_axes((vectors - mean).astype(np.float64), kept)
        spread = float(np.sqrt(max(variances.sum(), 0)))
        # Texts that are all alike have no spread to scale by, and the view is left out.
        scale = 1 / spread if spread > 1e-4 * np.linalg.norm(mean) + 1e-12 else 0.0
        fitted.append({"mean": mean, "axes": axes.astype(np.float32), "scale": scale})
    return fitted


def _principal_axes(centred: zsc.Array, kept: int) -> tuple[zsc.Array, zsc.Array]:
    """Return the largest variances and their axes, from whichever of the covariance and Gram matrices is smaller."""
    count, width = centred.shape
    if count >= width:
        squares, axes = np.linalg.eigh(centred.T @ centred)
        return squares[-kept:] / count, axes[:, -kept:]
    squares, mixes = np.linalg.eigh(centred @ centred.T)
    axes = centred.T @ mixes[:, -kept:]
    return squares[-kept:] / count, zsc.unit_length(axes.T).T


def place(views: Sequence[zsc.Array], space: Sequence[zsc.State]) -> Points:
    scaled = [(vectors - own["mean"]) * own["scale"] for vectors, own in zip(views, space, strict=True)]
    places = np.hstack([vectors @ own["axes"] for vectors, own in zip(scaled, space, strict=True)])
    squares = sum(np.einsum("ij,ij->i", vectors, vectors) for vectors in scaled)
    return Points(places, np.sqrt(squares) + 1e-6)
