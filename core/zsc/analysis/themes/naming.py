"""The words that set a theme's texts apart from the other texts, and a name made of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from zsc.contract.geometry import unit_length
from zsc.contract.task import Array
from zsc.model.reasons import WORD

_CHARACTERS_READ = 2000
_CANDIDATES, _WORDS, _IN_A_NAME = 25, 10, 3
# Words that begin with the same letters, such as "refund" and "refunded", count as one.
_STEM = 5
_FILLERS = ENGLISH_STOP_WORDS - {"bill", "interest", "fire", "system", "call", "computer"}


def telling_words(
    texts: Sequence[str], groups: Sequence[Array], vectors: Array, encode: Callable[[Sequence[str]], Array]
) -> list[list[str]]:
    """For each group of rows, the terms that are commoner there than elsewhere and near to it in meaning."""
    terms = [dict.fromkeys(_terms(text)) for text in texts]
    everywhere = Counter(term for own in terms for term in own)
    found: list[list[str]] = []
    for rows in groups:
        counts = Counter(term for row in rows for term in terms[row])
        repeated = {term: count for term, count in counts.items() if count > 1} or counts
        gains = {
            term: count * np.log1p(count * len(texts) / (len(rows) * everywhere[term]) / 2) * count / everywhere[term]
            for term, count in repeated.items()
        }
        if not (candidates := sorted(gains, key=lambda term: -gains[term])[:_CANDIDATES]):
            found.append([])
            continue
        nearness = unit_length(encode(candidates)) @ unit_length(vectors[rows].mean(axis=0))
        scores = np.sqrt([gains[term] for term in candidates]) * np.maximum(nearness, 0.01)
        found.append(_varied([candidates[place] for place in np.argsort(-scores, kind="stable")])[:_WORDS])
    return found


def name_from(words: Sequence[str]) -> str:
    return ", ".join(words[:_IN_A_NAME]) or "theme"


def _terms(text: str) -> Iterator[str]:
    """The words, and the pairs of words with only a space between them."""
    text = text[:_CHARACTERS_READ].lower()
    words = [word for word in WORD.finditer(text) if _means_something(word[0])]
    yield from (word[0] for word in words)
    yield from (f"{one[0]} {other[0]}" for one, other in pairwise(words) if text[one.end() : other.start()] == " ")


def _means_something(word: str) -> bool:
    is_filler = word in _FILLERS or word.partition("'")[0] in _FILLERS or word.endswith("n't")
    return not is_filler and not word.isdigit() and (len(word) > 1 or not word.isascii())


def _varied(terms: Sequence[str]) -> list[str]:
    """Without the terms that share a word with an earlier one."""
    kept, seen = [], set[str]()
    for term in terms:
        if seen.isdisjoint(stems := {word.removesuffix("s")[:_STEM] for word in term.split()}):
            kept.append(term)
            seen |= stems
    return kept
