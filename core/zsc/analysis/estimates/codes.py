"""The codes whose shares are estimated: the labels, their parents, and each of those with a tone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from zsc.analysis.metrics import NO_LABEL
from zsc.contract.sentiment import paired, topic_and_tone
from zsc.contract.task import Array
from zsc.model.labels.hierarchy import ancestors_of


class Family(NamedTuple):
    """A code, or None for all rows, and the codes under it. If `exclusive`, each of its rows has just one of those."""

    whole: int | None
    parts: list[int]
    exclusive: bool


class Codes:
    """`marks` has a row for each distinct answer, with a 1 in the column of each of the `names` that it counts for."""

    def __init__(self, answers: Sequence[frozenset[str]], *, parents: bool) -> None:
        counted = {label: counted_for(label, parents) for label in {NO_LABEL}.union(*answers)}
        rows = [{code for label in answer or [NO_LABEL] for code in counted[label]} for answer in answers]
        self.names = sorted(set().union(*rows))
        self.column = {name: at for at, name in enumerate(self.names)}
        columns = [self.column[code] for row in rows for code in row]
        self.marks = csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])))
        self.marks.sort_indices()
        # The codes under each topic, and under None those at the top.
        self.children: dict[str | None, list[str]] = {}
        self.tones: dict[str, list[str]] = {}
        for name in self.names:
            topic, tone = topic_and_tone(name)
            if tone:
                self.tones.setdefault(topic, []).append(name)
            else:
                self.children.setdefault((None, *ancestors_of(name))[-1] if parents else None, []).append(name)

    def columns(self, names: Iterable[str]) -> list[int]:
        return [self.column[name] for name in names]

    def true_marks(self, truth: Array, given: Array, totals: Array) -> Array:
        """The marks of these answers. A topic that was checked without a tone takes zsc's, or zsc's mix of tones."""
        marks: Array = self.marks[truth].toarray()
        for topic, pairs in self.tones.items():
            columns = self.columns(pairs)
            bare = np.flatnonzero(marks[:, self.column[topic]] > marks[:, columns].sum(axis=1))
            own, mix = self.marks[given[bare]][:, columns].toarray(), totals[columns] + 1e-9
            marks[bare[:, None], columns] = np.where(own.any(axis=1, keepdims=True), own, mix / mix.sum())
        return marks

    def families(self, *marks: Array | csr_array) -> list[Family]:
        """From the top down, and as these rows' marks show them."""
        found = []
        for name, names in [*sorted(self.children.items(), key=lambda one: len(one[0] or "")), *self.tones.items()]:
            whole, parts = None if name is None else self.column[name], self.columns(names)
            signs = np.bincount(parts, minlength=len(self.names)) - (np.arange(len(self.names)) == whole)
            found.append(Family(whole, parts, all(np.allclose(own @ signs, whole is None) for own in marks)))
        return found

    def in_order(self, shares: Array) -> list[str]:
        """The largest first, each followed by its tones and then by its children. The rows with no label come last."""
        ranks = {name: (name == NO_LABEL, -round(shares[at], 12)) for name, at in self.column.items()}

        def under(parent: str | None) -> list[str]:
            names = sorted(self.children.get(parent, []), key=ranks.__getitem__)
            return [code for name in names for code in (name, *self.tones.get(name, []), *under(name))]

        return under(None)


def counted_for(label: str, parents: bool) -> set[str]:
    topic, tone = topic_and_tone(label)
    topics = (*ancestors_of(topic), topic) if parents else (topic,)
    return {code for one in topics for code in (one, paired(one, tone))}
