"""The `alignment` clusterer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.standard.clustered_labels import corrected, log_chances, starting_groups
from zsc_plugins.standard.gaussians import Gaussians, Moments, Sample, principal_axes


@dataclass(frozen=True)
class Alignment:
    """Corrects the scorer's answers as X-Class does, with one Gaussian of a shared shape for each label."""

    encoder: zsc.Encoder
    """The encoder whose vectors are clustered, unless the scorer hands on its own, as class-oriented does."""
    dimensions: Annotated[int, Ge(1)] = 64
    """How many dimensions PCA keeps."""
    iterations: Annotated[int, Ge(1)] = 100
    """Stop after this many rounds, or sooner if no text changes class."""
    equal_shares: bool = True
    """Take the classes for equally common, which keeps one from swallowing another. Otherwise shares are learnt."""

    fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        # The paper compares texts and classes after PCA, which takes their mean away.
        bias = scores.logits.mean(axis=0)
        if not (groups := starting_groups(task, scores.logits - bias)):
            return {}
        vectors = self._vectors(task.texts, scores)[groups.rows]
        centre, axes = vectors.mean(axis=0), principal_axes(vectors)[1][:, : self.dimensions]
        sample = Sample((vectors - centre) @ axes, tied=True)

        def update(moments: Moments) -> Gaussians:
            gaussians = sample.likeliest(moments)
            return gaussians._replace(offsets=0 * gaussians.offsets) if self.equal_shares else gaussians

        gaussians = sample.fit(groups.numbers, update, self.iterations)._asdict()
        return {"bias": bias, "clustered": groups.clustered, "centre": centre, "axes": axes, "gaussians": gaussians}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        def correct(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            if not state:
                return zsc.Scores(log_chances(scores.logits))
            points = (self._vectors(texts, scores) - state["centre"]) @ state["axes"]
            posteriors = Gaussians(**state["gaussians"]).log_posteriors(points)
            return corrected(scores.logits - state["bias"], state["clustered"], posteriors)

        return correct

    def _vectors(self, texts: Sequence[str], scores: zsc.Scores) -> zsc.Array:
        return (self.encoder.encode(texts) if scores.vectors is None else scores.vectors).astype(np.float64)
