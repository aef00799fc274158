"""The `word-vectors` encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import zsc
from zsc_knowledge.files import content_digest
from zsc_knowledge.vector_origin import check_origin, vector_file
from zsc_knowledge.vector_table import VectorTable, open_table, tokens


@dataclass(frozen=True)
class WordVectors:
    """The mean of a text's word vectors, from ConceptNet Numberbatch or any word2vec or fastText file."""

    path: Path | None = None
    """A Numberbatch, word2vec or fastText file, text or .bin, gzipped or not. Without it, Numberbatch is downloaded."""

    url: str | None = None
    """An address to download the file from, in place of the official one for Numberbatch 19.08."""

    language: str = "en"
    """The language to take from a multilingual file. Without a path, any but en downloads that file (gigabytes)."""

    def check(self) -> None:
        check_origin("word-vectors", self.path, self.url, self.language)

    def model_info(self) -> zsc.ModelInfo:
        file = self._file()
        return zsc.ModelInfo(file.name, content_digest(file))

    def encode(self, texts: Sequence[str]) -> zsc.Array:
        table = open_table(self._file(), self.language)
        vectors = np.zeros((len(texts), table.vectors.shape[1]), dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            if rows := _known_rows(table, text):
                vector[:] = table.vectors[rows].mean(axis=0)
        return vectors

    def _file(self) -> Path:
        return vector_file("word-vectors", self.path, self.url, self.language)


def _known_rows(table: VectorTable, text: str) -> list[int]:
    # A label word such as "real estate" has a better vector of its own than the mean of its parts.
    if (whole := table.row(text)) is not None:
        return [whole]
    return [row for word in tokens(text) if (row := table.row(word)) is not None]
