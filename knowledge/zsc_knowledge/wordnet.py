"""The `wordnet` source."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from annotated_types import Ge, MinLen

import zsc
from zsc_knowledge import wordnet_data
from zsc_knowledge.terms import plain

Relation = Literal["synonyms", "hypernyms", "hyponyms"]
PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]

# WordNet has no scores. These only order a sense's words: the same thing, then its kind, then its varieties.
WEIGHTS: dict[Relation, float] = {"synonyms": 1.0, "hypernyms": 0.8, "hyponyms": 0.6}
TAGS: dict[PartOfSpeech, str] = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}

_reading = threading.Lock()


@dataclass(frozen=True)
class WordNet:
    """Looks a term up in the English dictionary WordNet 3.0, and gives its synonyms and broader and narrower words."""

    relations: Annotated[tuple[Relation, ...], MinLen(1)] = ("synonyms", "hypernyms", "hyponyms")
    """Which related words to give. Hypernyms are broader words, and hyponyms are narrower ones. Both cover named
    things too, so Germany leads to European country."""

    parts_of_speech: Annotated[tuple[PartOfSpeech, ...], MinLen(1)] = ("noun", "adjective", "verb", "adverb")
    """The parts of speech to look under. The meanings found under an earlier one come first."""

    senses: Annotated[int, Ge(1)] | None = None
    """How many of a term's meanings to use, starting with the commonest. By default, all of them are used."""

    depth: Annotated[int, Ge(1)] = 1
    """How many steps to take towards broader words and towards narrower words."""

    general_source = "wordnet"

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        with _reading, wordnet_data.damage_reported():
            return {term: words[:limit] for term in terms if (words := self._words(plain(term)))}

    def _words(self, term: str) -> list[zsc.Word]:
        scores: dict[str, float] = {}
        for rank, sense in enumerate(self._senses(term), 1):
            for relation in self.relations:
                for steps, synset in _relatives(sense, relation, self.depth):
                    for word in map(plain, synset.lemma_names()):
                        scores[word] = max(scores.get(word, 0), WEIGHTS[relation] / (rank * steps))
        words = [zsc.Word(word, score, "wordnet") for word, score in scores.items() if word != term]
        return sorted(words, key=lambda word: -word.score)

    def _senses(self, term: str) -> list[Any]:
        lemma = term.replace(" ", "_")
        senses = (sense for kind in self.parts_of_speech for sense in wordnet_data.reader().synsets(lemma, TAGS[kind]))
        return list(dict.fromkeys(senses))[: self.senses]


def _relatives(sense: Any, relation: Relation, depth: int) -> Iterator[tuple[int, Any]]:
    """The synsets that the relation leads to, each with the number of steps to it."""
    if relation == "synonyms":
        yield 1, sense
        return
    seen, level, steps = {sense}, {sense}, 0
    while level and (steps := steps + 1) <= depth:
        methods = (getattr(synset, name) for synset in level for name in (relation, f"instance_{relation}"))
        level = {other for method in methods for other in method()} - seen
        seen |= level
        # nltk keeps relations in sets, whose order changes from run to run.
        yield from ((steps, synset) for synset in sorted(level))
