"""The `numberbatch` source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import zsc
from zsc_knowledge.similarity import nearest_rows
from zsc_knowledge.vector_origin import VectorOrigin
from zsc_knowledge.vector_table import open_table


@dataclass(frozen=True)
class Numberbatch(VectorOrigin):
    """Finds the words closest in meaning to a term in ConceptNet Numberbatch, or in a word2vec or fastText file."""

    _part = "numberbatch"
    general_source = "numberbatch"

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        table = open_table(self._file(), self.language)
        own_rows = {term: row for term in terms if (row := table.row(term)) is not None and table.vectors[row].any()}
        # One spare, since the term itself is dropped.
        nearest = nearest_rows(table.vectors[list(own_rows.values())], table.vectors, limit + 1)

        found = {}
        for (term, own_row), rows in zip(own_rows.items(), nearest, strict=True):
            others = [(table.terms[row], cosine) for row, cosine in rows if row != own_row][:limit]
            found[term] = [zsc.Word(other.replace("_", " "), cosine, "numberbatch") for other, cosine in others]
        return found
