"""The base of the clusterers that start by grouping the texts under the scorer's best label for each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

import zsc

# Fewer texts than this are too few to show the shape of a cluster.
FEWEST_TEXTS = 5


@dataclass(frozen=True)
class Clustering(ABC):
    """A label gets a cluster if enough texts match it. The other labels, and their texts, keep the scorer's answer."""

    encoder: zsc.Encoder
    """The encoder whose vectors are clustered."""
    iterations: Annotated[int, Ge(1)] = 50
    """Stop after this many rounds, or sooner if no text changes class."""

    @abstractmethod
    def _cluster(self, vectors: zsc.Array, groups: zsc.Array) -> zsc.State:
        """Learn the clusters. Each vector starts in its group, and the groups are numbered from 0."""

    @abstractmethod
    def _log_posteriors(self, vectors: zsc.Array, clusters: zsc.State) -> zsc.Array:
        """The log probability that each vector belongs to each cluster, with one column for each cluster."""

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        matches = scores.logits.argmax(axis=1)
        clustered = np.bincount(matches, minlength=len(task.labels)) >= FEWEST_TEXTS
        if clustered.sum() < 2:
            zsc.notice(
                f"Clustering is skipped, because it needs two labels that each match at least {FEWEST_TEXTS} texts. "
                "The scorer's answers are used unchanged."
            )
            return {}
        if not clustered.all():
            zsc.notice(
                f"Fewer than {FEWEST_TEXTS} texts match {(~clustered).sum()} of the labels, such as "
                f"{task.ids[clustered.argmin()]!r}. That is too few to cluster, "
                "so those texts keep the scorer's answers."
            )
        rows = clustered[matches]
        vectors = self.encoder.encode(task.texts)[rows].astype(np.float64)
        return {"clustered": clustered, "clusters": self._cluster(vectors, clustered.cumsum()[matches[rows]] - 1)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        from scipy.special import log_softmax, logsumexp

        def correct(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            logits = log_softmax(scores.logits.astype(np.float64), axis=1)
            if state:
                rows = state["clustered"][logits.argmax(axis=1)]
                cells = np.ix_(rows, state["clustered"])
                posteriors = self._log_posteriors(self.encoder.encode(texts).astype(np.float64), state["clusters"])
                # The clusters share out only the probability that the scorer gave their labels.
                logits[cells] = posteriors[rows] + logsumexp(logits[:, state["clustered"]], axis=1, keepdims=True)[rows]
            return zsc.Scores(logits)

        return correct
