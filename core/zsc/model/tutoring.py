"""Teaching a recipe's students to answer as the pipeline does, and finding how far each can be trusted."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from zsc.contract.kinds import STUDENT
from zsc.contract.task import Array, State, Task
from zsc.model.cascade import Guesser, Guesses, fingerprints, no_opinion
from zsc.model.choosing import POOL_ROWS
from zsc.model.model import Model
from zsc.model.predictor import Predictor, Reading
from zsc.model.texts import draw_sample
from zsc.model.training_data import with_examples
from zsc.model.trust import trust_in
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice

LARGE_ROWS = 5000
"""A file with fewer distinct texts is read whole, since students would save little."""
# With fewer texts for each label, the full pipeline itself is less accurate than on the whole file.
_LESSON_ROWS, _ROWS_A_LABEL = 1500, 120
_FOLDS = 3


class Tutor:
    """Knows whether a task is large enough for students, and teaches them once the pipeline is fitted."""

    def __init__(self, assembly: Assembly, task: Task, *, thorough: bool) -> None:
        self._assembly = assembly
        self._usual_rows = max(_LESSON_ROWS, _ROWS_A_LABEL * len(task.labels))
        is_large = len(task.texts) >= max(LARGE_ROWS, 2 * self._usual_rows)
        self._students = assembly.stage(STUDENT) if is_large and not thorough and _may_be_imitated(assembly) else []
        # A model that cannot be had stops the run before any encoding.
        for part in assembly.parts_of(self._students):
            part.info()

    @property
    def rows_read(self) -> int | None:
        """How many texts the full pipeline is fitted to and labels for its student. None if there are no students."""
        return self._rows_for(self._students[-1]) if self._students else None

    def with_students(self, model: Model, task: Task) -> Model:
        """Each student learns from the tiers behind it. `task` has the cleaned texts, and no examples."""
        if self._students:
            notice("This is a large file, so the full pipeline teaches quicker students to answer its easy rows.")
        for student in reversed(self._students):
            lesson = draw_sample(task.texts, self._rows_for(student), task.seed)
            answers = Predictor(model, self._assembly).read(lesson)
            if tier := _taught(student, model, task, lesson, answers):
                model = model.with_tiers([tier, *model.tiers]).with_models(student.with_held())
        return model

    def _rows_for(self, student: Any) -> int:
        return max(self._usual_rows, getattr(student.part, "examples_wanted", 0))


def _may_be_imitated(assembly: Assembly) -> bool:
    """A plugin that was added to a pipeline may have to see every text, so it has students only if they were named."""
    parts = assembly.parts_of(assembly.scoring_stages())
    return not assembly.is_inherited(STUDENT) or all(assembly.registry.is_built_in(type(one.part)) for one in parts)


def _taught(student: Any, model: Model, task: Task, lesson: Sequence[str], answers: Reading) -> State | None:
    """The student as a tier of the cascade, unless it would answer too few rows to be worth asking."""
    given = model.rules.given(answers.probabilities, answers.fits)
    labels = [tuple(task.ids[column] for column in np.flatnonzero(row)) for row in given]
    in_lesson = set(lesson)
    # The last come first, as in `draw_sample`, since those are the texts that the next student's lesson has.
    pool = list(islice((text for text in reversed(task.texts) if text not in in_lesson), POOL_ROWS))

    def learnt(rows: Array) -> State:
        examples = {lesson[row]: labels[row] for row in rows}
        own = with_examples(replace(task, texts=[*pool, *examples]), examples)
        state: State = student.learn(model.words, own, no_opinion(len(own.texts), len(task.labels)))[0]
        return state

    every = np.arange(len(lesson))
    folds = [
        Guesser(student, learnt(np.delete(every, fold)), len(task.labels))([lesson[row] for row in fold])
        for fold in np.array_split(every, _FOLDS)
    ]
    trust = trust_in(Guesses(*map(np.concatenate, zip(*folds, strict=True))), answers.probabilities, given)
    return trust and {"name": student.name, "learnt": learnt(every), "seen": np.sort(fingerprints(lesson)), **trust}
