"""The base of the clusterers that start by grouping the texts under the scorer's best label for each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.standard.clustered_labels import corrected, log_chances, starting_groups


@dataclass(frozen=True)
class Clustering(ABC):
    """A label gets a cluster if enough texts match it. The other labels, and their texts, keep the scorer's answer."""

    encoder: zsc.Encoder
    """The encoder whose vectors are clustered."""
    iterations: Annotated[int, Ge(1)] = 50
    """Stop after this many rounds, or sooner if no text changes class."""

    fixed_options = True

    @abstractmethod
    def _cluster(self, vectors: zsc.Array, groups: zsc.Array) -> zsc.State:
        """Learn the clusters. Each vector starts in its group, and the groups are numbered from 0."""

    @abstractmethod
    def _log_posteriors(self, vectors: zsc.Array, clusters: zsc.State) -> zsc.Array:
        """The log probability that each vector belongs to each cluster, with one column for each cluster."""

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        if not (groups := starting_groups(task, scores.logits)):
            return {}
        vectors = self.encoder.encode(task.texts)[groups.rows].astype(np.float64)
        return {"clustered": groups.clustered, "clusters": self._cluster(vectors, groups.numbers)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        def correct(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            if not state:
                return zsc.Scores(log_chances(scores.logits))
            posteriors = self._log_posteriors(self.encoder.encode(texts).astype(np.float64), state["clusters"])
            return corrected(scores.logits, state["clustered"], posteriors)

        return correct
