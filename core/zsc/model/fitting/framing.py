"""Telling what kind of labels these are: topics and a catch-all, the steps of a scale, or the answers to a question."""

from collections.abc import Container, Sequence
from dataclasses import replace

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.kinds import SCORER
from zsc.contract.sentiment import topic_and_tone
from zsc.contract.task import Example, Label, Task
from zsc.model.decisions import Rules
from zsc.model.labels.checking import catch_all_among
from zsc.model.labels.ordinal import check_steps, named_for_a_scorer, recognised_steps
from zsc.model.labels.questions import negation_of, question_in, with_subject
from zsc.model.model import Examples
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice, warn


def with_catch_all(
    assembly: Assembly, labels: Sequence[Label], rules: Rules, topics: Container[str]
) -> tuple[list[Label], Rules]:
    """A label such as Other leaves the topics, and goes to the texts that fit none. Those in `topics` stay."""
    other = catch_all_among([label for label in labels if label.id not in topics])
    rest = [label for label in labels if label != other]
    if other is None or rules.other is not None or not rest:
        return list(labels), rules
    if not assembly.first_stages()[-1].traits.gives_fits:
        warn(f"This pipeline cannot tell that a text fits no label, so {other.id!r} is read as a topic. Use auto.")
        return list(labels), rules
    notice(f"{other.id!r} is for the texts that fit no other label.")
    if len(rest) == 1:
        return [replace(other, names=negation_of(rest[0]).names), *rest], rules
    return rest, replace(rules, other=other.id)


def with_catch_all_as_a_topic(task: Task, examples: Examples, as_given: Sequence[Example]) -> Examples | None:
    """The examples with that label again, if some have it beside others, which a catch-all never is."""
    texts = {text for text, label in as_given if topic_and_tone(label)[0] == task.other}
    if not (task.multi_label and task.other and any(map(examples.__getitem__, texts))):
        return None
    notice(f"Your examples give {task.other!r} beside other labels, so it is a topic after all.")
    return {text: tuple(sorted([*own, task.other])) if text in texts else own for text, own in examples.items()}


def check_scale(assembly: Assembly, steps: Sequence[Label], rules: Rules) -> None:
    check_steps(steps, rules.multi_label)
    [scorer] = assembly.stage(SCORER)
    if not scorer.traits.reads_axes:
        raise ZscError(
            f"A scale needs a scorer that reads scales, and {scorer.name!r} reads only topics. "
            "Use the pipeline auto, fast or multilingual.",
            Remedy("Or add $settings.", settings={"scorer": "blend", "blend.scorers": scorer.name}),
        )


def framed(assembly: Assembly, task: Task, in_order: Sequence[Label], scale: bool | None, *, taught: bool) -> Task:
    """`in_order` has the labels as they were given. `taught` says that there will be examples."""
    [scorer] = assembly.stage(SCORER)
    steps = in_order if scale else ()
    if scale is None and not task.multi_label and (found := recognised_steps(in_order, taught=taught)):
        listed = " < ".join(step.id for step in found)
        if scorer.traits.reads_axes:
            notice(f"The labels are read as a scale: {listed}.", Remedy("For topics, add $scale.", scale=False))
            steps = found
        else:
            notice(f"The labels form a scale, but the scorer {scorer.name!r} reads only topics. auto reads scales.")
    if steps:
        return replace(task, labels=list(map(named_for_a_scorer, task.labels)), scale=tuple(one.id for one in steps))

    labels = with_subject(task.labels, task.about, taught=taught)
    question = question_in(labels)
    if not scorer.traits.reads_axes:
        if question and not taught and not scorer.traits.reads_negation:
            warn(
                f"The scorer {scorer.name!r} reads both labels as topics, so it may not tell {question!r} from its "
                "opposite. Use the pipeline auto, fast or multilingual."
            )
        return replace(task, labels=labels)
    if question and labels == list(task.labels):
        notice(f"zsc asks of each text whether it is {question!r} or not.")
    return replace(task, labels=labels, question=question)
