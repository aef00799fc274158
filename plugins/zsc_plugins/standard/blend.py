"""The `blend` scorer."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Gt

import zsc
from zsc_plugins.standard.axes.poles import lies_on_an_axis
from zsc_plugins.standard.axes.question import fit_question, load_question
from zsc_plugins.standard.axes.scale import fit_scale, load_scale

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

    reads_axes: ClassVar[bool] = True
    fixed_options = True

    def check(self) -> None:
        if self.weights and len(self.weights) != len(self.scorers):
            raise zsc.ZscError(
                f"The blend has {len(self.scorers)} scorers and {len(self.weights)} weights. "
                "Give blend.weights one number for each scorer, as in [1, 0.5]."
            )

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        weights = np.array(self.weights or [1.0] * len(self.scorers))
        if lies_on_an_axis(task):
            if task.scale:
                return {"scale": fit_scale(self.scorers, words, task)}
            return {"question": fit_question(self.scorers, weights, words, task)}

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
            return load_scale(self.scorers, state["scale"])
        if "question" in state:
            return load_question(self.scorers, state["question"])
        loaded = [scorer.load(own) for scorer, own in zip(self.scorers, state["states"], strict=True)]

        at_once = len(loaded) > 1 and all(getattr(scorer, "runs_in_any_thread", False) for scorer in self.scorers)

        def blended(texts: Sequence[str]) -> zsc.Scores:
            # A lone text keeps only one core busy, and so does loading a model.
            each = _at_once(loaded, texts) if at_once and len(texts) == 1 else (score(texts) for score in loaded)
            total = sum(weight * own.logits for weight, own in zip(state["weights"], each, strict=True))
            return zsc.Scores(total - state["baseline"].astype(np.float32))

        return blended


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
