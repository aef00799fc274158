"""Using several knowledge sources as if they were one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from zsc.contract.task import Word
from zsc.parts.guards import KnowledgeGuard


@dataclass(frozen=True)
class Combined:
    """Takes a word from each source in turn, because the scores of different sources cannot be compared."""

    sources: tuple[KnowledgeGuard, ...]

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        return _in_turn([source.related(terms, limit) for source in self.sources], terms, limit)

    def related_in(self, texts: Sequence[str], terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        return _in_turn([source.related_in(texts, terms, limit) for source in self.sources], terms, limit)


def _in_turn(answers: list[Mapping[str, Sequence[Word]]], terms: Sequence[str], limit: int) -> dict[str, list[Word]]:
    turns = {term: zip_longest(*(answer.get(term, ()) for answer in answers)) for term in terms}
    return {term: without_repeats(filter(None, chain.from_iterable(turns[term])))[:limit] for term in terms}


def without_repeats(words: Iterable[Word]) -> list[Word]:
    """Keep only the first occurrence of each word, whether in upper or lower case."""
    first: dict[str, Word] = {}
    for word in words:
        first.setdefault(word.text.casefold(), word)
    return list(first.values())
