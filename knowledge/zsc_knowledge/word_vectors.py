"""The `word-vectors` encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import zsc
from zsc_knowledge.files import content_digest
from zsc_knowledge.vector_origin import VectorOrigin
from zsc_knowledge.vector_table import VectorTable, open_table, tokens


@dataclass(frozen=True)
class WordVectors(VectorOrigin):
    """Averages the vectors of a text's words, taken from ConceptNet Numberbatch or a word2vec or fastText file."""

    _part = "word-vectors"
    fixed_options = True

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


def _known_rows(table: VectorTable, text: str) -> list[int]:
    # A label word such as "real estate" has a better vector of its own than the mean of its parts.
    if (whole := table.row(text)) is not None:
        return [whole]
    return [row for word in tokens(text) if (row := table.row(word)) is not None]
