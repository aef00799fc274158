"""What every clusterer that gives a calibrated confidence does around its own correction of the scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple, TypeAlias

import numpy as np
from annotated_types import Ge, Lt

import zsc
from zsc_plugins.standard.blend import telling_variance
from zsc_plugins.standard.calibration import cautions
from zsc_plugins.standard.calibration.confidence import chance_right, features_of, fit_confidence, with_confidence
from zsc_plugins.standard.calibration.evidence import Evidence, Sample, evidence_for, in_single_precision
from zsc_plugins.standard.calibration.readability import fit_probe, unreadability
from zsc_plugins.standard.calibration.scope import fit_scope, fitting, levels_of
from zsc_plugins.standard.calibration.space import fit_space, place
from zsc_plugins.standard.made_up import fit_made_up, made_up_scores, with_made_up

Correct: TypeAlias = Callable[[Sequence[str], zsc.Scores, Evidence], zsc.Array]
"""From texts, the scorer's scores and the evidence, to the logits that decide the answers."""


class Judgement(NamedTuple):
    """Each field has a row for each text."""

    logits: zsc.Array
    features: zsc.Array
    unreadability: zsc.Array
    chances: zsc.Array
    fits: zsc.Array


@dataclass(frozen=True)
class Calibrating(ABC):
    encoders: tuple[zsc.Encoder, ...]
    """The encoders whose vectors say which texts are alike."""
    smoothing: Annotated[float, Ge(0), Lt(1)] = 0.65
    """The share of a text's scores that comes from the texts most like it."""
    english_only: bool = True
    """Whether the encoders read only English, so that texts in other languages should get a low confidence."""

    gives_fits: ClassVar[bool] = True
    reads_made_up_texts: ClassVar[bool] = False
    fixed_options = True

    @abstractmethod
    def _fit_correction(
        self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores, sample: Sample
    ) -> tuple[zsc.State, Evidence, zsc.Array]:
        """A state that extends the one from `sample.smooth`, with the sample's evidence and its deciding logits."""

    @abstractmethod
    def _load_correction(self, state: zsc.State) -> Correct: ...

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        count, labels = scores.logits.shape
        texts = [*task.texts, *(example.text for example in task.examples)]
        views = self._views(texts)
        columns = {label: column for column, label in enumerate(task.ids)}
        known = np.zeros((count + len(task.examples), labels), np.float32)
        known[np.arange(count, len(known)), np.array([columns[label] for _, label in task.examples], int)] = 1

        made_up = fit_made_up(self._views, task) if self.reads_made_up_texts else None
        scale, added = _scale_of(scores.logits), np.zeros_like(known)
        if made_up:
            added = made_up_scores(made_up, views)
            start = scale * scores.logits + made_up["weight_before"] * added[:count]
            made_up = {**made_up, "share": _scale_of(start)}
        scaled = _scaled(np.pad(scale * scores.logits, [(0, len(task.examples)), (0, 0)]), made_up, added)
        space = fit_space(views, labels)
        sample = Sample(place(views, space), scaled, known, self.smoothing)
        correction, evidence, logits = self._fit_correction(words, task, scores, sample)
        evidence, logits = _beside(evidence, made_up, added), with_made_up(made_up, logits, added)
        best = logits.argmax(axis=1)
        scope = fit_scope(evidence, best, correction["bias"], sample.is_example)
        state = {
            "scale": scale,
            "made_up": made_up,
            "space": space,
            "correction": correction,
            "scope": scope,
            "confidence": fit_confidence(evidence, logits, levels_of(scope, evidence, best), known),
            "probe": fit_probe(self._views, self.english_only),
        }

        judged = _judgement(state, texts, views, evidence, logits)
        cautions.warn_of_unreadable(task.texts, judged.unreadability[:count], self.english_only)
        if not task.learner_follows:
            cautions.warn_of_twins(self.encoders[0], task)
            cautions.warn_if_unreliable(judged.chances[:count], judged.fits[:count], task)
        return state

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        judge = self.judge(state)

        def calibrated(texts: Sequence[str], scores: zsc.Scores) -> zsc.Scores:
            judged = judge(texts, scores)
            temperature = state["confidence"]["rest_temperature"]
            return zsc.Scores(with_confidence(judged.logits, judged.chances, temperature), judged.fits)

        return calibrated

    def judge(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], Judgement]:
        correction, correct = in_single_precision(state["correction"]), self._load_correction(state["correction"])

        def judgement(texts: Sequence[str], scores: zsc.Scores) -> Judgement:
            views, made_up = self._views(texts), state.get("made_up")
            added = made_up_scores(made_up, views) if made_up else np.zeros(scores.logits.shape, np.float32)
            scaled = _scaled(state["scale"] * scores.logits, made_up, added)
            evidence = evidence_for(correction, place(views, state["space"]), scaled)
            logits = with_made_up(made_up, correct(texts, scores, evidence), added)
            return _judgement(state, texts, views, _beside(evidence, made_up, added), logits)

        return judgement

    def _views(self, texts: Sequence[str]) -> list[zsc.Array]:
        return [encoder.encode(texts) for encoder in self.encoders]


def _scale_of(scores: zsc.Array) -> float:
    """A blend's scores are on this scale already. A few texts cannot show another scorer's."""
    return 1 / float(np.sqrt((len(scores) * telling_variance(scores) + 10) / (len(scores) + 10)))


def _scaled(scores: zsc.Array, made_up: zsc.State | None, added: zsc.Array) -> zsc.Array:
    return np.asarray(made_up["share"] * (scores + made_up["weight_before"] * added) if made_up else scores, np.float32)


def _beside(evidence: Evidence, made_up: zsc.State | None, added: zsc.Array) -> Evidence:
    """The evidence, with what the made-up texts say where the correction was not told of it."""
    more = made_up["weight_beside"] * added if made_up else 0
    return evidence._replace(scores=evidence.scores + more, own=evidence.own + more, smoothed=evidence.smoothed + more)


def _judgement(
    state: zsc.State, texts: Sequence[str], views: list[zsc.Array], evidence: Evidence, logits: zsc.Array
) -> Judgement:
    best = logits.argmax(axis=1)
    levels, doubt = levels_of(state["scope"], evidence, best), unreadability(state["probe"], texts, views)
    features = features_of(state["confidence"], evidence, logits, levels)
    chances = (1 - doubt) * chance_right(state["confidence"], features)
    fits = fitting(state["scope"], evidence, best, levels) & (doubt <= state["probe"]["unreadable"])[:, None]
    return Judgement(logits, features, doubt, chances, fits)
