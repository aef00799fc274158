"""The `no-derivations` and `nearest` refiners. Neither drops what the user wrote, or a label's last word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated

from annotated_types import Ge

import zsc
from zsc_plugins.standard.mute_names import with_mute_names
from zsc_plugins.standard.word_shares import is_mute

# A shorter stem, such as "art" or "us", begins too many unrelated words.
_SHORTEST_PREFIX = 4
_WORDS_AT_ONCE = 2048


@dataclass(frozen=True)
class NoDerivations:
    """Drops an added word if it is derived from one of its label's names, as "sporting" is from "sports"."""

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
        from nltk.stem import PorterStemmer

        stem = cache(PorterStemmer().stem)

        def derives(text: str, name: str) -> bool:
            stems, roots = [stem(word) for word in text.split()], [stem(word) for word in name.split()]
            return len(stems) == len(roots) and all(
                own == root or (len(root) >= _SHORTEST_PREFIX and own.startswith(root))
                for own, root in zip(stems, roots, strict=True)
            )

        def stays(word: zsc.Word, label: zsc.Label) -> bool:
            return word.is_own or not any(derives(word.text, name) for name in label.names)

        return {
            label.id: [word for word in words[label.id] if stays(word, label)] or words[label.id][:1]
            for label in task.labels
        }


@dataclass(frozen=True)
class Nearest:
    """Keeps the added words that are nearest to their label's names, and drops any that is nearer to another label."""

    encoder: zsc.Encoder = zsc.part("sentence")
    """The encoder that measures how near a word is to a label's name."""
    keep: Annotated[int, Ge(0)] = 50
    """How many added words each label keeps. The PLST paper calls this M."""
    spare_glossaries: bool = True
    """Where a name says nothing, as a code does, keep a source's words for it however far from it they are."""
    knowledge: tuple[zsc.KnowledgeSource, ...] = ()
    """The sources of the added words, which say how far these can be trusted. By default they are the recipe's."""

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
        if self.spare_glossaries:
            words = with_mute_names(words, task, self.encoder, self.knowledge)
        expanded = dict.fromkeys(word.text for own in words.values() for word in own if not word.is_own)
        nearest = nearest_labels(list(expanded), task.labels, self.encoder)
        refined = {}
        for label, candidates in words.items():
            own = [word for word in candidates if word.is_own]
            near = [
                word._replace(score=nearest[word.text][1])
                for word in candidates
                if not word.is_own and nearest[word.text][0] == label
            ]
            near.sort(key=lambda word: -word.score)
            added = [word for word in candidates if not word.is_own] if any(map(is_mute, own)) else near
            refined[label] = own + added[: self.keep] or list(candidates[:1])
        return refined


def nearest_labels(
    words: Sequence[str], labels: Sequence[zsc.Label], encoder: zsc.Encoder
) -> dict[str, tuple[str, float]]:
    """Map each word to the id of the label with the nearest name, and to its cosine with that name."""
    owners = [label.id for label in labels for _ in label.names]
    names = zsc.unit_length(encoder.encode([name for label in labels for name in label.names]))
    vectors, nearest = zsc.unit_length(encoder.encode(words)), {}
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = slice(start, start + _WORDS_AT_ONCE)
        for word, cosines in zip(words[some], vectors[some] @ names.T, strict=True):
            nearest[word] = owners[cosines.argmax()], float(cosines.max())
    return nearest
