"""KPT's refiners (Hu et al., 2021). Neither drops what the user wrote, or a label's last word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import zsc

SUPPORT_TEXTS = 200
_TINY = 1e-9


@dataclass(frozen=True)
class Frequency:
    """Drops an added word if any of its tokens is in the less likely half of the masked model's vocabulary."""

    encoder: zsc.MaskedModel = zsc.part("mask")
    """The masked language model. Its vocabulary is ranked by each token's mean score over 200 of the texts."""

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
        weight, bias = self.encoder.output_layer()
        logits = weight @ self.encoder.encode(task.texts[:SUPPORT_TEXTS]).mean(axis=0) + bias
        likely = logits >= np.median(logits)
        refined = {}
        for label, own in words.items():
            spelt = zip(own, self.encoder.token_ids([word.text for word in own]), strict=True)
            refined[label] = [word for word, ids in spelt if word.is_own or likely[ids].all()] or own[:1]
        return refined


@dataclass(frozen=True)
class Relevance:
    """Keeps the added words whose scores rise and fall with their own label's name more than with other names."""

    encoder: zsc.MaskedModel = zsc.part("mask")
    """The masked language model. It scores the words and the names on 200 of the texts."""

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
        vectors = self.encoder.encode(task.texts[:SUPPORT_TEXTS]).astype(np.float64)
        vectors -= vectors.mean(axis=0)
        names = self._profiles([label.names[0] for label in task.labels], vectors)
        relevances = {}
        for column, label in enumerate(task.ids):
            if expanded := [word.text for word in words[label] if not word.is_own]:
                correlations = self._profiles(expanded, vectors) @ names.T
                relevances[label] = dict(zip(expanded, _relevances(correlations, column), strict=True))
        if not relevances:
            return words

        share = _best_share([np.sort(list(own.values()))[::-1] for own in relevances.values()])
        refined = dict(words)
        for label, own in relevances.items():
            kept = set(sorted(own, key=own.__getitem__, reverse=True)[: _count(share, len(own))])
            refined[label] = [word for word in words[label] if word.is_own or word.text in kept]
        return refined

    def _profiles(self, words: Sequence[str], centred: zsc.Array) -> zsc.Array:
        """Each word's logits over the texts, scaled so that the product of two is their correlation."""
        weight, _ = self.encoder.output_layer()
        logits = np.stack([weight[ids].mean(axis=0) for ids in self.encoder.token_ids(words)]) @ centred.T
        return zsc.unit_length(logits)


def _relevances(correlations: zsc.Array, own: int) -> zsc.Array:
    """Divide each word's correlation with its own label by a power mean of its correlations with the others."""
    others = np.abs(np.delete(correlations, own, axis=1)) + _TINY
    # With two labels the power is 1,001, so the values are divided by the largest to keep them from underflowing.
    largest, power = others.max(axis=1), 1 + 10 / (correlations.shape[1] - 1.99)
    rivals = largest * np.mean((others / largest[:, None]) ** power, axis=1) ** (1 / power)
    return np.asarray(correlations[:, own] / rivals)


def _count(share: float, words: int) -> int:
    return max(1, round(share * words))


def _best_share(rankings: list[zsc.Array]) -> float:
    """Choose the share of words that all labels keep, so that each one's last word has a relevance near 1."""

    def error(share: float) -> float:
        return float(sum((ranking[_count(share, len(ranking)) - 1] - 1) ** 2 for ranking in rankings))

    longest = max(map(len, rankings))
    return min((count / longest for count in range(1, longest + 1)), key=error)
