"""Several knowledge sources as one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from zsc.protocols import KnowledgeSource
from zsc.task import Word
from zsc.verbalizers import without_repeats


@dataclass(frozen=True)
class Combined:
    """The sources take turns, since one's scores say nothing about another's."""

    sources: tuple[KnowledgeSource, ...]

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        answers = [source.related(terms, limit) for source in self.sources]
        turns = {term: zip_longest(*(answer.get(term, ()) for answer in answers)) for term in terms}
        return {term: without_repeats(filter(None, chain.from_iterable(turns[term])))[:limit] for term in terms}
