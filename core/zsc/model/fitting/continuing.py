"""Deciding whether a fit goes on from a loaded model, which holds none of the texts that it learnt from."""

from zsc.contract.credentials import without_secrets
from zsc.contract.kinds import CLEANER, CLUSTERER, EXPANDER, KNOWLEDGE, LEARNER, REFINER, SCORER
from zsc.contract.task import Task
from zsc.model.model import Examples, Known, Model
from zsc.model.texts import text_digest
from zsc.parts.options import plain
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice, warn


def goes_on(model: Model, assembly: Assembly, task: Task, given: Examples) -> bool:
    """It does if a new fit to these texts would know less than the model, and the labels and method are the same."""
    absent = len(model.known.keys() - {text_digest(text).hex() for text in given})
    lacks_texts = model.had_texts and not any(label.texts for label in task.labels)
    if not (absent or lacks_texts) and 0 < model.rows <= len({*task.texts, *given}):
        return False
    if _has_the_same_task(model, task) and _has_the_same_method(model, assembly):
        notice("The model keeps what it has learnt, and adds any new examples. To start afresh, make a new Classifier.")
        return True
    if lost := [f"{absent:,} examples"] * bool(absent) + ["labels' made-up texts"] * lacks_texts:
        warn(
            f"The labels or the method have changed, so the new fit cannot learn from the loaded model's "
            f"{' and '.join(lost)}: a saved model holds no texts. To have them count, give them again."
        )
    return False


def is_new(known: Known, examples: Examples) -> bool:
    """Whether any of the examples is not among the `known` ones."""
    return any(known.get(text_digest(text).hex()) != labels for text, labels in examples.items())


def _has_the_same_task(model: Model, task: Task) -> bool:
    before = model.labels, model.balanced, model.about, model.scale, model.rules.multi_label
    return before == (tuple(task.labels), task.balanced, task.about, tuple(task.scale), task.multi_label)


def _has_the_same_method(model: Model, assembly: Assembly) -> bool:
    """A learner may be added. An older model lacks the options that came later, so only its own are compared."""
    now, before = assembly.recipe(), model.recipe
    kinds = [CLEANER, KNOWLEDGE, EXPANDER, REFINER, SCORER, CLUSTERER]
    kinds += [LEARNER] * any(name in model.states for name in before.stages[LEARNER.key])
    if any(now.stages[kind.key] != before.stages[kind.key] for kind in kinds):
        return False
    parts = assembly.parts_of((part for kind in kinds for part in assembly.stage(kind)), fit_only=True)
    return all(
        plain(without_secrets(part.table).get(option)) == plain(value)
        for part in parts
        for option, value in without_secrets(before.tables.get(part.name, {})).items()
    )
