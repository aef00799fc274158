"""The `class-oriented` scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.standard.anchors import SCALE
from zsc_plugins.standard.discriminant import soft_shares
from zsc_plugins.standard.word_encoder import WordEncoder, terms_of, words_of
from zsc_plugins.xclass.class_vectors import grown, static_vectors, weighted_by_rank


@dataclass(frozen=True)
class ClassOriented:
    """Builds each text's vector from the words that bear most on the labels, and compares it with each label's."""

    encoder: WordEncoder = zsc.part("contextual")
    """The encoder that reads each word in its context."""
    max_words: Annotated[int, Ge(1)] = 100
    """The most words that make up a label's vector. Its own words count as one, and the others come from the texts."""
    max_texts: Annotated[int, Ge(1)] | None = 2000
    """The most texts to read for learning what their words mean."""

    fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        terms = [terms_of(label, words[label]) for label in task.ids]
        static = static_vectors(self.encoder, task.texts[: self.max_texts], [term for own in terms for term in own])
        seeds = [[word for term in own for word in words_of(term) if word in static] for own in terms]
        taken, vectors = set().union(*seeds), np.stack(list(static.values()))
        classes = grown(
            np.stack([np.mean([static[word] for word in own], axis=0) for own in seeds]),
            vectors,
            np.array([word not in taken for word in static]),
            self.max_words,
        )
        return {"classes": classes, "words": list(static), "bearings": _bearings(vectors, classes), "scale": SCALE}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        classes, static = state["classes"], dict(zip(state["words"], state["bearings"], strict=True))

        def vector(words: list[str], states: zsc.Array) -> zsc.Array:
            if known := [place for place, word in enumerate(words) if word in static]:
                states = states[known]
                bearings = np.hstack([_bearings(states, classes), [static[words[place]] for place in known]])
            elif words:
                bearings = _bearings(states, classes)
            else:
                return np.zeros(classes.shape[1], np.float32)
            ranks = 1 + np.argsort(np.argsort(-bearings, axis=0, kind="stable"), axis=0)
            return weighted_by_rank(states[np.argsort(ranks.prod(axis=1), kind="stable")])

        def score(texts: Sequence[str]) -> zsc.Scores:
            vectors = np.array([vector(*own) for own in self.encoder.word_states(texts)]).reshape(-1, classes.shape[1])
            return zsc.Scores(state["scale"] * zsc.unit_length(vectors) @ zsc.unit_length(classes).T, vectors=vectors)

        return score


def _bearings(vectors: zsc.Array, classes: zsc.Array) -> zsc.Array:
    """For each word: how clearly it points to one class, and how near it is to the classes as a whole."""
    units = zsc.unit_length(vectors)
    peaks = soft_shares(units @ zsc.unit_length(classes).T).max(axis=1)
    return np.column_stack([peaks, units @ zsc.unit_length(classes.mean(axis=0))])
