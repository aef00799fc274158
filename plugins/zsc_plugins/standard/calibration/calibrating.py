"""What every clusterer that gives a calibrated confidence does around its own correction of the scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple, TypeAlias

import numpy as np
from annotated_types import Ge, Lt

import zsc
from zsc_plugins.standard.calibration import cautions
from zsc_plugins.standard.calibration.confidence import chance_right, features_of, fit_confidence, with_confidence
from zsc_plugins.standard.calibration.evidence import Evidence, Sample, evidence_for, in_single_precision
from zsc_plugins.standard.calibration.readability import fit_probe, unreadability
from zsc_plugins.standard.calibration.scope import fit_scope, fitting, levels_of
from zsc_plugins.standard.calibration.second_voice import are_strays
from zsc_plugins.standard.calibration.space import fit_space, place
from zsc_plugins.standard.calibration.voices import Voices, agreement, scale_of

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
    fixed_options = True

    @abstractmethod
    def _fit_correction(
        self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores, sample: Sample
    ) -> tuple[zsc.State, Evidence, zsc.Array]:
        """A state that extends the one from `sample.smooth`, with the sample's evidence and its deciding logits."""

    @abstractmethod
    def _load_correction(self, state: zsc.State) -> Correct: ...

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        state, judged = self._fit(words, task, scores)
        if not task.learner_follows:
            cautions.warn_of_a_guess(judged.chances, judged.fits, task, agreement(state, judged.logits.argmax(axis=1)))
            cautions.warn_of_twins(self.encoders[0], task)
        cautions.warn_of_unreadable(task.texts, judged.unreadability, self.english_only)
        return state

    def _fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> tuple[zsc.State, Judgement]:
        return self._fit_with({"scale": scale_of(scores.logits)}, words, task, scores)

    def _fit_with(
        self, heard: zsc.State, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores
    ) -> tuple[zsc.State, Judgement]:
        """The state, which extends the one for `Voices`, and the judgement of the task's texts."""
        count, labels = scores.logits.shape
        texts = [*task.texts, *(example.text for example in task.examples)]
        views = self._views(texts)
        columns = {label: column for column, label in enumerate(task.ids)}
        known = np.zeros((count + len(task.examples), labels), np.float32)
        known[np.arange(count, len(known)), np.array([columns[label] for _, label in task.examples], int)] = 1

        voices = Voices.of(heard, np.pad(scores.logits, [(0, len(task.examples)), (0, 0)]), views)
        space = fit_space(views, labels)
        sample = Sample(place(views, space), voices.scores, known, self.smoothing)
        correction, evidence, logits = self._fit_correction(words, task, scores, sample)
        evidence, logits = voices.beside(evidence), voices.after(logits)
        best = logits.argmax(axis=1)
        scope = fit_scope(evidence, best, correction["bias"], sample.is_example)
        state = {
            **heard,
            "space": space,
            "correction": correction,
            "scope": scope,
            "confidence": fit_confidence(heard, evidence, logits, levels_of(scope, evidence, best), known),
            "probe": fit_probe(self._views, self.english_only),
        }
        return state, Judgement(*(own[:count] for own in _judgement(state, texts, views, evidence, logits)))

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
            views = self._views(texts)
            voices = Voices.of(state, scores.logits, views)
            evidence = evidence_for(correction, place(views, state["space"]), voices.scores)
            logits = voices.after(correct(texts, scores, evidence))
            return _judgement(state, texts, views, voices.beside(evidence), logits)

        return judgement

    def _views(self, texts: Sequence[str]) -> list[zsc.Array]:
        return [encoder.encode(texts) for encoder in self.encoders]


def _judgement(
    state: zsc.State, texts: Sequence[str], views: list[zsc.Array], evidence: Evidence, logits: zsc.Array
) -> Judgement:
    best = logits.argmax(axis=1)
    levels, doubt = levels_of(state["scope"], evidence, best), unreadability(state["probe"], texts, views)
    features = features_of(state["confidence"], evidence, logits, levels)
    chances = (1 - doubt) * chance_right(state["confidence"], features)
    fits = fitting(state["scope"], evidence, best, levels) & (doubt <= state["probe"]["unreadable"])[:, None]
    if strays := (state.get("voice") or {}).get("strays"):
        fits &= ~are_strays(strays, views)[:, None]
    return Judgement(logits, features, doubt, chances, fits)
