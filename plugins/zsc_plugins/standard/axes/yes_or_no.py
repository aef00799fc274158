"""The `yes-or-no` scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Gt

import zsc
from zsc_plugins.standard.axes.poles import TOPICS, fit_poles, load_poles, pole, spread_of
from zsc_plugins.standard.blend import check_weights

# A topic whose scores follow X's more closely than this is part of X, and so is no rival.
_KINSHIP = 0.5
# The likeliest rivals count most. The higher this is, the nearer that comes to a plain mean.
_SOFTNESS = 1.5
_EVEN_ODDS_AT = 1.5


@dataclass(frozen=True)
class YesOrNo:
    """Scores "is it X?" by how far X stands out from everyday topics, in standard deviations of ordinary texts."""

    scorers: tuple[zsc.Scorer, ...] = zsc.part("anchors")
    """The scorers that compare a text with X and with the topics. In a blend, they are the blend's."""
    weights: tuple[Annotated[float, Gt(0)], ...] = ()
    """One weight for each scorer, as in a blend."""

    reads_axes = inherits_options = fixed_options = True

    def check(self) -> None:
        check_weights(self.scorers, self.weights)

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        if not task.question:
            raise zsc.ZscError("This scorer reads only a label and its opposite, such as 'spam' and 'not spam'.")
        states = fit_poles(self.scorers, [words[task.question], *map(pole, TOPICS)], task)
        ordinary = load_poles(self.scorers, states)(zsc.background_texts())
        baseline = ordinary.mean(axis=1)
        centred = ordinary - baseline[:, None]
        centred -= centred[..., 1:].mean(axis=2, keepdims=True)
        weights = np.divide(self.weights or 1.0, list(map(spread_of, centred)))
        weights /= spread_of(np.tensordot(weights, centred, 1))
        blended = np.tensordot(weights, centred, 1)
        kinship = zsc.unit_length(blended.T[1:]) @ zsc.unit_length(blended.T[0])
        state = {
            "states": states,
            "weights": weights,
            "baseline": weights @ baseline,
            "rivals": 1 + np.flatnonzero(kinship <= max(_KINSHIP, kinship.min())),
            "softness": _SOFTNESS,
            "column": task.ids.index(task.question),
        }
        leads = _leads(state, ordinary)
        return state | {"even": float(leads.mean()) + _EVEN_ODDS_AT * spread_of(leads), "spread": spread_of(leads)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        score = load_poles(self.scorers, state["states"])

        def answered(texts: Sequence[str]) -> zsc.Scores:
            logits = np.zeros((len(texts), 2), np.float32)
            logits[:, state["column"]] = (_leads(state, score(texts)) - state["even"]) / state["spread"]
            return zsc.Scores(logits)

        return answered


def _leads(state: zsc.State, scores: zsc.Array) -> zsc.Array:
    blended = np.tensordot(state["weights"], scores, 1) - state["baseline"]
    rivals = state["softness"] * np.logaddexp.reduce(blended[:, state["rivals"]] / state["softness"], axis=1)
    return np.asarray(blended[:, 0] - rivals)
