"""The coarse vectors of some texts that a model has met. It keeps them in place of the texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from zsc.contract.geometry import unit_length
from zsc.contract.kinds import ENCODER, STUDENT
from zsc.contract.task import Array, State
from zsc.model.model import SKETCH, Model
from zsc.recipes.assembly import Assembly

SKETCH_ROWS = 1000


@dataclass(frozen=True)
class Sketch:
    """`rows` has a byte for each number of each vector, less its part along the first texts' `mean`."""

    encoder: Any
    mean: Array
    rows: Array

    @classmethod
    def of(cls, model: Model, assembly: Assembly) -> Self | None:
        """None for a model of an earlier release, or one without an encoder."""
        if not (state := model.states.get(SKETCH)):
            return None
        encoder = next(part for part in assembly.scoring_parts() if part.name == state["encoder"])
        return cls(encoder, state["mean"], state["rows"])

    @classmethod
    def new(cls, model: Model, assembly: Assembly, texts: Sequence[str]) -> Self | None:
        """From the encoder of the quickest tier that has one, so that comparing a file with it costs little."""
        taught = {tier["name"] for tier in model.tiers}
        stages = [*(one for one in assembly.stage(STUDENT) if one.name in taught), *assembly.first_stages()]
        encoders = general_encoders(assembly.parts_of(stages))
        return cls.of_texts(encoders[0], texts) if encoders else None

    @classmethod
    def of_texts(cls, encoder: Any, texts: Sequence[str]) -> Self:
        vectors = unit_length(encoder.encode(texts))
        # A few texts' mean is mostly those texts themselves.
        mean = (unit_length(vectors.sum(axis=0)) * (len(texts) / (len(texts) + 10)) ** 0.5).astype(np.float32)
        return cls(encoder, mean, _coarse(_without(mean, vectors)))

    @property
    def state(self) -> State:
        return {"encoder": self.encoder.name, "mean": self.mean, "rows": self.rows}

    @property
    def points(self) -> Array:
        return unit_length(self.rows.astype(np.float32))

    def place(self, texts: Sequence[str]) -> Array:
        """Cleaned texts as unit vectors that can be compared with the `points`."""
        return unit_length(_without(self.mean, unit_length(self.encoder.encode(texts)))).astype(np.float32)

    def with_more(self, points: Array) -> Self:
        return replace(self, rows=np.vstack([self.rows, _coarse(points)]))


def general_encoders(parts: Sequence[Any]) -> list[Any]:
    return [part for part in parts if part.kind == ENCODER and not part.traits.reads_one_aspect]


def _without(mean: Array, vectors: Array) -> Array:
    """Subtracting the mean itself would make all the texts that are far from it alike."""
    return np.asarray(vectors - np.outer(vectors @ mean, mean))


def _coarse(vectors: Array) -> Array:
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    return np.asarray(np.round(127 * vectors / np.maximum(largest, 1e-9)), np.int8)
