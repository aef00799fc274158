"""The values that pass between the stages of a pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


class Word(NamedTuple):
    """A label word, written with spaces. A higher score is a closer tie; `source` says where it came from."""

    text: str
    score: float
    source: str

    @property
    def is_own(self) -> bool:
        """Whether the user wrote it, as a label's name, description or word. Refiners keep such words."""
        return self.source in ("name", "description", "label")


Verbalizer: TypeAlias = Mapping[str, Sequence[Word]]
"""Each label's id, to its words, best first."""

State: TypeAlias = Mapping[str, Any]
"""What a part learnt: names, to arrays, JSON values or further states."""


@dataclass(frozen=True)
class Label:
    """A class. `id` is what comes back as the prediction; without `names`, they are read from it."""

    id: str
    names: tuple[str, ...] = ()
    description: str = ""
    words: tuple[str, ...] = ()


class Example(NamedTuple):
    """A text whose label is known. `label` is a label's id."""

    text: str
    label: str


@dataclass(frozen=True)
class Task:
    """All that a part may know about the job.

    The labels are sorted by id, and each has at least one name. The texts are unlabelled, distinct, never blank and
    in a seeded random order, so any prefix is a fair sample. There is at least one.
    """

    labels: Sequence[Label]
    texts: Sequence[str]
    examples: Sequence[Example] = ()
    seed: int = 0
    balanced: bool = False

    @property
    def ids(self) -> list[str]:
        """The labels' ids, in the order of the columns of `Scores`."""
        return [label.id for label in self.labels]


@dataclass(frozen=True)
class Scores:
    """How well n texts fit K labels.

    The softmax of a row of `logits` (n, K) is its confidence. `fits` (n, K, boolean) is optional: a row with no true
    entry fits no label, and its true entries are the multi-label answer.
    """

    logits: Array
    fits: Array | None = None

    @property
    def probabilities(self) -> Array:
        """The softmax of each row of `logits`."""
        odds = np.exp(self.logits - self.logits.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
