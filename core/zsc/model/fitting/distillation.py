"""The last step of a fit: quick students learn to answer as the pipeline does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from zsc.contract.kinds import STUDENT
from zsc.contract.task import Array, State, Task
from zsc.model.fitting.deferral import deferral_rule
from zsc.model.fitting.job import Job
from zsc.model.fitting.training_data import with_examples
from zsc.model.model import Examples, Model, among
from zsc.model.predicting.cascade import Guesser, Guesses, Student, fingerprints, no_opinion
from zsc.model.predicting.familiarity import fit_familiarity
from zsc.model.predicting.predictor import Predictor, Reading
from zsc.model.texts import draw_sample, in_chunks

LARGE_ROWS = 5000
"""A file with fewer distinct texts is read whole, since students would save little."""
# With fewer texts for each label, the full pipeline itself is less accurate than on the whole file.
_LESSON_ROWS, _ROWS_A_LABEL = 1500, 120
_FOLDS = 3
# A fit to a sample costs some accuracy, which is a poor bargain unless a student answers this share of the rest.
_WORTH_A_SMALL_FIT = 0.5
# After a student that answers this share, a slower one could save little more than its trial would cost.
_GOOD_ENOUGH = 0.75


def students_for(job: Job) -> list[Any]:
    """The recipe's students, quickest first, if the file is large enough for them to save time."""
    students, rows = job.assembly.stage(STUDENT), len(job.task.texts)
    if not students or rows < max(LARGE_ROWS, 2 * _usual_rows(job)) or rows <= lesson_rows(job, students[-1]):
        return []
    # A model that cannot be had stops the run before any encoding. Those of later rivals may never be needed.
    front, rivals = _front_and_rivals(job, students)
    for part in job.assembly.parts_of([*front, rivals[0]], fit_only=True):
        part.info()
    return students


def lesson_rows(job: Job, student: Any) -> int:
    """How many texts the tiers behind this student label for it."""
    return max(_usual_rows(job), int(student.traits.examples_wanted))


def distil(
    job: Job, model: Model, examples: Examples, students: Sequence[Any], *, fitted_to_all: bool = False
) -> Model:
    """The model, with the students that are worth asking in front. Each learns from those behind it.

    Unless the model was `fitted_to_all` of the texts, it gets none if no student answers enough of them.
    """
    task = replace(job.clean_task, labels=model.first.labels)
    # The cleaners can leave few different texts of many.
    if not students or len(task.texts) < _LESSON_ROWS // _FOLDS:
        return model
    examples = among(task.ids, job.cleaning.examples(examples))
    front, rivals = _front_and_rivals(job, students)

    def texts_for(student: Any) -> list[str]:
        """Its lesson. For no student, all the texts."""
        rows = lesson_rows(job, student) if student and not fitted_to_all else len(task.texts)
        return draw_sample(task.texts, rows, task.seed)

    def course(student: Any) -> _Course:
        return _Course(student, Predictor(model.first, job.assembly), task, texts_for(student), examples)

    tried = [course(rivals[0])]
    while tried[-1].share < _GOOD_ENOUGH and len(tried) < len(rivals):
        tried.append(course(rivals[len(tried)]))
    best = max(tried, key=lambda one: one.share)
    if best.share < _WORTH_A_SMALL_FIT and not fitted_to_all:
        return model
    for ahead in *reversed(front), None:
        # The tiers must answer these texts in any case, so the labels for what it hands back cost nothing more.
        if tier := best.practised(texts_for(ahead)):
            model = model.with_tiers([tier, *model.tiers]).with_models(best.student.with_held())
        best = course(ahead) if ahead else best
    return model


def _usual_rows(job: Job) -> int:
    return max(_LESSON_ROWS, _ROWS_A_LABEL * len(job.task.labels))


def _front_and_rivals(job: Job, students: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The students whose lesson is the last one's are rivals for the tier before the full pipeline."""
    rivals = [one for one in students if lesson_rows(job, one) == lesson_rows(job, students[-1])]
    return [one for one in students if one not in rivals], rivals


class _Course:
    """What the `teacher` tells one student: its labels for a random `lesson`, and later for what is handed back."""

    def __init__(self, student: Any, teacher: Predictor, task: Task, lesson: Sequence[str], examples: Examples) -> None:
        self.student, self._teacher, self._task, self._lesson, self._examples = student, teacher, task, lesson, examples
        self._answers = teacher.read(lesson)
        self._labels = self._labels_in(self._answers, lesson)
        self._tier = self._examined()

    @property
    def share(self) -> float:
        """How many of the rows it would answer."""
        return float(self._tier["share"]) if self._tier else 0

    def practised(self, texts: Sequence[str]) -> State | None:
        """The student as a tier, after it has learnt from those of the texts that it handed back, if it is any use."""
        if not self._tier:
            return None
        new = [text for text in texts if text not in self._labels and text not in self._examples]
        sure, _ = Student.of(self.student, self._tier, len(self._task.labels)).answers(new)
        if not (handed_back := [new[row] for row in np.delete(np.arange(len(new)), sure)]):
            return self._tier
        self._labels |= self._labels_in(self._teacher.read(handed_back), handed_back)
        return self._examined() or self._tier

    def _given(self, answers: Reading) -> Array:
        return self._teacher.model.rules.given(answers.probabilities, answers.fits)

    def _labels_in(self, answers: Reading, texts: Sequence[str]) -> dict[str, tuple[str, ...]]:
        ids = self._task.ids
        labels = (tuple(ids[column] for column in np.flatnonzero(row)) for row in self._given(answers))
        return dict(zip(texts, labels, strict=True))

    def _learnt(self, without: Sequence[str] = ()) -> State:
        taught = {**self._labels, **self._examples}
        for text in without:
            del taught[text]
        task = with_examples(replace(self._task, texts=draw_sample(taught, len(taught), self._task.seed)), taught)
        blank = no_opinion(len(task.texts), len(task.labels))
        state: State = self.student.learn(self._teacher.model.words, task, blank)[0]
        return state

    def _examined(self) -> State | None:
        """Its trust is measured on the lesson alone, since the texts that it hands back are no fair sample."""
        lesson, answers, rules = self._lesson, self._answers, self._teacher.model.rules
        one_label = not (rules.multi_label or rules.withholds)
        folds = in_chunks(lesson, -(-len(lesson) // _FOLDS))
        tried = [Guesser(self.student, self._learnt(fold), len(self._task.labels), one_label)(fold) for fold in folds]
        probabilities, leads = map(np.concatenate, zip(*tried, strict=True))
        runs, is_familiar = fit_familiarity(lesson, answers.probabilities, answers.fits, leads)
        guesses, in_front = Guesses(probabilities, leads * is_familiar), bool(self._teacher.model.tiers)
        trust = deferral_rule(guesses, answers.probabilities, self._given(answers), in_front=in_front)
        about = {"name": self.student.name, "one_label": one_label, "seen": np.sort(fingerprints(list(self._labels)))}
        return trust and {**about, "learnt": self._learnt(), **runs, **trust}
