"""The `ulr` clusterer: unsupervised label refinement (Chu et al., 2021), in its cosine form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.standard.anchors import SCALE
from zsc_plugins.standard.clustered_labels import log_chances


@dataclass(frozen=True)
class LabelRefinement:
    """Clusters the texts by k-means, keeping each cluster's centre halfway between its texts and its label's words."""

    encoder: zsc.Encoder
    """The encoder that turns both the texts and the labels' words into vectors."""
    iterations: Annotated[int, Ge(1)] = 100
    """Stop after this many rounds, or sooner if no text changes class."""

    state_version: ClassVar[int] = 2
    fixed_options = True

    def upgrade(self, state: zsc.State, version: int) -> zsc.State:
        return {**state, "scale": 20.0}

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        vectors = self._unit_vectors(task.texts)
        spoken = self._unit_vectors([word.text for label in task.ids for word in words[label]])
        ends = np.cumsum([len(words[label]) for label in task.ids])
        names = zsc.unit_length(np.stack([own.mean(axis=0) for own in np.split(spoken, ends[:-1])]))

        groups, centre = scores.logits.argmax(axis=1), vectors.mean(axis=0)
        best, best_fit = names, -np.inf
        for _ in range(self.iterations):
            members = (vectors[groups == group] for group in range(len(names)))
            centroids = zsc.unit_length(names + np.stack([own.mean(axis=0) if len(own) else centre for own in members]))
            cosines = vectors @ centroids.T
            if (fit := cosines.max(axis=1).mean()) > best_fit:
                best, best_fit = centroids, fit
            before, groups = groups, cosines.argmax(axis=1)
            if np.array_equal(before, groups):
                break
        return {"centroids": best, "scale": SCALE}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        return lambda texts, _: zsc.Scores(
            log_chances(state["scale"] * self._unit_vectors(texts) @ state["centroids"].T)
        )

    def _unit_vectors(self, texts: Sequence[str]) -> zsc.Array:
        return zsc.unit_length(self.encoder.encode(texts))
