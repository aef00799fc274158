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

Answer: TypeAlias = str | Sequence[str] | None
"""What a teacher says of one text: a label's id, a list of ids, or None if it cannot tell."""


@dataclass(frozen=True)
class Label:
    """A class. `id` is what comes back as the prediction; without `names`, they are read from it.

    `words` are typical of the class, and `texts` are made-up examples of it. Unlike real examples, they never count
    towards the class shares, the confidence or an estimate of the accuracy.
    """

    id: str
    names: tuple[str, ...] = ()
    description: str = ""
    words: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()


class Passage(NamedTuple):
    """A stretch of a longer text: `whole[start:end] == text`, letter for letter."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Example(NamedTuple):
    """A text whose label is known. `label` is a label's id."""

    text: str
    label: str


@dataclass(frozen=True)
class Task:
    """All that a part may know about the job.

    The labels are sorted by id, and each has at least one name. The texts are unlabelled, distinct, never blank and
    in a seeded random order, so any prefix is a fair sample. There is at least one. Only a learner finds the
    examples' texts among them, at the end, so that it has their scores.
    """

    labels: Sequence[Label]
    texts: Sequence[str]
    examples: Sequence[Example] = ()
    seed: int = 0
    balanced: bool = False
    about: str = ""
    """What the user says that the texts are, and what the labels mean."""
    multi_label: bool = False
    """Whether a text may have several labels. Such a text is among the examples once for each."""
    other: str | None = None
    """The label for a text that fits none of `labels`, if the user named one."""
    strays: Sequence[str] = ()
    """The examples of `other`."""
    learner_follows: bool = False
    """Whether a learner will correct this stage. If so the examples are kept for it, and this result is not final."""
    abstain: bool = False
    """Whether a text that fits none of `labels` is to stay without a label."""
    scale: Sequence[str] = ()
    """The labels' ids with the lowest first, if they are the steps of a scale."""
    question: str | None = None
    """The id of X, if the labels are X and "anything but X". It is set only if the scorer `reads_axes`."""
    model_labelled: Sequence[str] = ()
    """The texts of those examples and strays whose labels a model gave, and no person. Only a learner is told."""
    sentiment: bool = False
    """Whether a teacher should give each label with its tone, as in `food=positive`."""

    @property
    def ids(self) -> list[str]:
        """The labels' ids, in the order of the columns of `Scores`."""
        return [label.id for label in self.labels]


@dataclass(frozen=True)
class Scores:
    """How well n texts fit K labels.

    The softmax of a row of `logits` (n, K) is its confidence. `fits` (n, K, boolean) is optional: a row with no true
    entry fits no label, and its true entries are the multi-label answer. A scorer that makes its own vectors for the
    texts may hand them to the clusterer as `vectors` (n, d).
    """

    logits: Array
    fits: Array | None = None
    vectors: Array | None = None

    @property
    def probabilities(self) -> Array:
        """The softmax of each row of `logits`."""
        odds = np.exp(self.logits - self.logits.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
