"""The `ngrams` and `static` learners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

import zsc
from zsc_plugins.standard.learning import release_1_1
from zsc_plugins.standard.learning.hashed_words import EDGE_CHARACTERS, SLOTS, Hashed

_PENALTY, _VECTORS_WEIGHT, _SHARPNESS = 0.8, 0.5, 4.0
_FEW_LABELS = 5
_SEARCH = {"maxiter": 30, "maxcor": 5}
# These keep a saved model small, however many labels it has, and bound the time that the encoder takes.
_MOST_WEIGHTS, _MOST_WORDS = 2_000_000, 20_000
# The arrays of so many texts stay in a core's cache.
_TEXTS_AT_ONCE = 256


@dataclass(frozen=True)
class Ngrams:
    """Learns a weight for each word, stem and pair of words. It uses no model, and needs thousands of examples."""

    examples_wanted: ClassVar[int] = 10_000
    state_version: ClassVar[int] = 2

    def upgrade(self, state: zsc.State, version: int) -> zsc.State:
        return state

    def too_long(self, texts: Sequence[str]) -> list[bool]:
        return [len(text) > 2 * EDGE_CHARACTERS for text in texts]

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        from scipy.sparse import csr_array

        texts = list(dict.fromkeys([*(example.text for example in task.examples), *task.strays]))
        rows, columns = ({name: at for at, name in enumerate(names)} for names in (texts, task.ids))
        truth = np.zeros((len(texts), len(columns)), np.float32)
        for text, label in task.examples:
            truth[rows[text], columns[label]] = 1

        found, (with_vectors, vectors) = Hashed(texts), self._word_vectors(task.texts)
        owners = np.repeat(np.arange(len(texts)), np.diff(found.firsts, append=found.slots.shape[1]))
        slots, counts = np.unique(np.unique(found.slots * len(texts) + owners) // len(texts), return_counts=True)
        # An n-gram that only one of many texts has would be learnt by heart.
        common = np.flatnonzero(counts > (len(texts) > 1000))
        kept = slots[common[np.argsort(-counts[common], kind="stable")[: _MOST_WEIGHTS // len(columns)]]]
        places = _places(kept := np.union1d(kept, with_vectors))
        uses = np.ones(len(kept) + 1)
        uses[places[slots]], uses[0] = counts, 1
        rarities = (np.log((1 + len(texts)) / (1 + uses)) + 1).astype(np.float32)
        values = rarities[places[found.slots]]
        values /= np.sqrt(np.add.reduceat((values**2).sum(axis=0), found.firsts))[owners]
        values[:, found.firsts] = 0
        where = np.tile(owners, 3), places[found.slots].ravel()
        features = csr_array((values.ravel(), where), (len(texts), len(rarities)))

        means = features[:, places[with_vectors]] @ vectors
        scale = _VECTORS_WEIGHT / np.sqrt((means**2).sum(axis=1).mean() + 1e-12)
        weights, head = _least_squares(features, scale * means, truth)
        # The head is linear, so it can be folded into the words' own weights.
        weights[places[with_vectors]] += scale * vectors @ head
        # Words that it has never seen speak for no label, so a text full of them leaves it unsure. Nor does the
        # mark that opens every text.
        weights[[0, *places[found.slots[:, 0]]]] = 0
        return {"slots": kept.astype(np.int32), "rarities": rarities, "weights": (_SHARPNESS * weights).astype("f2")}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        if "slots" not in state:
            return lambda texts, earlier: zsc.Scores(earlier.logits + release_1_1.sums(state, texts))
        places, rarities = _places(state["slots"]), state["rarities"][:, None]
        table = np.hstack([rarities**2, rarities * state["weights"]])

        def sums(texts: Sequence[str]) -> zsc.Array:
            found = Hashed(texts)
            totals = np.add.reduceat(sum(table.take(own, axis=0) for own in places.take(found.slots)), found.firsts)
            return np.asarray(totals[:, 1:] / np.sqrt(totals[:, :1]))

        def learnt(texts: Sequence[str], earlier: zsc.Scores) -> zsc.Scores:
            found = [sums(texts[start : start + _TEXTS_AT_ONCE]) for start in range(0, len(texts), _TEXTS_AT_ONCE)]
            return zsc.Scores(earlier.logits + np.vstack(found or [earlier.logits]))

        return learnt

    def _word_vectors(self, texts: Sequence[str]) -> tuple[zsc.Array, zsc.Array]:
        """Some words' slots, and a vector for each."""
        return np.empty(0, int), np.empty((0, 0), np.float32)


@dataclass(frozen=True)
class Static(Ngrams):
    """Distils a vector for each word from an encoder, and tunes those on the examples. It predicts with no model."""

    encoder: zsc.Encoder
    """The encoder that reads each word by itself, once. A saved model does not need it."""

    fit_only: ClassVar[tuple[str, ...]] = ("encoder",)
    fixed_options = True

    def _word_vectors(self, texts: Sequence[str]) -> tuple[zsc.Array, zsc.Array]:
        found = Hashed(texts)
        slots, firsts, counts = np.unique(found.slots[0], return_index=True, return_counts=True)
        kept = np.argsort(-counts, kind="stable")[: min(_MOST_WORDS, (counts > (len(texts) > 1000)).sum())]
        vectors = zsc.unit_length(self.encoder.encode(found.words(firsts[kept])))
        return slots[kept], vectors - vectors.mean(axis=0)


def _places(slots: zsc.Array) -> zsc.Array:
    """Each slot's row among the weights. The unknown ones share the first."""
    places = np.zeros(SLOTS, np.int32)
    places[slots] = np.arange(1, len(slots) + 1)
    return places


def _least_squares(sparse: Any, dense: zsc.Array, truth: zsc.Array) -> list[zsc.Array]:
    """The weights of each kind of feature, by a loss between ridge regression's and the squared hinge."""
    from scipy.optimize import minimize

    labels, turned = truth.shape[1], sparse.T.tocsr()
    # To count an overshoot as an error ranks the sure answers better, but costs several points among many labels.
    overshoot = np.float32(min(1, _FEW_LABELS / labels) ** 2)

    def apart(flat: zsc.Array) -> list[zsc.Array]:
        return np.split(flat.reshape(-1, labels).astype(np.float32), [sparse.shape[1]])

    def loss_and_slope(flat: zsc.Array) -> tuple[float, zsc.Array]:
        weights, head = apart(flat)
        errors = sparse @ weights + dense @ head - truth
        pulls = errors * np.where((errors > 0) == (truth > 0), overshoot, np.float32(1))
        loss = (_PENALTY * flat @ flat + (errors * pulls).sum(dtype=np.float64)) / 2
        return loss, np.vstack([turned @ pulls, dense.T @ pulls]).ravel() + _PENALTY * flat

    start = np.zeros((sparse.shape[1] + dense.shape[1]) * labels)
    return apart(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=_SEARCH).x)
