"""The `hearst` source, which asks a masked language model what kind of thing a term is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import zsc
from zsc_knowledge.terms import plain

# These fit the pattern whatever the term, so they say nothing about it.
EMPTY_NOUNS = frozenset({"example", "examples", "kind", "kinds", "ones", "stuff", "thing", "things", "type", "types"})
# scikit-learn lists these as stop words, yet each names a kind of thing.
MEANINGFUL_NOUNS = frozenset({"bill", "fire", "interest", "mill", "show", "system"})
SPARE_FILLERS = 20


@dataclass(frozen=True)
class Hearst:
    """Asks a language model what kind of thing a term is, by letting it fill the blank in "Any ___, such as TERM"."""

    encoder: zsc.MaskedModel = zsc.part("mask")
    """The model to ask. It must be a masked language model, which is one that was trained to fill in blanks."""

    template: str = "Any <mask>, such as {}."
    """The sentence to fill in. The term takes the place of `{}`, and the model proposes words for `<mask>`."""

    general_source = "hearst"

    def check(self) -> None:
        if self.template.count("{}") != 1 or self.template.count("<mask>") != 1:
            raise zsc.ZscError(
                f"hearst.template is {self.template!r}, but needs exactly one {{}} and one <mask>. "
                f"Write it like {Hearst.template!r}."
            )

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        self.check()
        terms = [term for term in dict.fromkeys(terms) if plain(term)]
        if not terms:
            return {}
        # Some fillers will be dropped, and others are one word in two cases.
        fillers = self.encoder.fillers(self.template, terms, 2 * limit + SPARE_FILLERS)
        return {term: _concepts(term, words)[:limit] for term, words in zip(terms, fillers, strict=True)}


def _concepts(term: str, fillers: Sequence[zsc.Word]) -> list[zsc.Word]:
    own = plain(term)
    probabilities: defaultdict[str, float] = defaultdict(float)
    for filler in fillers:
        word = plain(filler.text)
        echoes_term = word in (own, f"{own}s") or f"{word}s" == own
        if len(word) > 1 and not echoes_term and word not in _non_concepts():
            probabilities[word] += filler.score
    words = [zsc.Word(word, probability, "hearst") for word, probability in probabilities.items()]
    return sorted(words, key=lambda word: -word.score)


@cache
def _non_concepts() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return (frozenset(ENGLISH_STOP_WORDS) - MEANINGFUL_NOUNS) | EMPTY_NOUNS
