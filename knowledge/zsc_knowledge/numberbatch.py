"""The `numberbatch` source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import zsc
from zsc_knowledge.similarity import nearest_rows
from zsc_knowledge.vector_origin import check_origin, vector_file
from zsc_knowledge.vector_table import open_table


@dataclass(frozen=True)
class Numberbatch:
    """A term's nearest neighbours in ConceptNet Numberbatch, or in any word2vec or fastText file."""

    path: Path | None = None
    """A Numberbatch, word2vec or fastText file, text or .bin, gzipped or not. Without it, Numberbatch is downloaded."""

    url: str | None = None
    """An address to download the file from, in place of the official one for Numberbatch 19.08."""

    language: str = "en"
    """The language to take from a multilingual file. Without a path, any but en downloads that file (gigabytes)."""

    def check(self) -> None:
        check_origin("numberbatch", self.path, self.url, self.language)

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        table = open_table(vector_file("numberbatch", self.path, self.url, self.language), self.language)
        own_rows = {term: row for term in terms if (row := table.row(term)) is not None and table.vectors[row].any()}
        # One spare, since the term itself is dropped.
        nearest = nearest_rows(table.vectors[list(own_rows.values())], table.vectors, limit + 1)

        found = {}
        for (term, own_row), rows in zip(own_rows.items(), nearest, strict=True):
            others = [(table.terms[row], cosine) for row, cosine in rows if row != own_row][:limit]
            found[term] = [zsc.Word(other.replace("_", " "), cosine, "numberbatch") for other, cosine in others]
        return found
