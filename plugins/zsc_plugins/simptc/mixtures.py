"""The `bgmm` and `gmm` clusterers, and the rule that picks their dimensions and covariance."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Le

import zsc
from zsc_plugins.simptc.clustering import Clustering
from zsc_plugins.simptc.gaussians import RIDGE, Gaussians, Moments, Sample, covariance

USUAL_VARIANCE = 0.97
# A class can learn a covariance of its own from this many texts a dimension.
TEXTS_A_DIMENSION = 30


def suits_full_covariance(texts: int, dimensions: int, classes: int) -> bool:
    # Two classes are mostly two sides of one subject, where a covariance each only learns the subject's kinds.
    return classes > 2 and texts >= TEXTS_A_DIMENSION * dimensions * classes


def most_dimensions(texts: int, classes: int) -> int:
    # With more, the mixture learns the match by heart, mistakes and all.
    return max(int(2.5 * texts**0.5), classes)


@dataclass(frozen=True)
class Mixture(Clustering):
    covariance: Literal["auto", "full", "tied"] = "auto"
    """full is one for each class, tied one for all. auto is full for over two classes, of 30 texts a dimension."""
    pca: Literal["auto"] | Annotated[float, Gt(0), Le(1)] = "auto"
    """The share of the variance to keep; 1 is no PCA. auto is 0.97, in at most 2.5 sqrt(n) dimensions for n texts."""
    unit_length: bool = False
    """Scale the vectors to unit length first."""

    @abstractmethod
    def _update(self, sample: Sample, groups: zsc.Array) -> Callable[[Moments], Gaussians]:
        """The M-step."""

    def _cluster(self, vectors: zsc.Array, groups: zsc.Array) -> zsc.State:
        vectors, classes = self._scaled(vectors), int(groups.max()) + 1
        space = {"centre": vectors.mean(axis=0), "axes": self._axes(vectors, classes)}
        points = _projected(vectors, space)
        suits_full = suits_full_covariance(len(points), points.shape[1], classes)
        sample = Sample(points, tied=not suits_full if self.covariance == "auto" else self.covariance == "tied")
        gaussians = sample.fit(groups, self._update(sample, groups), self.iterations)
        return {"space": space, "gaussians": gaussians._asdict()}

    def _log_posteriors(self, vectors: zsc.Array, clusters: zsc.State) -> zsc.Array:
        return Gaussians(**clusters["gaussians"]).log_posteriors(_projected(self._scaled(vectors), clusters["space"]))

    def _scaled(self, vectors: zsc.Array) -> zsc.Array:
        return zsc.unit_length(vectors) if self.unit_length else vectors

    def _axes(self, vectors: zsc.Array, classes: int) -> zsc.Array | None:
        if self.pca == 1:
            return None
        variances, axes = np.linalg.eigh(covariance(vectors))
        kept = np.cumsum(variances[::-1].clip(min=0))
        count = int(np.searchsorted(kept, (USUAL_VARIANCE if self.pca == "auto" else self.pca) * kept[-1])) + 1
        if self.pca == "auto":
            count = min(count, most_dimensions(len(vectors), classes))
        return np.ascontiguousarray(axes[:, ::-1][:, :count])


@dataclass(frozen=True)
class BayesianMixture(Mixture):
    """SimPTC's Bayesian Gaussian mixture, with a component a label, started from the scorer's match."""

    prior: Literal["groups", "data"] = "groups"
    """The covariance prior: the matched groups' mean covariance (the authors' code), or d times the data's (paper)."""

    def _update(self, sample: Sample, groups: zsc.Array) -> Callable[[Moments], Gaussians]:
        points, dimensions = sample.points, sample.points.shape[1]
        if self.prior == "data":
            scatter = dimensions * covariance(points)
        else:
            scatter = sum(covariance(points[groups == group]) for group in np.unique(groups)) / (groups.max() + 1)
        return partial(sample.bayesian, prior_scatter=scatter + RIDGE * np.eye(dimensions))


@dataclass(frozen=True)
class PlainMixture(Mixture):
    """A maximum-likelihood Gaussian mixture, with a component a label, started from the scorer's match."""

    def _update(self, sample: Sample, groups: zsc.Array) -> Callable[[Moments], Gaussians]:
        return sample.likeliest


def _projected(vectors: zsc.Array, space: zsc.State) -> zsc.Array:
    centred: zsc.Array = vectors - space["centre"]
    return centred if space["axes"] is None else centred @ space["axes"]
