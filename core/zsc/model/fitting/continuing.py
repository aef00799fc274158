"""Going on from a saved model, which holds none of the texts that it learnt from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from zsc.contract.credentials import without_secrets
from zsc.contract.errors import ZscError
from zsc.contract.kinds import CLEANER, CLUSTERER, EXPANDER, KNOWLEDGE, LEARNER, REFINER, SCORER, STUDENT, TEACHER
from zsc.contract.task import Label, Task
from zsc.model.fitting.job import Job
from zsc.model.fitting.zero_shot import Base, fit_base
from zsc.model.labels.checking import label_key, named_labels
from zsc.model.labels.questions import question_in
from zsc.model.model import EARLIER, Examples, Known, Model
from zsc.model.texts import text_digest
from zsc.parts.options import plain
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice, warn


def with_more_labels(labels: Iterable[str | Label], more: Iterable[str | Label]) -> list[Label]:
    """A label that is given again keeps its id, and keeps the rest too if it is given by its name alone."""
    found = {label_key(label.id): label for label in named_labels(labels, None)}
    for label in named_labels(more, None) if more else ():
        old = found.setdefault(label_key(label.id), label)
        if [label] != named_labels([label.id], None):
            found[label_key(label.id)] = replace(label, id=old.id)
    return list(found.values())


def goes_on(model: Model, assembly: Assembly, task: Task, given: Examples, *, must: bool) -> bool:
    """It does unless the labels or the method have changed in a way that needs a new fit. If it `must`, that fails."""
    if not (change := _change_of_task(model, task) or _change_of_method(model, assembly)):
        added = ", ".join(repr(label) for label in task.ids if label not in model.ids)
        notice(f"The model keeps what it has learnt, and adds {added or 'any new examples'}.")
        return True
    if must:
        raise ZscError(f"The model cannot go on, because {change}. Leave that change out, or fit a new model.")
    absent = len(model.known.keys() - {text_digest(text).hex() for text in given})
    lacks_texts = model.had_texts and not any(label.texts for label in task.labels)
    if lost := [f"{absent:,} examples"] * bool(absent) + ["labels' made-up texts"] * lacks_texts:
        warn(
            f"This is a new fit, because {change}. It cannot learn from the loaded model's {' and '.join(lost)}: "
            "a saved model holds no texts. To have them count, give them again."
        )
    return False


def base_from(job: Job, start: Model, examples: Examples, rows: int, *, taught: bool) -> Base:
    """The saved model less its students, which would not know of what it learns now.

    To add classes, a new fit to all the labels says which texts are theirs, and the saved model sorts the others.
    """
    recipe = job.assembly.recipe().without(TEACHER.key)
    states = {name: state for name, state in start.states.items() if name != STUDENT.key}
    model = replace(start, recipe=recipe, rules=job.rules, states=states)
    if job.task.ids == start.ids:
        return Base.saved(job, model)
    # Even shares would give the new classes texts that are not theirs.
    new = fit_base(replace(job, task=replace(job.task, balanced=False)), examples, rows, taught=taught)
    deciding = {EARLIER, *(stage.name for stage in job.assembly.scoring_stages())}
    earlier = {"ids": start.ids, "states": {name: states.pop(name) for name in list(states) if name in deciding}}
    model = replace(
        model,
        recipe=new.model.recipe,
        labels=new.model.labels,
        words=new.model.words,
        states={**states, **new.model.states, EARLIER: earlier},
        models={**start.models, **new.model.models},
    )
    return replace(new, model=model, basis=None)


def is_new(known: Known, examples: Examples) -> bool:
    """Whether any of the examples is not among the `known` ones."""
    return any(known.get(text_digest(text).hex()) != labels for text, labels in examples.items())


def _change_of_task(model: Model, task: Task) -> str | None:
    now, adds = {label.id: label for label in task.labels}, len(task.labels) > len(model.labels)
    if gone := [label for label in model.ids if label not in now]:
        return f"its class {gone[0]!r} is no longer among the topics"
    if adds and (model.scale or _is_a_question(model.labels)):
        return f"no class can be added to {'a scale' if model.scale else 'a label and its opposite'}"
    if model.scale != tuple(task.scale):
        return f"it was fitted with its labels as {'a scale' if model.scale else 'topics'}"
    if model.balanced != task.balanced:
        return f"it was fitted {'with' if model.balanced else 'without'} balanced classes"
    # Where classes are added, whatever is said of the others serves to tell them apart.
    for old in () if adds else model.labels:
        if old != replace(now[old.id], texts=old.texts if model.had_texts else now[old.id].texts):
            return f"it was fitted with other names, words or texts for {old.id!r}"
    return None


def _is_a_question(labels: Sequence[Label]) -> bool:
    return len(labels) == 2 and question_in(labels) is not None


def _change_of_method(model: Model, assembly: Assembly) -> str | None:
    """A learner may be added. An older model lacks the options that came later, so only its own are compared."""
    now, before = assembly.recipe(), model.recipe
    kinds = [CLEANER, KNOWLEDGE, EXPANDER, REFINER, SCORER, CLUSTERER]
    kinds += [LEARNER] * any(name in one.states for one in model.layers for name in before.stages[LEARNER.key])
    for kind in kinds:
        if now.stages[kind.key] != before.stages[kind.key]:
            return f"it was fitted with {kind.key} = {', '.join(before.stages[kind.key]) or 'none'}"
    for part in assembly.parts_of((part for kind in kinds for part in assembly.stage(kind)), fit_only=True):
        for option, value in without_secrets(before.tables.get(part.name, {})).items():
            if plain(without_secrets(part.table).get(option)) != plain(value):
                return f"it was fitted with {part.name}.{option} = {plain(value)}"
    return None
