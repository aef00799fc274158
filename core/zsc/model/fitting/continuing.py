"""Going on from a saved model, which holds none of the texts that it learnt from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from zsc.contract.capabilities import DependsOnLabels
from zsc.contract.credentials import without_secrets
from zsc.contract.errors import ZscError
from zsc.contract.kinds import CLEANER, CLUSTERER, EXPANDER, KNOWLEDGE, LEARNER, REFINER, SCORER, SENTIMENT, TEACHER
from zsc.contract.task import Label, Task
from zsc.model.fitting.job import Job
from zsc.model.fitting.label_words import credited, find_words, with_written_labels
from zsc.model.fitting.zero_shot import Base
from zsc.model.labels.checking import label_key, named_labels
from zsc.model.labels.questions import question_in
from zsc.model.model import ADDED, SKETCH, Examples, Known, Model
from zsc.model.texts import draw_sample, text_digest
from zsc.model.waves import added_classes
from zsc.model.waves.sketch import SKETCH_ROWS, Sketch
from zsc.parts.guards import blamed_on
from zsc.parts.options import NONE, plain
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice, warn

_ROWS_READ, _MOST_MET = 2000, 200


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
    if not (change := _change_of_task(model, task) or _change_of_method(model, assembly, task)):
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


def base_from(job: Job, start: Model, examples: Examples) -> Base:
    """The saved model, with a detector for each of the job's classes that it lacks."""
    model = replace(start, recipe=job.assembly.recipe().without(TEACHER.key), rules=job.rules)
    if job.task.ids == start.ids:
        return Base.saved(job, model)
    model = model if SKETCH in model.states else with_sketch(job, model, {})
    if not (sketch := Sketch.of(model, job.assembly)):
        raise ZscError(
            "A class can be added only to a model whose scorer or clusterer holds an encoder, and this one has none. "
            "Fit a new model with all the labels."
        )
    task, sources = with_written_labels(job.assembly, job.clean_task)
    found = credited(find_words(job.assembly, task), sources).words
    words = {label: start.words.get(label) or tuple(found[label]) for label in task.ids}
    names = {label: added_classes.name_vector(sketch, own) for label, own in found.items()}
    texts = sketch.place(draw_sample(task.texts, _ROWS_READ, task.seed))
    earlier = sketch.points[: None if SKETCH in start.states else 0]
    added = dict(start.states.get(ADDED, {}))
    for label in (label for label in task.labels if label.id not in start.words):
        known = [*label.texts, *(text for text, own in job.cleaning.examples(examples).items() if label.id in own)]
        rivals = np.array([name for other, name in names.items() if other != label.id])
        added[label.id] = added_classes.fit_detector(
            names[label.id], rivals, sketch.place(known), texts, earlier, several=job.rules.multi_label
        )
    labels = tuple(start.labels[start.ids.index(one.id)] if one.id in start.words else one for one in job.task.labels)
    return Base.saved(job, replace(model, labels=labels, words=words, states={**model.states, ADDED: added}))


def with_added_classes_taught(job: Job, model: Model, examples: Examples) -> Model:
    """Every example says of each added class whether the text is one of its own."""
    if not (examples and ADDED in model.states and (sketch := Sketch.of(model, job.assembly))):
        return model
    # An example from before a class was added says nothing of it.
    new = job.cleaning.examples(_new(model.known, examples))
    points = sketch.place(list(new))
    added = {
        label: added_classes.with_examples(detector, points, np.array([label in own for own in new.values()]))
        for label, detector in model.states[ADDED].items()
    }
    return replace(model, states={**model.states, ADDED: added})


def with_sketch(job: Job, model: Model, examples: Examples, start: Model | None = None, read: int = 0) -> Model:
    """The model, with a sketch of the job's texts, or of no more than the pipeline has `read`.

    One that has a sketch meets only its new examples and the texts of its new classes, so that a topic stays
    unfamiliar until the model has been told of it.
    """
    if not (sketch := Sketch.of(model, job.assembly)):
        rows = read if 0 < read < min(SKETCH_ROWS, len(job.clean_task.texts)) else SKETCH_ROWS
        texts = draw_sample([*job.clean_task.texts, *job.cleaning.examples(examples)], rows, job.task.seed)
        sketch = Sketch.new(model, job.assembly, texts)
    elif start and SKETCH in start.states:
        new = job.cleaning.examples(_new(start.known, examples))
        sketch = sketch.with_more(sketch.place(draw_sample(new, _MOST_MET, job.task.seed)))
        for label in (label for label in model.ids if label not in start.words):
            points = sketch.place(draw_sample(job.clean_task.texts, _ROWS_READ, job.task.seed))
            sketch = sketch.with_more(points[added_classes.are_taken(model.states[ADDED][label], points)][:_MOST_MET])
    return (
        replace(model, states={**model.states, SKETCH: sketch.state}).with_models([sketch.encoder]) if sketch else model
    )


def is_new(known: Known, examples: Examples) -> bool:
    """Whether any of the examples is not among the `known` ones."""
    return bool(_new(known, examples))


def _new(known: Known, examples: Examples) -> Examples:
    return {text: own for text, own in examples.items() if known.get(text_digest(text).hex()) != own}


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
    # Where classes are added, whatever is said of the others serves to tell the new from them.
    for old in () if adds else model.labels:
        if old != replace(now[old.id], texts=old.texts if model.had_texts else now[old.id].texts):
            return f"it was fitted with other names, words or texts for {old.id!r}"
    return None


def _is_a_question(labels: Sequence[Label]) -> bool:
    return len(labels) == 2 and question_in(labels) is not None


def _change_of_method(model: Model, assembly: Assembly, task: Task) -> str | None:
    """A learner or tones may be added. An older model lacks later options, so only its own are compared."""
    now, before = assembly.recipe(), model.recipe
    kinds = [CLEANER, KNOWLEDGE, EXPANDER, REFINER, SCORER, CLUSTERER]
    kinds += [kind for kind in (LEARNER, SENTIMENT) if any(name in model.states for name in before.stages[kind.key])]
    for kind in kinds:
        if now.stages[kind.key] != before.stages[kind.key]:
            return f"it was fitted with {kind.key} = {', '.join(before.stages[kind.key]) or 'none'}"
    for part in assembly.parts_of((part for kind in kinds for part in assembly.stage(kind)), fit_only=True):
        # The fit itself set these: a cleaner's from the labels, and a revision that was left open.
        with blamed_on(part.title):
            own = [*part.part.options_for(task)] if isinstance(part.part, DependsOnLabels) else []
        own += ["revision"] * (part.name in model.models and part.table.get("revision") in (None, NONE))
        for option, value in without_secrets(before.tables.get(part.name, {})).items():
            if option not in own and plain(without_secrets(part.table).get(option)) != plain(value):
                return f"it was fitted with {part.name}.{option} = {plain(value)}"
    return None
