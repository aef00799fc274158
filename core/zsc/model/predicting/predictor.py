"""Scoring texts with what a model learnt."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from zsc.contract.errors import ZscError
from zsc.contract.kinds import CLEANER, STUDENT
from zsc.contract.task import Array, Scores, State
from zsc.model.cleaning import Cleaning, cleaned, cleaned_and_shortened
from zsc.model.decisions import Outcome
from zsc.model.model import ADDED, HELD, Model
from zsc.model.predicting.cascade import Student
from zsc.model.texts import text_digest
from zsc.model.waves.added_classes import widened
from zsc.model.waves.churn import held_back
from zsc.model.waves.sketch import Sketch, general_encoders
from zsc.model.waves.unfamiliar import Watch
from zsc.parts.guards import check_parts
from zsc.recipes.assembly import Assembly
from zsc.recipes.resolving import assemble


class Reading(NamedTuple):
    """What the tiers make of some texts, a row each. `students` has None where the full pipeline answered."""

    probabilities: Array
    fits: Array
    students: Array
    too_long: Array


class Predictor:
    """A model, loaded. It builds only the parts that scoring needs, unless it is given them in an `assembly`."""

    def __init__(self, model: Model, assembly: Assembly | None = None) -> None:
        assembly = assembly or assemble(model.recipe)
        self.model, self.assembly = model, assembly
        self.stages = [stage for stage in assembly.scoring_stages() if stage.name in model.states]
        students = {part.name: part for part in assembly.stage(STUDENT)}
        self._cleaners_parts = assembly.parts_of(assembly.stage(CLEANER))
        self._own_parts = assembly.parts_of(self.stages)
        self.sketch, self._width = Sketch.of(model, assembly), len(model.first.labels)
        self._students_parts = assembly.parts_of(students[tier["name"]] for tier in model.tiers)
        check_parts([*self._cleaners_parts, *self._own_parts, *self._students_parts])
        self.check_models()
        self._columns = {label: column for column, label in enumerate(model.ids)}
        loaded = (stage.load(model.states[stage.name], self._width) for stage in self.stages)
        self._score: Callable[[Sequence[str]], Scores] = next(loaded)
        self._corrections = list(loaded)
        self._students = [Student.of(students[tier["name"]], tier, self._width) for tier in model.tiers]

    def with_tiers(self, tiers: Sequence[State]) -> Self:
        """A view of it that asks only these of its tiers, which may be stricter than they were."""
        view, students = copy(self), {student.part.name: student for student in self._students}
        view._students = [replace(students[tier["name"]], state=tier) for tier in tiers]
        view._students_parts = Assembly.parts_of(student.part for student in view._students)
        return view

    def __call__(self, texts: Sequence[str]) -> Outcome:
        """The texts are normalised; some may be blank."""
        return self.with_cleaned_texts(texts)[0]

    def with_cleaned_texts(self, texts: Sequence[str]) -> tuple[Outcome, Sequence[str]]:
        known = self.model.known
        probabilities = np.full((len(texts), len(self._columns)), 1 / len(self._columns))
        fits, students = np.ones(probabilities.shape, dtype=bool), np.full(len(texts), None)
        digests = [text_digest(text).hex() for text in texts] if known else [""] * len(texts)
        is_example = np.array([digest in known for digest in digests], dtype=bool)
        empty = np.array([not text for text in texts], dtype=bool)
        cleans, shortened = cleaned_and_shortened(self.assembly, texts)
        cleaning = zip(texts, cleans, is_example, strict=True)
        texts = [clean or (text if labelled else "") for text, clean, labelled in cleaning]
        blank = np.array([not text for text in texts], dtype=bool)
        places = {text: place for place, text in enumerate(dict.fromkeys(filter(None, texts)))}
        rows, found = [places[text] for text in texts if text], self.read(list(places))
        probabilities[~blank], fits[~blank], students[~blank], too_long = (values[rows] for values in found)
        too_long |= np.array(shortened, bool)[~blank]

        # A text that the user labelled keeps that label.
        for row in np.flatnonzero(is_example):
            fits[row] = np.isin(np.arange(len(self._columns)), [self._columns[label] for label in known[digests[row]]])
            students[row] = None
            if fits[row].any():
                probabilities[row] = fits[row] / fits[row].sum()
        return Outcome(blank, blank & ~empty, is_example, probabilities, fits, students, int(too_long.sum())), texts

    def read(self, texts: Sequence[str]) -> Reading:
        """Each of the cleaned texts, none of which is blank, goes from tier to tier until one is sure of it."""
        # A local model's files can be replaced while a classifier is in use.
        self.check_models()
        probabilities = np.zeros((len(texts), self._width))
        students, too_long, left = np.full(len(texts), None), np.zeros(len(texts), bool), np.arange(len(texts))
        for student in self._students:
            sure, answers = student.answers([texts[row] for row in left.tolist()])
            if len(rows := left[sure]):
                probabilities[rows], students[rows], left = answers, student.part.name, np.delete(left, sure)
                too_long[rows] = _too_long(student.part.with_held(), [texts[row] for row in rows])
        scores = None
        if rest := [texts[row] for row in left.tolist()]:
            scores = self.scores(rest)
            probabilities[left], too_long[left] = scores.probabilities, _too_long(self._own_parts, rest)
        fits = np.arange(self._width) == probabilities.argmax(axis=1)[:, None]
        if scores and scores.fits is not None:
            fits[left] = scores.fits
        return Reading(*self.with_added_classes(texts, probabilities, fits), students, too_long)

    def with_added_classes(self, texts: Sequence[str], probabilities: Array, fits: Array) -> tuple[Array, Array]:
        """The stages and the students know only the classes that the model was first fitted with."""
        if not (self.sketch and ADDED in self.model.states):
            return probabilities, fits
        return widened(self.model, self.sketch.place(texts), probabilities, fits)

    def watch(self, rows: int) -> Watch | None:
        return Watch(self.sketch, self.assembly, rows, self.model.seed) if self.sketch else None

    def scores(self, texts: Sequence[str]) -> Scores:
        """What the full pipeline makes of cleaned texts, none of which is blank."""
        before = scores = self._score(texts)
        for correct in self._corrections:
            before, scores = scores, correct(texts, scores)
        limit = self.model.states.get(HELD)
        return held_back(self.model.rules, limit["support"], before, scores) if limit else scores

    def chance_of(self, label: str, whole: str, texts: Sequence[str]) -> Array:
        """The label's probability for each cleaned text, from the tier that answers `whole`. None is an example."""
        chances = np.full(len(texts), 1 / len(self._columns))
        if distinct := list(dict.fromkeys(filter(None, texts))):
            self.check_models()
            student = next((one for one in self._students if len(one.answers([whole])[0])), None)
            table = student.own_probabilities(distinct) if student else self.scores(distinct).probabilities
            table, _ = self.with_added_classes(distinct, table, table > 0)
            found = dict(zip(distinct, table[:, self._columns[label]], strict=True))
            chances[list(map(bool, texts))] = [found[text] for text in texts if text]
        return chances

    def clean(self, text: str) -> str:
        return cleaned(self.assembly, [text])[0]

    def views(self, texts: Sequence[str], most: int | None = None) -> list[Array]:
        """The texts' vectors from the encoders of the quickest tiers that have any, or from the first `most`."""
        encoders = general_encoders(self._students_parts) or general_encoders(self._own_parts)
        texts = Cleaning(self.assembly).texts(texts)
        return [part.encode(texts) for part in encoders[:most]]

    def check_models(self, *more: Any) -> None:
        more += (self.sketch.encoder,) if self.sketch else ()
        for part in (*more, *self._cleaners_parts, *self._own_parts, *self._students_parts):
            before, now = self.model.models.get(part.name), part.info()
            if before and (now is None or now.revision != before.revision):
                raise ZscError(
                    f"{part.title} has changed since this model was fitted: it was {before.name} at revision "
                    f"{before.revision[:12]}, and is now at {now.revision[:12] if now else 'none'}. "
                    "Restore it, or fit again."
                )


def _too_long(parts: Sequence[Any], texts: list[str]) -> Array:
    return np.asarray(np.any([np.zeros(len(texts), bool), *(part.too_long(texts) for part in parts)], axis=0))
