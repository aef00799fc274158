"""A pipeline as the teacher of another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from zsc.contract.kinds import TEACHER
from zsc.contract.task import Answer, Label, Task
from zsc.model.decisions import Rules
from zsc.model.fitting.job import Job
from zsc.model.fitting.learning import learn
from zsc.model.fitting.preparation import check_before_fitting
from zsc.model.fitting.zero_shot import fit_base
from zsc.model.model import Examples
from zsc.model.predicting.predictor import Predictor
from zsc.model.texts import in_chunks
from zsc.parts.guards import TeacherGuard
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import warn

# The teacher is the slow pipeline, so it is fitted to a sample.
_FIT_ROWS = 1000
# What a kill can lose of a slow pipeline's work.
_CHUNK_ROWS = 5


def teacher_of(
    assembly: Assembly, pipeline: Assembly | None, labels: Sequence[Label], examples: Examples
) -> TeacherGuard | None:
    """The recipe's teacher, which is either one of its parts or the other `pipeline`."""
    if pipeline is None:
        return next(iter(assembly.stage(TEACHER)), None)
    check_before_fitting(pipeline, labels, Rules())
    return TeacherGuard("pipeline", TEACHER, "The teaching pipeline", _PipelineTeacher(pipeline, examples), {}, [])


class _Lesson(NamedTuple):
    predictor: Predictor
    rules: Rules

    def answer(self, texts: Sequence[str], task: Task) -> Iterator[Answer]:
        for chunk in in_chunks(texts, _CHUNK_ROWS):
            yield from (prediction.labels for prediction in self.rules.decide(self.predictor(chunk), task.ids, 1))


@dataclass(frozen=True)
class _PipelineTeacher:
    assembly: Assembly
    examples: Examples

    is_model = True

    @contextmanager
    def lesson(self, task: Task) -> Iterator[_Lesson]:
        rules = Rules(task.multi_label, task.abstain, task.other)
        if rules != Rules() and not self.assembly.first_stages()[-1].traits.gives_fits:
            warn(
                "The teaching pipeline only ranks the labels, so it gives every text just one. "
                "A teacher such as auto, nli or chat can give several or none."
            )
            rules = Rules()
        job = Job.of(self.assembly, replace(task, texts=task.texts[:_FIT_ROWS]), self.examples, rules, _FIT_ROWS)
        model = learn(job, fit_base(job, self.examples, _FIT_ROWS), self.examples).model
        yield _Lesson(Predictor(model, self.assembly), rules)
