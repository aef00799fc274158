"""The words that set a theme's texts apart from the other texts, and a name made of them."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from zsc.analysis.themes.stop_words import is_stop_word, stop_words_for
from zsc.contract.geometry import unit_length
from zsc.contract.task import Array
from zsc.model.splitting import pieces

_CHARACTERS_READ = 2000
_CANDIDATES, _WORDS, _IN_A_NAME = 25, 10, 3
# Words that begin with the same letters, such as "refund" and "refunded", count as one.
_STEM = 5


def telling_words(
    texts: Sequence[str], groups: Sequence[Array], vectors: Array, encode: Callable[[Sequence[str]], Array]
) -> list[list[str]]:
    """For each group of rows, the terms that are commoner there than elsewhere and near to it in meaning."""
    terms = [dict.fromkeys(_terms(text)) for text in texts]
    everywhere = Counter(term for own in terms for term in own)
    found: list[list[str]] = []
    for rows in groups:
        stop_words = stop_words_for([texts[row] for row in rows])
        counts = Counter(term for row in rows for term in terms[row])
        empty = {term for term in counts if " " not in term and is_stop_word(term, stop_words)}
        counts = Counter({term: count for term, count in counts.items() if empty.isdisjoint(term.split())})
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
    before, gap = "", ""
    for piece, is_word in pieces(text[:_CHARACTERS_READ].lower()):
        if not is_word:
            gap = piece
            continue
        yield piece
        if before and gap == " ":
            yield f"{before} {piece}"
        before, gap = piece, ""


def _varied(terms: Sequence[str]) -> list[str]:
    """Without the terms that share a word with an earlier one."""
    kept, seen = [], set[str]()
    for term in terms:
        if seen.isdisjoint(stems := set(map(_stem, term.split()))):
            kept.append(term)
            seen |= stems
    return kept


def _stem(word: str) -> str:
    # A Korean syllable comes apart into its letters, so a noun is the same with any particle.
    return unicodedata.normalize("NFD", word).removesuffix("s")[:_STEM]
