"""The `anchored` clusterer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from annotated_types import Ge, Gt, Lt

import zsc
from zsc_plugins.auto import cautions
from zsc_plugins.auto.blend import telling_variance
from zsc_plugins.auto.confidence import chance_right, fit_confidence, signs_of, with_confidence
from zsc_plugins.auto.correction import Corrected, correct, fit_correction, ready_to_correct
from zsc_plugins.auto.readability import fit_probe, unreadability
from zsc_plugins.auto.scope import fit_scope, fitting, levels_of
from zsc_plugins.auto.space import fit_space, place


class Judgement(NamedTuple):
    """A row a text."""

    logits: zsc.Array
    signs: zsc.Array
    unreadability: zsc.Array
    chances: zsc.Array
    fits: zsc.Array


@dataclass(frozen=True)
class Anchored:
    """Corrects scores by each text's neighbours and by a mixture that stays tied to them; calibrates the confidence."""

    encoders: tuple[zsc.Encoder, ...]
    """The views in which texts are compared."""
    smoothing: Annotated[float, Ge(0), Lt(1)] = 0.65
    """The share of a text's scores that comes from its neighbours."""
    pull: Annotated[float, Gt(0)] = 2.0
    """The weight of the scores against the mixture's log likelihood."""
    english_only: bool = True
    """The encoders read only English, so texts in other languages get low confidence."""

    gives_fits: ClassVar[bool] = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        count, labels = scores.logits.shape
        views = self._views([*task.texts, *(example.text for example in task.examples)])
        columns = {label: column for column, label in enumerate(task.ids)}
        known = np.zeros((count + len(task.examples), labels), np.float32)
        known[np.arange(count, len(known)), np.array([columns[label] for _, label in task.examples], int)] = 1

        # A blend's scores are on this scale already. A few texts cannot show another scorer's.
        scale = 1 / float(np.sqrt((count * telling_variance(scores.logits) + 10) / (count + 10)))
        scaled = np.pad(scale * scores.logits, [(0, len(task.examples)), (0, 0)]).astype(np.float32)
        space = fit_space(views, labels)
        correction, corrected = fit_correction(
            place(views, space), scaled, known, smoothing=self.smoothing, pull=self.pull, balanced=task.balanced
        )
        scope = fit_scope(scaled, corrected, correction["bias"], np.arange(len(known)) >= count)
        state = {
            "scale": scale,
            "space": space,
            "correction": correction,
            "scope": scope,
            "confidence": fit_confidence(corrected, levels_of(scope, scaled, corrected), known),
            "probe": fit_probe(self._views, self.english_only),
        }

        judged = _judge(state, views, scaled, corrected)
        cautions.warn_of_twins(self.encoders[0], task)
        cautions.warn_of_unreadable(task.texts, judged.unreadability[:count], self.english_only)
        cautions.warn_if_unreliable(judged.chances[:count], judged.fits[:count])
        return state

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        ready = {**state, "correction": ready_to_correct(state["correction"])}

        def calibrated(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            judged = self.judge(ready, texts, scores)
            return zsc.Scores(with_confidence(judged.logits, judged.chances), judged.fits)

        return calibrated

    def judge(self, state: zsc.State, texts: Sequence[str], scores: zsc.Scores) -> Judgement:
        views, scaled = self._views(texts), (state["scale"] * scores.logits).astype(np.float32)
        return _judge(state, views, scaled, correct(state["correction"], place(views, state["space"]), scaled))

    def _views(self, texts: Sequence[str]) -> list[zsc.Array]:
        return [encoder.encode(texts) for encoder in self.encoders]


def _judge(state: zsc.State, views: list[zsc.Array], scores: zsc.Array, corrected: Corrected) -> Judgement:
    levels = levels_of(state["scope"], scores, corrected)
    signs, doubt = signs_of(state["confidence"], corrected, levels), unreadability(state["probe"], views)
    chances = (1 - doubt) * chance_right(state["confidence"], signs)
    fits = fitting(state["scope"], scores, corrected, levels) & (doubt <= 0.5)[:, None]
    return Judgement(corrected.logits, signs, doubt, chances, fits)
