"""Fitting a recipe's stages to a task."""

from collections.abc import Mapping, Sequence

from zsc.contract.task import Label, State, Task
from zsc.model.decisions import Rules
from zsc.model.label_words import credited, find_words, with_written_labels
from zsc.model.model import Model
from zsc.parts.guards import check_parts
from zsc.recipes.assembly import Assembly


def check_before_fitting(assembly: Assembly, labels: Sequence[Label], rules: Rules) -> None:
    """Find every mistake that shows without a model."""
    assembly.recipe()
    assembly.registry.warn_of_failures()
    assembly.warn_of_an_idle_encoder()
    check_parts(assembly.built.values())
    rules.check([label.id for label in labels], assembly.scoring_stages())


def fit(assembly: Assembly, task: Task, known: Mapping[str, tuple[str, ...]], rules: Rules, fit_rows: int) -> Model:
    # First, so that a model that cannot be had stops the run before any encoding.
    models = {part.name: info for part in assembly.scoring_parts() if (info := part.info())}
    labels = tuple(task.labels)
    task, sources = with_written_labels(assembly, task)
    wording = find_words(assembly, task)
    words = wording.words
    scorer, *clusterers = assembly.scoring_stages()
    states: dict[str, State] = {scorer.name: scorer.fit(words, task)}
    for clusterer in clusterers:
        scores = scorer.load(states[scorer.name], len(task.labels))(task.texts)
        states[clusterer.name] = clusterer.fit(words, task, scores)

    recipe = assembly.recipe()
    # Pinned, so that a saved model still opens when the hub has a newer revision.
    pins = {name: {"revision": info.revision} for name, info in models.items() if "revision" in recipe.tables[name]}
    return Model(
        recipe=recipe.with_options(pins),
        labels=labels,
        words={label: tuple(own) for label, own in credited(wording, sources).words.items()},
        rules=rules,
        states=states,
        models=models,
        known=known,
        balanced=task.balanced,
        seed=task.seed,
        fit_rows=fit_rows,
    )
