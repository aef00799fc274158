"""The `entities` expander."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge

import zsc
from zsc_plugins.plst.refiners import nearest_labels

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_PHRASE = 3
# The size of the paper's support set.
_TEXTS_A_LABEL = 1000
_CHARACTERS_READ = 1000
# A source is asked in rounds, until it has known enough terms.
_MOST_ROUNDS = 5


@dataclass(frozen=True)
class Entities:
    """Looks up the things that the texts mention most, and gives each resulting word to the label nearest to it."""

    knowledge: zsc.KnowledgeSource
    """The source that gives an entity's concepts. An entity is any word or short phrase that this source knows."""
    encoder: zsc.Encoder = zsc.part("sentence")
    """The encoder that measures how near a concept is to a label's name."""
    count: Annotated[int, Ge(1)] = 300
    """How many of the most frequent entities to use."""
    concepts: Annotated[int, Ge(1)] = 5
    """How many concepts to look up for each entity. The PLST paper calls this N."""

    def expand(self, task: zsc.Task) -> zsc.Verbalizer:
        texts = [_WORD.findall(text[:_CHARACTERS_READ]) for text in task.texts[: _TEXTS_A_LABEL * len(task.labels)]]
        known = self._look_up(_candidates(texts))
        mentions = Counter(entity for words in texts for entity in _longest_matches(words, known))
        sources = {word.text: word.source for entity, _ in mentions.most_common(self.count) for word in known[entity]}
        if not sources:
            zsc.notice("The knowledge source knows no word or phrase in the texts, so the texts add no label words.")
        found: dict[str, list[zsc.Word]] = {label: [] for label in task.ids}
        for concept, (label, cosine) in nearest_labels(list(sources), task.labels, self.encoder).items():
            found[label].append(zsc.Word(concept, cosine, sources[concept]))
        return {label: sorted(words, key=lambda word: -word.score) for label, words in found.items()}

    def _look_up(self, candidates: list[str]) -> dict[str, Sequence[zsc.Word]]:
        known: dict[str, Sequence[zsc.Word]] = {}
        for start in range(0, min(len(candidates), _MOST_ROUNDS * self.count), self.count):
            related = self.knowledge.related(candidates[start : start + self.count], self.concepts)
            known |= {term.lower(): concepts for term, concepts in related.items() if concepts}
            if len(known) >= self.count:
                break
        return known


def _candidates(texts: list[list[str]]) -> list[str]:
    """List the words and phrases that could be entities, most frequent first, each in its usual spelling."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    spellings: Counter[str] = Counter()
    for words in texts:
        usable = [len(word) > 1 and word.lower() not in ENGLISH_STOP_WORDS for word in words]
        phrases = (
            " ".join(words[start : start + length])
            for length in range(1, _LONGEST_PHRASE + 1)
            for start in range(len(words) - length + 1)
            if all(usable[start : start + length])
        )
        spellings.update(dict.fromkeys(phrases, 1))
    counts: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        counts[usual.setdefault(spelling.lower(), spelling)] += count
    # Words that stand together in only one text do not count as a phrase.
    return [term for term, count in counts.most_common() if count > 1 or " " not in term]


def _longest_matches(words: list[str], known: Container[str]) -> Iterator[str]:
    start = 0
    while start < len(words):
        phrases = (" ".join(words[start : start + length]).lower() for length in range(_LONGEST_PHRASE, 0, -1))
        match = next((phrase for phrase in phrases if phrase in known), "")
        if match:
            yield match
        start += match.count(" ") + 1
