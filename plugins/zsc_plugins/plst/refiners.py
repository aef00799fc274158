"""The `no-derivations` and `nearest` refiners. Neither drops what the user wrote, or a label's last word."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

from annotated_types import Ge

import zsc
from zsc_plugins.plst.similarity import nearest_labels

# A shorter stem, such as "art" or "us", begins too many unrelated words.
_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class NoDerivations:
    """Drop the expanded words that are derived from one of the label's names, as "sporting" is from "sports"."""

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
    """Keep the expanded words nearest to the label's names, and none that is nearer to another label's."""

    encoder: zsc.Encoder = zsc.part("sentence")
    """Measures how near a word is to a name."""
    keep: Annotated[int, Ge(0)] = 50
    """Expanded words a label: the paper's M."""

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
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
            refined[label] = own + sorted(near, key=lambda word: -word.score)[: self.keep] or list(candidates[:1])
        return refined
