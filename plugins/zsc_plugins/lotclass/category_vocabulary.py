"""The `category-vocabulary` source."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from annotated_types import Ge

import zsc
from zsc_plugins.standard.word_encoder import WordEncoder, sentences_with, words_of

# How many words the model proposes for each place.
SUBSTITUTES = 50


def is_content_word(word: str) -> bool:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return len(word) > 1 and word.isalpha() and word not in ENGLISH_STOP_WORDS


@dataclass(frozen=True)
class CategoryVocabulary:
    """Finds the words that a masked language model could put in a term's place, where your own texts use that term."""

    encoder: WordEncoder = zsc.part("contextual")
    """The encoder that proposes the words. Its model must be a masked language model."""
    max_texts: Annotated[int, Ge(0)] | None = 50
    """The most texts to read for one term. A few plain sentences with the term are always read as well."""

    general_source = "category-vocabulary"

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        return self.related_in([], terms, limit)

    def related_in(self, texts: Sequence[str], terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        spaced = [_spaced(text) for text in texts]

        def uses(term: str) -> list[str]:
            wanted = _spaced(term)
            found = (text for text, words in zip(texts, spaced, strict=True) if wanted in words)
            return [*islice(found, self.max_texts), *sentences_with(term)]

        return {term: self._substitutes(term, uses(term))[:limit] for term in dict.fromkeys(terms) if words_of(term)}

    def _substitutes(self, term: str, texts: Sequence[str]) -> list[zsc.Word]:
        own = set(filter(is_content_word, words_of(term))) or set(words_of(term))
        lists = [
            one for found in self.encoder.substitutes(texts, own.__contains__, SUBSTITUTES) for one in found.values()
        ]
        counts = Counter(
            word for one in lists for word in dict.fromkeys(one) if is_content_word(word) and word not in own
        )
        return [zsc.Word(word, count / len(lists), "category-vocabulary") for word, count in counts.most_common()]


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
