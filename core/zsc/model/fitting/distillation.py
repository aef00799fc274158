"""The last step of a fit: quick students learn to answer as the pipeline does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from zsc.contract.kinds import STUDENT
from zsc.contract.task import State, Task
from zsc.model.fitting.deferral import deferral_rule
from zsc.model.fitting.job import Job
from zsc.model.fitting.query_strategy import POOL_ROWS
from zsc.model.fitting.training_data import with_examples
from zsc.model.model import Examples, Model, among
from zsc.model.predicting.cascade import Guesser, Guesses, fingerprints, no_opinion
from zsc.model.predicting.familiarity import fit_familiarity
from zsc.model.predicting.predictor import Predictor, Reading
from zsc.model.texts import draw_sample, in_chunks

LARGE_ROWS = 5000
"""A file with fewer distinct texts is read whole, since students would save little."""
# With fewer texts for each label, the full pipeline itself is less accurate than on the whole file.
_LESSON_ROWS, _ROWS_A_LABEL = 1500, 120
_FOLDS = 3


def students_for(job: Job) -> list[Any]:
    """The recipe's students, quickest first, if the file is large enough for them to save time."""
    students, rows = job.assembly.stage(STUDENT), len(job.task.texts)
    if not students or rows < max(LARGE_ROWS, 2 * _usual_rows(job)) or rows <= lesson_rows(job, students[-1]):
        return []
    # A model that cannot be had stops the run before any encoding.
    for part in job.assembly.parts_of(students):
        part.info()
    return students


def lesson_rows(job: Job, student: Any) -> int:
    """How many texts the tiers behind this student label for it."""
    return max(_usual_rows(job), int(student.traits.examples_wanted))


def distil(
    job: Job, model: Model, examples: Examples, students: Sequence[Any], *, rows: int = 0, least_share: float = 0
) -> Model:
    """The model, with the students that are worth asking in front. Each learns from those behind it.

    A lesson has at least `rows` texts. If the last student would answer under `least_share` of the rows, none is kept.
    """
    task = replace(job.clean_task, labels=model.first.labels)
    examples = among(task.ids, job.cleaning.examples(examples))
    for student in reversed(students):
        lesson = draw_sample(task.texts, max(rows, lesson_rows(job, student)), task.seed)
        # The cleaners can leave few different texts of many.
        if len(lesson) < _LESSON_ROWS // _FOLDS:
            break
        tier = _as_tier(student, model, task, lesson, Predictor(model.first, job.assembly).read(lesson), examples)
        if not model.tiers and (tier["share"] if tier else 0) < least_share:
            break
        if tier:
            model = model.with_tiers([tier, *model.tiers]).with_models(student.with_held())
    return model


def _usual_rows(job: Job) -> int:
    return max(_LESSON_ROWS, _ROWS_A_LABEL * len(job.task.labels))


def _as_tier(
    student: Any, model: Model, task: Task, lesson: Sequence[str], answers: Reading, examples: Examples
) -> State | None:
    """The student as a tier of the cascade, unless it would answer too few rows to be worth asking."""
    given = model.rules.given(answers.probabilities, answers.fits)
    labels = [tuple(task.ids[column] for column in np.flatnonzero(row)) for row in given]
    in_lesson = {*lesson, *examples}
    # The last come first, as in `draw_sample`, since those are the texts that the next student's lesson has.
    pool = list(islice((text for text in reversed(task.texts) if text not in in_lesson), POOL_ROWS))

    def learnt(without: Sequence[str] = ()) -> State:
        taught = {**dict(zip(lesson, labels, strict=True)), **examples}
        for text in without:
            del taught[text]
        own = with_examples(replace(task, texts=[*pool, *draw_sample(taught, len(taught), task.seed)]), taught)
        state: State = student.learn(model.first.words, own, no_opinion(len(own.texts), len(task.labels)))[0]
        return state

    folds = in_chunks(lesson, -(-len(lesson) // _FOLDS))
    tried = [Guesser(student, learnt(fold), len(task.labels))(fold) for fold in folds]
    probabilities, leads = map(np.concatenate, zip(*tried, strict=True))
    runs, is_familiar = fit_familiarity(lesson, answers.probabilities, answers.fits, leads)
    trust = deferral_rule(Guesses(probabilities, leads * is_familiar), answers.probabilities, given)
    seen = np.sort(fingerprints(lesson))
    return trust and {"name": student.name, "learnt": learnt(), "seen": seen, **runs, **trust}
