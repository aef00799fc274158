"""Using several knowledge sources as if they were one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from zsc.contract.protocols import KnowledgeSource
from zsc.contract.task import Word


@dataclass(frozen=True)
class Combined:
    """Takes a word from each source in turn, because the scores of different sources cannot be compared."""

    sources: tuple[KnowledgeSource, ...]

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        answers = [source.related(terms, limit) for source in self.sources]
        turns = {term: zip_longest(*(answer.get(term, ()) for answer in answers)) for term in terms}
        return {term: without_repeats(filter(None, chain.from_iterable(turns[term])))[:limit] for term in terms}


def without_repeats(words: Iterable[Word]) -> list[Word]:
    """Keep only the first occurrence of each word, whether in upper or lower case."""
    first: dict[str, Word] = {}
    for word in words:
        first.setdefault(word.text.casefold(), word)
    return list(first.values())
