"""The `vocabulary` source, which needs nothing but a sentence encoder."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

import zsc
from zsc_knowledge.similarity import nearest_rows
from zsc_knowledge.terms import plain


@runtime_checkable
class EncoderWithVocabulary(zsc.Encoder, Protocol):
    """An encoder that can list the words it knows."""

    def whole_words(self) -> list[str]:
        """The alphabetic words that are one token each."""

    def model_info(self) -> zsc.ModelInfo:
        """The model behind the encoder."""


@dataclass(frozen=True)
class Vocabulary:
    """Finds the words closest in meaning to a term, among the whole words that an encoder's own model knows."""

    encoder: EncoderWithVocabulary = zsc.part("sentence-small")
    """The encoder whose words are searched. zsc encodes them on first use and keeps the result in its cache."""

    general_source = "vocabulary"

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        terms = [term for term in dict.fromkeys(terms) if plain(term)]
        if not terms:
            return {}
        words = self._words()
        # One spare, since the term itself is dropped.
        nearest = nearest_rows(self.encoder.encode(terms), self._vectors(words), limit + 1)
        return {
            term: [zsc.Word(words[row], cosine, "vocabulary") for row, cosine in rows if words[row] != own][:limit]
            for term, own, rows in zip(terms, map(plain, terms), nearest, strict=True)
        }

    def _words(self) -> list[str]:
        words = sorted({word.lower() for word in self.encoder.whole_words()})
        if not words:
            raise zsc.ZscError(
                f"The vocabulary of {self.encoder.model_info().name} has no whole words. "
                "Set vocabulary.encoder to another encoder, or choose another knowledge source."
            )
        return words

    def _vectors(self, words: list[str]) -> zsc.Array:
        key = hashlib.sha256(repr((self.encoder.model_info(), self.encoder, words)).encode()).hexdigest()[:32]
        return zsc.from_cache(
            f"knowledge/vocabulary/{key}.npy",
            lambda draft: np.save(draft, zsc.unit_length(self.encoder.encode(words))),
            lambda file: np.asarray(np.load(file, mmap_mode="r")),
        )
