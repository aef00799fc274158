"""The `kmeans` clusterer."""

import warnings
from dataclasses import dataclass

import numpy as np

import zsc
from zsc_plugins.simptc.clustering import Clustering
from zsc_plugins.standard.clustered_labels import log_chances
from zsc_plugins.standard.gaussians import RIDGE


@dataclass(frozen=True)
class KMeans(Clustering):
    """Corrects the scorer's answers with k-means clustering, using one cluster for each label."""

    def _cluster(self, vectors: zsc.Array, groups: zsc.Array) -> zsc.State:
        from sklearn import cluster
        from sklearn.exceptions import ConvergenceWarning

        start = np.stack([vectors[groups == group].mean(axis=0) for group in np.unique(groups)])
        # The warning is for texts that share a vector. Their labels then share the probability, which says as much.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            found = cluster.KMeans(len(start), init=start, n_init=1, max_iter=self.iterations, tol=0).fit(vectors)
        return {"centroids": found.cluster_centers_, "variance": found.inertia_ / vectors.size + RIDGE}

    def _log_posteriors(self, vectors: zsc.Array, clusters: zsc.State) -> zsc.Array:
        # K-means is a mixture of equally common, equally wide, round Gaussians.
        closeness = vectors @ clusters["centroids"].T - np.square(clusters["centroids"]).sum(axis=1) / 2
        return log_chances(closeness / clusters["variance"])
