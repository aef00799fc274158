"""Teaching a recipe's students to answer as the pipeline does, and finding how far each can be trusted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from zsc.contract.kinds import KINDS, STUDENT
from zsc.contract.task import State, Task
from zsc.model.cascade import Guesser, Guesses, fingerprints, no_opinion
from zsc.model.choosing import POOL_ROWS
from zsc.model.familiarity import fit_familiarity
from zsc.model.fitting import Fitted, Fitter
from zsc.model.model import Model
from zsc.model.predictor import Predictor, Reading
from zsc.model.texts import draw_sample, in_chunks
from zsc.model.training_data import Examples, with_examples
from zsc.model.trust import trust_in
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice

LARGE_ROWS = 5000
"""A file with fewer distinct texts is read whole, since students would save little."""
# With fewer texts for each label, the full pipeline itself is less accurate than on the whole file.
_LESSON_ROWS, _ROWS_A_LABEL = 1500, 120
_FOLDS = 3
# A fit to a sample costs some accuracy, which is a poor bargain unless the student answers this share of the rest.
_WORTH_A_SMALL_FIT = 0.5


class Tutor:
    """Knows whether a task is large enough for students, and teaches them once the pipeline is fitted."""

    def __init__(self, assembly: Assembly, task: Task, fit_rows: int, *, thorough: bool) -> None:
        self._assembly, students, rows = assembly, assembly.stage(STUDENT), len(task.texts)
        self._usual_rows, self._more_rows_follow = max(_LESSON_ROWS, _ROWS_A_LABEL * len(task.labels)), rows == fit_rows
        is_large = students and rows >= max(LARGE_ROWS, 2 * self._usual_rows) and rows > self._rows_for(students[-1])
        self._students = students if is_large and not thorough and _may_be_imitated(assembly) else []
        # A model that cannot be had stops the run before any encoding.
        for part in assembly.parts_of(self._students):
            part.info()
        if self._students:
            notice(f"This is a large file, so the full pipeline labels {self.rows_read:,} texts for quick students.")

    @property
    def rows_read(self) -> int | None:
        """How many texts the full pipeline is fitted to and labels for its student. None if there are no students."""
        return self._rows_for(self._students[-1]) if self._students else None

    def with_students(self, fitter: Fitter, fit: Callable[[], Fitted], examples: Examples) -> Fitted:
        """What `fit` makes with the fitter, and in front of it the students that are worth asking."""
        fitted, students = fit(), self._students
        if not _may_be_imitated(self._assembly):
            return fitted._replace(model=self._without_students(fitted.model))
        if not students:
            return fitted
        task, clean = fitter.clean_task, fitter.cleaned(examples)
        model = self._taught(students[-1:], fitted.model, task, clean)
        if model.tiers and model.tiers[0]["share"] >= _WORTH_A_SMALL_FIT:
            return fitted._replace(model=self._taught(students[:-1], model, task, clean))

        notice(f"Students follow the full pipeline poorly on these texts, so it reads {len(task.texts):,} of them.")
        fitter.read_all()
        fitted, self._usual_rows = fit(), len(task.texts)
        return fitted._replace(model=self._taught(students * self._more_rows_follow, fitted.model, task, clean))

    def _taught(self, students: Sequence[Any], model: Model, task: Task, examples: Examples) -> Model:
        """Each student learns from the tiers behind it, and from the `examples`. All the texts are cleaned."""
        for student in reversed(students):
            lesson = draw_sample(task.texts, self._rows_for(student), task.seed)
            # The cleaners can leave few different texts of many.
            if len(lesson) < _LESSON_ROWS // _FOLDS:
                break
            answers = Predictor(model, self._assembly).read(lesson)
            if tier := _as_tier(student, model, task, lesson, answers, examples):
                model = model.with_tiers([tier, *model.tiers]).with_models(student.with_held())
        return model

    def _without_students(self, model: Model) -> Model:
        """A saved recipe names its students as a user would, so a new fit would no longer leave them out."""
        assembly = self._assembly
        needed = set(assembly.parts_of(part for kind in KINDS.values() for part in assembly.stage(kind)))
        spare = {part.name for part in assembly.parts_of(assembly.stage(STUDENT)) if part not in needed}
        tables = {name: table for name, table in model.recipe.tables.items() if name not in spare}
        return replace(model, recipe=replace(model.recipe.without(STUDENT.key), tables=tables))

    def _rows_for(self, student: Any) -> int:
        return max(self._usual_rows, getattr(student.part, "examples_wanted", 0))


def _may_be_imitated(assembly: Assembly) -> bool:
    """A plugin that was added to a pipeline may have to see every text, so it has students only if they were named."""
    parts = assembly.parts_of(assembly.scoring_stages())
    return not assembly.is_inherited(STUDENT) or all(assembly.registry.is_built_in(type(one.part)) for one in parts)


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
        state: State = student.learn(model.words, own, no_opinion(len(own.texts), len(task.labels)))[0]
        return state

    folds = in_chunks(lesson, -(-len(lesson) // _FOLDS))
    tried = [Guesser(student, learnt(fold), len(task.labels))(fold) for fold in folds]
    probabilities, leads = map(np.concatenate, zip(*tried, strict=True))
    runs, is_familiar = fit_familiarity(lesson, answers.probabilities, answers.fits, leads)
    trust = trust_in(Guesses(probabilities, leads * is_familiar), answers.probabilities, given)
    seen = np.sort(fingerprints(lesson))
    return trust and {"name": student.name, "learnt": learnt(), "seen": seen, **runs, **trust}
