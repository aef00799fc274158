"""Finding the names that say nothing, such as codes, for which a glossary's words have to stand.

Such a name is marked with a score of 0. It then counts as just one more of its label's words, and judges none of them.
"""

from collections.abc import Sequence

import numpy as np

import zsc
from zsc_plugins.standard.anchors import TEMPLATES, word_vectors
from zsc_plugins.standard.word_shares import is_mute

_WORDS_TRIED, _MOST_TEXTS, _LABELS_SHOWN = 12, 2000, 5
# On ordinary texts, the scores of a name and of words that are related to it correlate more than this.
_RELATED = 0.7
# Words for a wrong sense of the names sort the texts far less clearly than the names do.
_AS_CLEARLY = 0.95


def with_mute_names(
    words: zsc.Verbalizer,
    task: zsc.Task,
    encoder: zsc.Encoder,
    knowledge: Sequence[zsc.KnowledgeSource],
    templates: Sequence[str] = TEMPLATES,
) -> zsc.Verbalizer:
    """A label whose names are mute keeps only the user's words, and those of the source that stands for them."""
    marked = dict(words)
    sources = {word.source for own in words.values() for word in own if not word.is_own}
    # These know only a name's everyday meaning, as the encoder does. Their unrelated words are mistakes.
    general = {zsc.Traits.of(source).general_source for source in knowledge}
    for source in sorted(sources - general):
        labels = _defined_by(source, marked, task, encoder, templates)
        for label in labels:
            kept = [word for word in words[label] if word.is_own or word.source == source]
            marked[label] = [word._replace(score=0.0) if word.source == "name" else word for word in kept]
        if labels:
            shown = ", ".join(map(repr, labels[:_LABELS_SHOWN])) + (", ..." if len(labels) > _LABELS_SHOWN else "")
            zsc.notice(f"The words from {source!r} stand for names that say little about the texts: {shown}")
    return marked


def _defined_by(
    source: str, words: zsc.Verbalizer, task: zsc.Task, encoder: zsc.Encoder, templates: Sequence[str]
) -> list[str]:
    """The labels whose names are unrelated to the source's words, if those sort the texts as clearly as the names."""
    lists = [words[label] for label in task.ids]
    judges = [[word for word in own if word.is_own] for own in lists]
    offered = [[word for word in own if word.source == source][:_WORDS_TRIED] for own in lists]
    is_open = np.array([bool(mine) and not any(map(is_mute, mine)) for mine in judges]) & list(map(bool, offered))
    if not is_open.any():
        return []

    def anchors(chosen: list[list[zsc.Word]]) -> zsc.Array:
        filled = [one or own[:_WORDS_TRIED] for one, own in zip(chosen, lists, strict=True)]
        return zsc.unit_length(np.stack([rows.mean(axis=0) for rows in word_vectors(encoder, filled, templates)]))

    by_names, by_words = anchors(judges), anchors(offered)
    ordinary = zsc.unit_length(encoder.encode(zsc.background_texts()))
    texts = zsc.unit_length(encoder.encode(task.texts[:_MOST_TEXTS])) - ordinary.mean(axis=0)
    ordinary -= ordinary.mean(axis=0)
    relatedness = (zsc.unit_length(by_names @ ordinary.T) * zsc.unit_length(by_words @ ordinary.T)).sum(axis=1)
    # Where most of the names are codes, one that seems related is so by chance.
    unrelated = is_open & (np.minimum(relatedness, np.median(relatedness[is_open])) < _RELATED)
    replaced = np.where(unrelated[:, None], by_words, by_names)
    if _clearness(texts @ replaced.T) < _AS_CLEARLY * _clearness(texts @ by_names.T):
        return []
    return [task.ids[column] for column in np.flatnonzero(unrelated)]


def _clearness(scores: zsc.Array) -> float:
    """How far a text's best label usually stands out."""
    return float(np.mean(scores.max(axis=1) - scores.mean(axis=1)))
