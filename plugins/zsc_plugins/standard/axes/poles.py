"""Scoring texts against other words than the labels' own: the ends of an axis, and everyday topics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

import zsc

Pole: TypeAlias = Sequence[zsc.Word]

TOPICS = (
    "news", "daily life", "work", "money", "people", "places", "science", "entertainment", "health", "shopping",
    "travel", "food", "family", "education", "nature", "law", "sport", "computers", "government", "history",
    "a question", "a complaint", "praise", "other",
)  # fmt: skip


def pole(*texts: str) -> Pole:
    return [zsc.Word(text, 1.0, "name") for text in texts]


def fit_poles(scorers: Sequence[zsc.Scorer], poles: Sequence[Pole], task: zsc.Task) -> list[zsc.State]:
    """Each scorer's state, for a task whose labels are these poles."""
    words = {f"{place:02}": own for place, own in enumerate(poles)}
    labels = [
        zsc.Label(key, tuple(word.text for word in own if word.source == "name") or (own[0].text,))
        for key, own in words.items()
    ]
    return [scorer.fit(words, replace(task, labels=labels, scale=(), question=None)) for scorer in scorers]


def load_poles(scorers: Sequence[zsc.Scorer], states: Sequence[zsc.State]) -> Callable[[Sequence[str]], zsc.Array]:
    """The function gives an array of the shape (scorers, texts, poles)."""
    loaded = [scorer.load(state) for scorer, state in zip(scorers, states, strict=True)]
    return lambda texts: np.stack([score(texts).logits for score in loaded])


def spread_of(values: zsc.Array) -> float:
    return float(values.std()) or 1.0
