"""The `ordinal` scorer."""

import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from statistics import NormalDist

import numpy as np

import zsc
from zsc_plugins.standard.axes.poles import TOPICS, Pole, fit_poles, load_poles, pole, spread_of

_OPINION = (
    pole("negative", "bad", "terrible", "awful", "disappointing", "useless"),
    pole("positive", "good", "great", "excellent", "wonderful", "perfect"),
)
# Ends are those of an opinion if they order the graded texts this much as the words above do.
_SAME_AXIS = 0.78
# Where real opinions of the highest grade lie, and how they scatter, in standard deviations of the graded texts.
_TOP_GRADE, _SCATTER = 0.72, 0.4
_GRADES = 5
# On any other scale nothing marks the steps, so the axis is taken to tell them apart only this well.
_CORRELATION = 0.5
_MOST_TEXTS, _ORDINARY_WEIGHT = 2000, 10
_NUMBER = re.compile(r"(-?\d+(?:[.,]\d+)?)(?: ?(?:stars?|points?|(?:/|out of|of) ?\d+))*", re.IGNORECASE)
_DEGREE = re.compile(r"\b(?:not|non|no|at all|very|extremely|highly|low(?:est)?|high(?:est)?)\b-?", re.IGNORECASE)


@dataclass(frozen=True)
class Ordinal:
    """Scores the steps of a scale by where a text lies between its two ends."""

    scorers: tuple[zsc.Scorer, ...] = zsc.part("anchors")
    """The scorers that compare a text with the ends. In a blend, they are the blend's."""

    reads_axes = inherits_options = fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        if not task.scale:
            raise zsc.ZscError(
                "This scorer reads only scales, and the labels are not the steps of one.",
                zsc.Remedy("If they are, give them in order, with $scale.", scale=True),
            )
        graded = [text for grade in _graded_texts() for text in grade]
        opinion = _axis(self.scorers, _OPINION, task, graded)
        low, high = words[task.scale[0]], words[task.scale[-1]]
        steps = len(task.scale)
        if agreement := _direction_of_numbers(low, high):
            zsc.notice(
                "The steps are read as ratings, the highest number best. For any other scale, describe its two ends."
            )
        else:
            own = _axis(self.scorers, _ends(low, high, task), task, graded)
            places = [_load_axis(self.scorers, axis)(graded) for axis in (own, opinion)]
            agreement = float(np.prod(zsc.unit_length(np.stack(places)), axis=0).sum())
        if abs(agreement) >= _SAME_AXIS:
            # With fewer steps, an end takes in the milder grades too.
            top = _TOP_GRADE * np.sign(agreement) * min(1, (steps + _GRADES - 2) / (2 * _GRADES - 2))
            axis, means, scatter = opinion, np.linspace(-top, top, steps), _SCATTER
        else:
            axis = _centred_on_the_file(self.scorers, own, task)
            means = _CORRELATION * np.array([NormalDist().inv_cdf((step + 0.5) / steps) for step in range(steps)])
            scatter = np.sqrt(1 - _CORRELATION**2)
        means = means[[task.scale.index(label) for label in task.ids]]
        return {**axis, "slopes": means / scatter**2, "intercepts": -(means**2) / (2 * scatter**2)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        place = _load_axis(self.scorers, state)
        return lambda texts: zsc.Scores(np.outer(place(texts), state["slopes"]) + state["intercepts"])


def _graded_texts() -> list[list[str]]:
    content = tomllib.loads(files(__package__).joinpath("graded.toml").read_text(encoding="utf-8"))
    return list(content["grades"])


def _direction_of_numbers(low: Pole, high: Pole) -> float:
    """1 or -1 if the ends are bare numbers, which mean nothing to a model, and otherwise 0."""
    first, last = (_NUMBER.fullmatch(end[0].text) for end in (low, high))
    # It takes words for both ends to say that the numbers measure something else.
    if min(len(low), len(high)) > 1:
        return 0
    return float(np.sign(float(last[1].replace(",", ".")) - float(first[1].replace(",", ".")))) if first and last else 0


def _ends(low: Pole, high: Pole, task: zsc.Task) -> tuple[Pole, Pole]:
    """To a model, "not urgent" means nearly what "very urgent" does. Such a scale runs from anything to "urgent"."""
    first, last = (" ".join(_DEGREE.sub(" ", end[0].text).split()) for end in (low, high))
    if first.casefold() != last.casefold() or len(low) > 1 or len(high) > 1:
        return low, high
    if not (subject := last or task.about):
        if task.learner_follows:
            return low, high
        raise zsc.ZscError(
            f"The steps from {low[0].text!r} to {high[0].text!r} do not say what is measured. "
            f"Add it to their names, as in '{high[0].text} urgency'.",
            zsc.Remedy("Or give it as $about.", about=...),
        )
    ends = pole(*TOPICS), pole(subject)
    return ends[::-1] if re.search(r"\b(?:not?|non|low(?:est)?)\b", high[0].text, re.IGNORECASE) else ends


def _axis(scorers: Sequence[zsc.Scorer], ends: Sequence[Pole], task: zsc.Task, measures: list[str]) -> zsc.State:
    """On `measures`, each scorer's places have a mean of 0 and count equally, since a later one adds the tone."""
    states = fit_poles(scorers, ends, task)
    leads = load_poles(scorers, states)(measures) @ [-1, 1]
    weights = 1 / (len(leads) * np.array(list(map(spread_of, leads))))
    return {"states": states, "weights": weights, "middle": float(weights @ leads.mean(axis=1))}


def _load_axis(scorers: Sequence[zsc.Scorer], axis: zsc.State) -> Callable[[Sequence[str]], zsc.Array]:
    score = load_poles(scorers, axis["states"])
    return lambda texts: axis["weights"] @ (score(texts) @ [-1, 1]) - axis["middle"]


def _centred_on_the_file(scorers: Sequence[zsc.Scorer], axis: zsc.State, task: zsc.Task) -> zsc.State:
    # A few texts have no middle of their own, so some ordinary ones join them.
    places = _load_axis(scorers, axis)([*task.texts[:_MOST_TEXTS], *zsc.background_texts()[:_ORDINARY_WEIGHT]])
    spread = spread_of(places)
    return {**axis, "weights": axis["weights"] / spread, "middle": (axis["middle"] + float(places.mean())) / spread}
