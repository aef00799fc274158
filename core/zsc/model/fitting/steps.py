"""A fit from start to end: the zero-shot model, active learning, learning from the answers, and distillation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from zsc.contract.errors import Remedy
from zsc.contract.kinds import LEARNER
from zsc.model.fitting.active_learning import Answers, as_examples, ask, earlier_answers
from zsc.model.fitting.continuing import base_from, is_new, with_sketch
from zsc.model.fitting.distillation import distil, lesson_rows, students_for
from zsc.model.fitting.estimate import Estimate
from zsc.model.fitting.job import Job
from zsc.model.fitting.learning import learn
from zsc.model.fitting.pipeline_teacher import teacher_of
from zsc.model.fitting.preparation import Prepared
from zsc.model.fitting.zero_shot import Base, fit_base
from zsc.model.model import SKETCH, Model, among
from zsc.runtime.console import notice, warn


class Fit(NamedTuple):
    """A later fit to the same texts can use `base` again."""

    model: Model
    base: Base | None = None
    estimate: Estimate | None = None


def fit(
    prepared: Prepared, answers: Answers, model_answers: Answers, budget: int, *, thorough: bool, earlier: Base | None
) -> Fit:
    """`answers` holds what the teacher said before, and gets its new answers, of which `budget` is the most.

    `model_answers` holds what a model said outside this fit.
    """
    assembly, start = prepared.assembly, prepared.start
    replied, taught = earlier_answers(prepared.task, model_answers), earlier_answers(prepared.task, answers)
    # The user's examples overrule the answers, but not those that were only recalled from a loaded model.
    given = {text: own for text, own in prepared.given.items() if is_new(prepared.known, {text: own})}
    by_model, by_teacher = as_examples(replied, prepared.task), as_examples(taught, prepared.task)
    examples = {**prepared.given, **by_model, **by_teacher, **given}
    teacher = teacher_of(assembly, prepared.teaching, prepared.task.labels, prepared.given)
    job = Job.of(assembly, prepared.task, prepared.given, prepared.rules, prepared.fit_rows, goes_on=bool(start))
    if start and not (teacher or is_new(start.known, examples) or start.ids != prepared.task.ids):
        return Fit(start if SKETCH in start.states else with_sketch(job, start, {}))
    # Unless its stages learn more, a saved model keeps the students that it has, and so its answers.
    keeps_stages = start and not (teacher or is_new(start.first.known, among(start.first.ids, examples)))
    students = [] if thorough or keeps_stages else students_for(job)
    rows = lesson_rows(job, students[-1]) if students else job.fit_rows
    _explain(job, students, rows, has_examples=bool(examples or teacher))

    if start:
        base = base_from(job, start, examples)
    else:
        base = fit_base(job, examples, rows, taught=bool(teacher), earlier=earlier)
    if teacher:
        heard = as_examples(ask(job, base, teacher, budget, examples, taught, answers), job.task)
        examples, by_teacher = {**examples, **heard}, {**by_teacher, **heard}
    # Earlier answers do not say who gave them, so they count as the present teacher's, or else as a person's.
    unsure = by_model.keys() | by_teacher if teacher and teacher.traits.is_model else by_model.keys() - by_teacher
    model_labelled = unsure - given.keys()
    learnt = learn(job, base, examples, model_labelled)
    learnt = learnt.with_little_churn(job, start) if start else learnt
    model = distil(job, learnt.model, examples, [] if learnt.model.tiers else students)

    if students and not model.tiers and not start:
        notice(f"Students follow the full pipeline poorly on these texts, so it reads {len(job.task.texts):,} of them.")
        learnt = learn(job, fit_base(job, examples, job.fit_rows), examples, model_labelled)
        # Students can still save time on the rows beyond those that were fitted.
        more_rows_follow = len(prepared.task.texts) == job.fit_rows
        model = distil(job, learnt.model, examples, students if more_rows_follow else [], fitted_to_all=True)
    if start and start.tiers and not model.tiers:
        notice("The model's students do not know what it has learnt now, so the full pipeline now reads every text.")
    model = with_sketch(job, model, examples, start, len(learnt.base.sample))
    estimate = learnt.estimate(job, examples, chosen=len(examples) > len(given), by_pipeline=bool(prepared.teaching))
    return Fit(replace(model, known={**prepared.known, **model.known}), learnt.base, estimate)


def _explain(job: Job, students: Sequence[Any], rows: int, *, has_examples: bool) -> None:
    if students:
        notice(f"This is a large file, so the full pipeline labels {rows:,} texts for quick students.")
    if has_examples and job.part_needing_examples and job.assembly.stage(LEARNER):
        notice(f"The learner is left out, because {job.part_needing_examples!r} learns from the examples itself.")
    if has_examples and job.task.scale and not job.learner:
        warn(
            "Without a learner, the steps are learnt from the examples alone, and their order has no effect.",
            Remedy("Add $settings.", settings={"learner": "residual"}),
        )
