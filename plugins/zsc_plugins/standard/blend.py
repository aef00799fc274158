"""The `blend` scorer."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Gt

import zsc

_MOST_TEXTS = 2000
# How many of the user's texts it takes to count as much as the background does.
_BACKGROUND_WEIGHT = 10


@dataclass(frozen=True)
class Blend:
    """Adds up several scorers on a common scale, and subtracts the score that each label gets on ordinary texts."""

    scorers: tuple[zsc.Scorer, ...] = zsc.part("anchors")
    """The scorers to add up."""
    weights: tuple[Annotated[float, Gt(0)], ...] = ()
    """One weight for each scorer, in the same order. If the list is empty, the scorers count equally."""
    scale: zsc.Scorer = zsc.part("ordinal", optional=True)
    """The scorer for labels that are the steps of a scale."""
    question: zsc.Scorer = zsc.part("yes-or-no", optional=True)
    """The scorer for a label and its opposite."""

    reads_axes = fixed_options = True

    def check(self) -> None:
        check_weights(self.scorers, self.weights)

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        # A stage that is shown the examples learns each label from them, as it does a topic.
        if task.scale and not task.examples:
            return {"scale": self.scale.fit(words, task)}
        if task.question and not task.examples:
            return {"question": self.question.fit(words, task)}

        weights = np.array(self.weights or [1.0] * len(self.scorers))
        states = [scorer.fit(words, task) for scorer in self.scorers]
        loaded = [scorer.load(state) for scorer, state in zip(self.scorers, states, strict=True)]
        own = np.stack([score(task.texts[:_MOST_TEXTS]).logits for score in loaded])
        background = np.stack([score(zsc.background_texts()).logits for score in loaded])
        weights /= [spread_with_background(*pair) for pair in zip(own, background, strict=True)]
        weights /= spread_with_background(np.tensordot(weights, own, 1), np.tensordot(weights, background, 1))
        # Some names score high for any text. What ordinary texts get is no evidence for a label.
        return {"states": states, "weights": weights.tolist(), "baseline": weights @ background.mean(axis=1)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        if "scale" in state:
            return self.scale.load(state["scale"])
        if "question" in state:
            return self.question.load(state["question"])
        loaded = [scorer.load(own) for scorer, own in zip(self.scorers, state["states"], strict=True)]

        at_once = len(loaded) > 1 and all(zsc.Traits.of(scorer).runs_in_any_thread for scorer in self.scorers)

        def blended(texts: Sequence[str]) -> zsc.Scores:
            # A lone text keeps only one core busy, and so does loading a model.
            each = _at_once(loaded, texts) if at_once and len(texts) == 1 else (score(texts) for score in loaded)
            total = sum(weight * own.logits for weight, own in zip(state["weights"], each, strict=True))
            return zsc.Scores(total - state["baseline"].astype(np.float32))

        return blended


def check_weights(scorers: Sequence[zsc.Scorer], weights: Sequence[float]) -> None:
    if weights and len(weights) != len(scorers):
        raise zsc.ZscError(
            f"The blend has {len(scorers)} scorers and {len(weights)} weights. "
            "Give its weights one number for each scorer, as in [1, 0.5]."
        )


def _at_once(scorers: Sequence[Callable[[Sequence[str]], zsc.Scores]], texts: Sequence[str]) -> list[zsc.Scores]:
    with ThreadPoolExecutor(len(scorers)) as threads:
        started = [threads.submit(copy_context().run, score, texts) for score in scorers]
        return [one.result() for one in started]


def spread_with_background(own: zsc.Array, background: zsc.Array) -> float:
    variance = np.average([telling_variance(own), telling_variance(background)], weights=[len(own), _BACKGROUND_WEIGHT])
    return float(np.sqrt(variance)) or 1.0


def telling_variance(scores: zsc.Array) -> float:
    """The variance that tells labels apart, which is left after subtracting each label's mean and each text's."""
    centred = scores - scores.mean(axis=0)
    return float((centred - centred.mean(axis=1, keepdims=True)).var())
