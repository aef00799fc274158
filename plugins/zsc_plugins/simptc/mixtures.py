"""The `bgmm` and `gmm` clusterers, and the rule that picks their dimensions and covariance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Le

import zsc
from zsc_plugins.simptc.clustering import Clustering
from zsc_plugins.standard.gaussians import RIDGE, Gaussians, Moments, Sample, covariance, principal_axes

USUAL_VARIANCE = 0.97
# A class needs this many texts for each dimension to learn a covariance of its own.
TEXTS_A_DIMENSION = 30


@dataclass(frozen=True)
class PlainMixture(Clustering):
    """Corrects the scorer's answers with a maximum-likelihood Gaussian mixture, using one cluster for each label."""

    covariance: Literal["auto", "full", "tied"] = "auto"
    """With full, each class learns the shape of its own cluster. With tied, all classes share one shape. auto chooses
    full if there are more than two classes and they average at least 30 texts for each dimension."""
    pca: Literal["auto"] | Annotated[float, Gt(0), Le(1)] = "auto"
    """The share of the variance to keep when PCA shortens the vectors. 1 turns PCA off. auto keeps 0.97, but uses at
    most 2.5 sqrt(n) dimensions for n texts, or one for each class if that is more."""
    unit_length: bool = False
    """Scale every vector to a length of 1 before clustering."""

    def _update(self, sample: Sample, groups: zsc.Array) -> Callable[[Moments], Gaussians]:
        """The function that updates the Gaussians in each round (the M-step)."""
        return sample.likeliest

    def _cluster(self, vectors: zsc.Array, groups: zsc.Array) -> zsc.State:
        vectors, classes = self._scaled(vectors), int(groups.max()) + 1
        space = {"centre": vectors.mean(axis=0), "axes": self._axes(vectors, classes)}
        points = _projected(vectors, space)
        # Two classes are usually two sides of one subject. Separate covariances would learn its subtopics instead.
        suits_full = classes > 2 and len(points) >= TEXTS_A_DIMENSION * points.shape[1] * classes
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
        variances, axes = principal_axes(vectors)
        kept = np.cumsum(variances)
        count = int(np.searchsorted(kept, (USUAL_VARIANCE if self.pca == "auto" else self.pca) * kept[-1])) + 1
        if self.pca == "auto":
            # With more dimensions, the mixture learns the match by heart, mistakes and all.
            count = min(count, max(int(2.5 * len(vectors) ** 0.5), classes))
        return np.ascontiguousarray(axes[:, :count])


@dataclass(frozen=True)
class BayesianMixture(PlainMixture):
    """Corrects the scorer's answers with SimPTC's Bayesian Gaussian mixture, using one cluster for each label."""

    prior: Literal["groups", "data"] = "groups"
    """The prior on the covariance. groups uses the mean covariance of the scorer's groups, as the authors' code does.
    data uses the covariance of all the texts times the number of dimensions, as the paper does."""

    def _update(self, sample: Sample, groups: zsc.Array) -> Callable[[Moments], Gaussians]:
        points, dimensions = sample.points, sample.points.shape[1]
        if self.prior == "data":
            scatter = dimensions * covariance(points)
        else:
            scatter = sum(covariance(points[groups == group]) for group in np.unique(groups)) / (groups.max() + 1)
        return partial(sample.bayesian, prior_scatter=scatter + RIDGE * np.eye(dimensions))


def _projected(vectors: zsc.Array, space: zsc.State) -> zsc.Array:
    centred: zsc.Array = vectors - space["centre"]
    return centred if space["axes"] is None else centred @ space["axes"]
