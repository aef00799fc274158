"""Turning the state at the mask into class scores, by way of the label words' rows in the output layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

import zsc
from zsc_plugins.standard.word_shares import without_description, word_shares

Scoring = Literal["mean-log", "mean"]


@dataclass(frozen=True)
class LabelWords:
    """All labels' words, one label after another. A word's logit is a weighted mean of its tokens' logits."""

    # One entry for each token of each word.
    tokens: zsc.Array
    token_words: zsc.Array
    token_shares: zsc.Array
    # One entry a word: its label's column, and its share of that label's score.
    owners: zsc.Array
    shares: zsc.Array

    @classmethod
    def of(
        cls, words: Sequence[Sequence[zsc.Word]], model: zsc.MaskedModel, capitalised: bool, own_share: float | None
    ) -> Self:
        weighted = [
            (word.text, owner, share)
            for owner, own in enumerate(map(without_description, words))
            for word, share in zip(own, word_shares(own, own_share), strict=True)
            if share
        ]
        texts, owners, shares = zip(*weighted, strict=True)
        forms = [_forms(text) if capitalised else [text] for text in texts]
        spelt = iter(model.token_ids([form for own in forms for form in own]))
        entries = [
            (token, word, 1 / (len(own) * len(ids)))
            for word, own in enumerate(forms)
            for ids in [next(spelt) for _ in own]
            for token in ids
        ]
        tokens, token_words, token_shares = map(np.array, zip(*entries, strict=True))
        return cls(tokens, token_words, token_shares.astype(np.float32), np.array(owners), np.array(shares, np.float32))

    def mean_over_tokens(self, table: zsc.Array) -> zsc.Array:
        """From a table with a row a token to one with a row a word."""
        from scipy.sparse import csr_array

        means = csr_array((self.token_shares, (self.token_words, np.arange(len(self.tokens)))))
        return np.asarray(means @ table[self.tokens])

    def head(self, rows: zsc.Array, biases: zsc.Array, scoring: Scoring) -> zsc.State:
        """What `class_logits` needs, given each word's row and bias."""
        starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        if scoring == "mean":
            return {"rows": rows, "biases": biases + np.log(self.shares), "starts": starts}
        # A mean of logs is linear in the state, so each label's words fold into one row.
        return {
            "rows": np.add.reduceat(self.shares[:, None] * rows, starts),
            "biases": np.add.reduceat(self.shares * biases, starts),
        }


def class_logits(vectors: zsc.Array, head: zsc.State) -> zsc.Array:
    """The softmax's denominator is left out: it is the same for all the classes of a text."""
    logits: zsc.Array = vectors @ head["rows"].T + head["biases"]
    return np.logaddexp.reduceat(logits, head["starts"], axis=1) if "starts" in head else logits


def head_scorer(encoder: zsc.TrainableEncoder, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
    """The scoring function for a state that has a head and, if the encoder was tuned, its weights."""
    encode: Callable[[Sequence[str]], zsc.Array] = encoder.encode
    if "network" in state:
        from zsc_plugins.neural.tuned_network import tuned_encoder

        encode = tuned_encoder(encoder, state["network"])
    return lambda texts: zsc.Scores(class_logits(encode(texts), state["head"]))


def _forms(word: str) -> list[str]:
    return list(dict.fromkeys([word, word.lower(), word[:1].upper() + word[1:]]))
