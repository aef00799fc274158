"""The `attested` refiner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.standard.anchors import SCALE, TEMPLATES, check_templates, word_vectors
from zsc_plugins.standard.blend import telling_variance
from zsc_plugins.standard.discriminant import soft_shares
from zsc_plugins.standard.mute_names import with_mute_names
from zsc_plugins.standard.word_shares import is_mute

_MOST_TEXTS = 2000
_FEWEST_TEXTS = 20
_ROUNDS = 3
# The spread of the logits by which the texts are sorted. It is high enough for most texts to have one label.
_SHARPNESS = 2.0
# The share of an anchor that the words on trial get between them.
_ADDED_SHARE = 0.5


@dataclass(frozen=True)
class Attested:
    """Keeps an added word only if your own texts bear it out: it must pick out the texts that its label does."""

    encoder: zsc.Encoder | None = None
    """The encoder that compares the words with the texts. By default it is the recipe's."""
    templates: tuple[str, ...] = TEMPLATES
    """The sentences in which a word is tried. Like the encoder, they are by default those that you set for anchors."""
    agreement: Annotated[float, Ge(0)] = 0.7
    """How closely a word's scores must follow its label's texts. At 1, they must do so as closely as your words'."""
    only_gains: bool = True
    """Keep a word only if it also improves on the words kept so far. That leaves a few words for each label."""
    knowledge: tuple[zsc.KnowledgeSource, ...] = ()
    """The sources of the added words, which say how far these can be trusted. By default they are the recipe's."""

    shares_options_with = "anchors"

    def check(self) -> None:
        check_templates(self.templates)

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
        if self.encoder:
            words = with_mute_names(words, task, self.encoder, self.knowledge, self.templates)
        own = [self._trusted(words[label]) for label in task.ids]
        added = [[word for word in words[label] if word not in mine] for label, mine in zip(task.ids, own, strict=True)]
        if not any(added):
            return words
        if self.encoder is None:
            zsc.notice("The added words are not tried on your texts, because the recipe has no encoder.")
            return words
        # These stand in when only the words are asked for, and they say nothing of the user's subject.
        if set(task.texts) == set(zsc.background_texts()):
            zsc.notice("There are no texts to try the added words on. With your texts, fewer of them will be kept.")
            return words
        if len(task.texts) < _FEWEST_TEXTS:
            zsc.notice(
                f"No words are added to names that have a meaning, because it takes {_FEWEST_TEXTS} texts to try them."
            )
            return dict(zip(task.ids, own, strict=True))

        vectors = word_vectors(self.encoder, [*own, *added], self.templates)
        trial = _Trial(
            zsc.unit_length(self.encoder.encode(task.texts[:_MOST_TEXTS])),
            np.stack([mine.mean(axis=0) for mine in vectors[: len(own)]]),
        )
        candidates = vectors[len(own) :]
        kept = [trial.following(column, mine, self.agreement) for column, mine in enumerate(candidates)]
        if self.only_gains:
            kept = trial.gaining(candidates, kept)
        return {
            label: [*own[column], *(added[column][place] for place in sorted(kept[column]))]
            for column, label in enumerate(task.ids)
        }

    def _trusted(self, words: Sequence[zsc.Word]) -> Sequence[zsc.Word]:
        """The words that need no trial. Without words from the user, a label's best word stands for it."""
        if any(map(is_mute, words)):
            return words
        trusted = {zsc.Traits.of(source).trusted_source for source in self.knowledge}
        return [word for word in words if word.is_own or word.source in trusted] or words[:1]


class _Trial:
    """Tries words against a rough sorting of the texts, in which no added word has a say."""

    def __init__(self, texts: zsc.Array, names: zsc.Array) -> None:
        self.texts, self.names = texts, names
        self.logits = self._logits(names)
        self.shares = _sorted_roughly(texts, self.logits)
        # Some texts are near to every word, which says nothing of their label.
        self.common = (texts - texts.mean(axis=0)) @ names.mean(axis=0)[:, None]

    def following(self, column: int, vectors: zsc.Array, agreement: float) -> list[int]:
        """The words that are nearest to this label, in meaning and in the texts that they pick out."""
        scores = self.texts @ np.vstack([self.names[column], vectors]).T
        scores -= scores.mean(axis=0)
        favoured = (scores.T @ (self.shares / self.shares.sum(axis=0))).argmax(axis=1)[1:]
        nearest = (vectors @ zsc.unit_length(self.names).T).argmax(axis=1)
        correlations = zsc.unit_length((scores - self.common).T) @ self.shares[:, column]
        follows = correlations[1:] > agreement * correlations[0]
        return list(np.flatnonzero((favoured == column) & (nearest == column) & follows))

    def gaining(self, vectors: list[zsc.Array], offered: list[list[int]]) -> list[list[int]]:
        """The labels take turns to add the word that brings the anchors' answers nearest to the sorting."""
        logits, kept, growing = self.logits.copy(), [list[int]() for _ in offered], True
        while growing:
            growing = False
            for column, (own, chosen) in enumerate(zip(vectors, kept, strict=True)):
                if not (left := [place for place in offered[column] if place not in chosen]):
                    continue
                means = (own[chosen].sum(axis=0) + own[left]) / (len(chosen) + 1)
                tried = self._logits((1 - _ADDED_SHARE) * self.names[column] + _ADDED_SHARE * means)
                tried = np.column_stack([logits[:, column], tried])
                rivals = np.log(np.exp(np.delete(logits, column, axis=1)).sum(axis=1, keepdims=True))
                losses = np.logaddexp(rivals, tried).sum(axis=0) - self.shares[:, column] @ tried
                if best := int(losses.argmin()):
                    chosen.append(left[best - 1])
                    logits[:, column], growing = tried[:, best], True
        return kept

    def _logits(self, anchors: zsc.Array) -> zsc.Array:
        return np.asarray(SCALE * self.texts @ zsc.unit_length(anchors).T, np.float64)


def _sorted_roughly(texts: zsc.Array, logits: zsc.Array) -> zsc.Array:
    """Each text's share in each label: by the names, and then also by its likeness to the label's other texts."""
    points = zsc.unit_length(texts - texts.mean(axis=0))
    named = evidence = _SHARPNESS * logits / (telling_variance(logits) ** 0.5 or 1)
    for _ in range(_ROUNDS):
        likeness = points @ zsc.unit_length(soft_shares(evidence).T @ points).T
        evidence = (named + _SHARPNESS * likeness / (telling_variance(likeness) ** 0.5 or 1)) / np.sqrt(2)
    return soft_shares(2 * evidence)
