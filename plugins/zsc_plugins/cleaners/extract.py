"""The `extract` cleaner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.standard.anchors import TEMPLATES, word_vectors
from zsc_plugins.standard.sentences import sentences_of, size

# About 150 words, which a model reads at once.
_SHORT = 800
_MOST_WORDS = 20
# With several labels, a lost subject does more harm than kept small talk, which a personal review resembles.
_CAUTION = 1.5
# Sentences that have nothing to do with each other seldom have a higher cosine.
_UNRELATED = 0.12


@dataclass(frozen=True)
class Extract:
    """Reads every sentence of a long text, and keeps those that bear on the labels, wherever they stand."""

    encoder: zsc.Encoder
    """The encoder that compares each sentence with the labels and with small talk."""
    splitter: zsc.Splitter = zsc.part("clauses")
    """The splitter that finds the sentences."""
    stand_out: Annotated[float, Ge(0)] | None = 0.3
    """If the best sentence's relevance, a difference of cosines, is this much more than twice the median, and the
    other sentences are unlike it, only the best few are kept. With none, every text is taken as an article."""
    most_bytes: Annotated[int, Ge(_SHORT)] = 2000
    """The most that is kept of a text. The least relevant sentences go first. An English word has about six bytes."""
    most_characters: Annotated[int, Ge(_SHORT)] = 500_000
    """If a text is longer than this, its middle is left out."""
    subjects: tuple[str, ...] = ()
    """The labels' names, descriptions and words. The fit sets this. Without any, all texts stay as they are."""
    multi_label: bool = False
    """Whether a text may have several labels, so that more is kept, and each subject's best sentence. The fit sets
    this."""

    fixed_options = True

    def options_for(self, task: zsc.Task) -> dict[str, Any]:
        wordings = (
            wording
            for label in task.labels
            for wording in (*label.names, label.description, ", ".join(label.words[:_MOST_WORDS]))
        )
        return {"subjects": tuple(dict.fromkeys(filter(None, wordings))), "multi_label": task.multi_label}

    def too_long(self, texts: Sequence[str]) -> list[bool]:
        return [len(text) > self.most_characters for text in texts]

    def clean(self, texts: Sequence[str]) -> list[str]:
        long = [text for text in texts if len(text) > _SHORT // 4 and size(text.strip()) > _SHORT]
        if not (long and self.subjects):
            return list(texts)
        read = list(map(self._within_the_limit, long))
        sentences = list(map(sentences_of, read, self.splitter.split(read)))
        vectors = zsc.unit_length(self.encoder.encode([one for own in sentences for one in own]))
        by_text = np.split(vectors, np.cumsum(list(map(len, sentences))))
        extracts = dict(zip(long, map(self._extract, read, sentences, by_text), strict=True))
        return [extracts.get(text, text) for text in texts]

    def _within_the_limit(self, text: str) -> str:
        text, half = text.strip(), self.most_characters // 2
        return f"{text[:half]}\n{text[-half:]}" if len(text) > self.most_characters else text

    @cached_property
    def _directions(self) -> tuple[zsc.Array, zsc.Array]:
        """From small talk to each subject, and how far along each an ordinary text lies."""
        [subjects] = word_vectors(self.encoder, [[zsc.Word(one, 1.0, "name") for one in self.subjects]], TEMPLATES)
        chatter = files(__package__).joinpath("small_talk.txt").read_text(encoding="utf-8").splitlines()
        small_talk, ordinary = (
            zsc.unit_length(self.encoder.encode(texts)).mean(axis=0) for texts in (chatter, zsc.background_texts())
        )
        directions = zsc.unit_length(subjects) - zsc.unit_length(small_talk)
        return directions, directions @ ordinary

    def _extract(self, text: str, sentences: Sequence[str], vectors: zsc.Array) -> str:
        # Each sentence's lead over small talk, for each subject.
        leads = vectors @ self._directions[0].T - self._directions[1]
        relevance = leads.max(axis=1)
        best, usual, caution = relevance.max(), np.median(relevance), _CAUTION if self.multi_label else 1
        # An article's sentences are all relevant, so even its best does not stand out.
        margin = -1 if self.stand_out is None else best - 2 * usual - caution * self.stand_out
        if margin <= 0 and size(text) <= self.most_bytes:
            return text
        rows = np.argsort(-relevance, kind="stable")
        leading = rows[relevance[rows] >= best - caution * (best - usual) / 3] if margin > 0 else rows[:0]
        # The rest of a personal review resembles small talk too, but it is akin to the best sentences, and stays.
        if margin > 0 and 2 * (_kinship(vectors, leading) - _UNRELATED) < margin:
            rows = leading
        if self.multi_label:
            firsts = np.sort(np.unique(leads[rows].argmax(axis=1), return_index=True)[1])
            rows = np.concatenate([rows[firsts], np.delete(rows, firsts)])
        rows = rows[: max(1, sum(np.cumsum([size(sentences[row]) + 1 for row in rows]) <= self.most_bytes))]
        # A model heeds a text's start the most, so sentences that stand out go first, and their place cannot matter.
        is_leading = np.isin(rows, leading)
        return "\n".join(sentences[row] for row in (*rows[is_leading], *sorted(rows[~is_leading])))


def _kinship(vectors: zsc.Array, leading: zsc.Array) -> float:
    return float(np.median(vectors @ zsc.unit_length(vectors[leading].mean(axis=0, keepdims=True))[0]))
