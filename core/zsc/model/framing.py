"""Telling the parts what kind of labels these are: topics, the steps of a scale, or the answers to a question."""

from collections.abc import Sequence
from dataclasses import replace

from zsc.contract.errors import ZscError
from zsc.contract.kinds import SCORER
from zsc.contract.task import Label, Task
from zsc.model.questions import question_in, with_subject
from zsc.model.scales import suggest_scale
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import warn


def check_reads_a_scale(assembly: Assembly) -> None:
    [scorer] = assembly.stage(SCORER)
    if not scorer.reads_axes:
        inner = f" --set blend.scorers={scorer.name}"
        raise ZscError(
            f"--scale needs a scorer that reads scales, and {scorer.name!r} reads only topics. "
            f"Use the pipeline auto, fast or multilingual, or add --set scorer=blend{inner}."
        )


def framed(assembly: Assembly, task: Task, steps: Sequence[Label], *, taught: bool) -> Task:
    """`steps` are the labels in order if they are a scale. `taught` says that there will be examples."""
    if steps:
        return replace(task, scale=tuple(label.id for label in steps))
    labels = with_subject(task.labels, task.about, taught=taught)
    question = question_in(labels)
    [scorer] = assembly.stage(SCORER)
    if not scorer.reads_axes:
        if question and not taught and not getattr(scorer.part, "reads_negation", False):
            warn(
                f"The scorer {scorer.name!r} reads both labels as topics, so it may not tell {question!r} from its "
                "opposite. Use the pipeline auto, fast or multilingual."
            )
        return replace(task, labels=labels)
    if not taught and not task.multi_label:
        suggest_scale(labels)
    return replace(task, labels=labels, question=question)
