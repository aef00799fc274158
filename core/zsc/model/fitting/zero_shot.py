"""The first step of a fit: the scorer and the clusterer, which see examples only if no learner follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

from zsc.contract.kinds import CLEANER, TEACHER
from zsc.contract.task import Scores, State, Task, Word
from zsc.model.fitting.job import Job
from zsc.model.fitting.label_words import credited, find_words, with_written_labels
from zsc.model.fitting.training_data import with_examples
from zsc.model.model import Examples, Model
from zsc.model.texts import draw_sample
from zsc.parts.scoring import TextScores, rows_of, stacked


@dataclass(frozen=True)
class Base:
    """A model that a learner can build on, and what its parts were given. `sample` has the unlabelled texts."""

    model: Model
    task: Task
    words: Mapping[str, Sequence[Word]]
    sample: Sequence[str]
    # All that the states depend on. It is None for a saved model.
    basis: object = None
    _scores: dict[str, TextScores] = field(default_factory=dict)

    @classmethod
    def saved(cls, job: Job, model: Model) -> Self:
        task = replace(job.clean_task, labels=model.first.labels)
        return cls(_with_models(job, model), task, model.first.words, task.texts)

    def scores(self, job: Job, texts: Sequence[str]) -> Scores:
        """What the scorer and the clusterer make of cleaned texts, each of which is scored only once."""
        if new := [text for text in texts if text not in self._scores]:
            scores: list[Scores] = []
            for stage in job.assembly.first_stages():
                scores = [stage.load(self.model.states[stage.name], len(self.task.labels))(new, *scores)]
            self._scores.update(zip(new, rows_of(scores[0]), strict=True))
        return stacked([self._scores[text] for text in texts])


def fit_base(job: Job, examples: Examples, rows: int, *, taught: bool = False, earlier: Base | None = None) -> Base:
    """Fit the stages to `rows` of the texts. `taught` says that a teacher will give more examples.

    The stages see the examples' labels only if there is no learner. If an `earlier` fit had just the same to work
    on, its states are used again.
    """
    assembly, clean = job.assembly, job.cleaning.examples(examples)
    sample = draw_sample(job.clean_task.texts, rows, job.task.seed)
    if job.learner:
        # The texts are the same whichever of them have labels.
        texts = draw_sample(chain(sample, clean), rows, job.task.seed)
        task = replace(job.task, texts=texts, learner_follows=bool(examples) or taught)
    else:
        task = with_examples(replace(job.task, texts=sample), clean)
    # First, so that a model that cannot be had stops the run before any encoding.
    identities = [part.identity() for part in assembly.parts_of(assembly.first_stages())]
    task, sources = with_written_labels(assembly, task)
    wording = find_words(assembly, task)
    basis = identities, wording.words, replace(task, learner_follows=False)
    # A last stage gives its warnings only while it is fitted.
    reused = earlier if earlier and earlier.basis == basis and task.learner_follows else None

    model = Model(
        recipe=assembly.recipe().without(TEACHER.key),
        labels=tuple(job.task.labels),
        words={label: tuple(own) for label, own in credited(wording, sources).words.items()},
        rules=job.rules,
        states=reused.model.states if reused else _fit_stages(job, wording.words, task),
        models={},
        known={},
        balanced=task.balanced,
        seed=task.seed,
        fit_rows=job.fit_rows,
        about=task.about,
        scale=tuple(task.scale),
        rows=min(len({*job.task.texts, *examples}), job.fit_rows),
    )
    return Base(_with_models(job, model), task, wording.words, sample, basis, reused._scores if reused else {})


def _fit_stages(job: Job, words: Mapping[str, Sequence[Word]], task: Task) -> dict[str, State]:
    scorer, *clusterers = job.assembly.first_stages()
    states = {scorer.name: scorer.fit(words, task)}
    for clusterer in clusterers:
        scores = scorer.load(states[scorer.name], len(task.labels))(task.texts)
        states[clusterer.name] = clusterer.fit(words, task, scores)
    return states


def _with_models(job: Job, model: Model) -> Model:
    return model.with_models(job.assembly.parts_of([*job.assembly.stage(CLEANER), *job.assembly.first_stages()]))
