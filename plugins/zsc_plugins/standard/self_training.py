"""The `self-training` clusterer, the last step of both LOTClass and X-Class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Annotated, cast

import numpy as np
from annotated_types import Ge, Gt, Le

import zsc
from zsc_plugins.neural.tuning_options import TuningOptions
from zsc_plugins.standard.clustered_labels import corrected, log_chances, starting_groups
from zsc_plugins.standard.discriminant import leads, soft_shares
from zsc_plugins.standard.layers import frozen_head, tuned_head
from zsc_plugins.standard.word_logits import class_logits, head_scorer

# The share of each label's texts that the last round learns from.
_LAST_SHARE = 0.9


@dataclass(frozen=True)
class SelfTraining(TuningOptions):
    """Trains a classifier on the answers that are surest, and then again on its own surest answers."""

    encoder: zsc.Encoder
    """The encoder that the classifier is built on."""
    clusterer: zsc.Clusterer | None = None
    """The clusterer whose answers are learnt first. If it is none, the scorer's answers are."""
    share: Annotated[float, Gt(0), Le(1)] = 0.5
    """The share of each label's texts that is learnt from first, starting with the surest."""
    rounds: Annotated[int, Ge(0)] = 16
    """How many times the classifier then learns from its own answers. This assumes that the classes are about equally
    common."""
    tune: bool = False
    """Tune the whole encoder, as the papers do, which takes hours on a CPU. Otherwise only a last layer is trained."""
    rounds_learning_rate: Annotated[float, Gt(0)] = 1e-6
    """If the encoder is tuned, the learning rate while it goes through its own answers."""

    def check(self) -> None:
        if self.tune and not isinstance(self.encoder, zsc.TrainableEncoder):
            raise zsc.ZscError(
                "The encoder of self-training cannot be tuned. Choose another, or set its tune to false."
            )

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        inner = None
        if self.clusterer:
            inner = self.clusterer.fit(words, task, scores)
            scores = self.clusterer.load(inner)(task.texts, scores)
        if not (groups := starting_groups(task, scores.logits)):
            return {"inner": inner}
        logits, texts = scores.logits[np.ix_(groups.rows, groups.clustered)], list(compress(task.texts, groups.rows))
        own = replace(task, labels=list(compress(task.labels, groups.clustered)), texts=texts)
        model = self._tuned(own, logits) if self.tune else self._frozen(own, logits)
        return {"inner": inner, "clustered": groups.clustered, "model": model}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        inner = self.clusterer.load(state["inner"]) if self.clusterer else None
        score = head_scorer(cast(zsc.TrainableEncoder, self.encoder), state["model"]) if "model" in state else None

        def correct(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            logits = (inner(texts, scores) if inner else scores).logits
            if not score:
                return zsc.Scores(logits)
            return corrected(logits, state["clustered"], log_chances(score(texts).logits))

        return correct

    def _frozen(self, task: zsc.Task, logits: zsc.Array) -> zsc.State:
        vectors = self.encoder.encode(task.texts)
        head = frozen_head(vectors, *_surest(logits, self.share))
        for share in np.linspace(self.share, max(self.share, _LAST_SHARE), self.rounds):
            logits = class_logits(vectors, head)
            # LOTClass's target: each probability squared, over its class's total.
            rows, columns = _surest(2 * logits - np.log(soft_shares(logits).sum(axis=0)), share)
            if len(set(columns)) < len(task.labels):
                break
            head = frozen_head(vectors, rows, columns)
        return {"head": head}

    def _tuned(self, task: zsc.Task, logits: zsc.Array) -> zsc.State:
        rows, columns = _surest(logits, self.share)
        examples = [zsc.Example(task.texts[row], task.ids[column]) for row, column in zip(rows, columns, strict=True)]
        rounds = TuningOptions(epochs=self.rounds, learning_rate=self.rounds_learning_rate, batch_size=self.batch_size)
        encoder = cast(zsc.TrainableEncoder, self.encoder)
        return tuned_head(encoder, replace(task, examples=examples), self, rounds if self.rounds else None)


def _surest(logits: zsc.Array, share: float) -> tuple[zsc.Array, zsc.Array]:
    """The rows of each label whose lead over the next label is largest, and their columns."""
    order, best = np.argsort(-leads(logits), kind="stable"), logits.argmax(axis=1)
    by_label = (order[best[order] == column] for column in range(logits.shape[1]))
    rows = np.concatenate([own[: int(np.ceil(share * len(own)))] for own in by_label])
    return rows, best[rows]
