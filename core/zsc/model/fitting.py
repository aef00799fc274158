"""Fitting a recipe's stages to texts and examples."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from zsc.contract.kinds import CLEANER, ENCODER, EXPANDER, KNOWLEDGE, LEARNER, REFINER, TEACHER
from zsc.contract.task import Array, Label, Scores, State, Task
from zsc.model.choosing import POOL_ROWS, pool_size
from zsc.model.cleaning import Cleaning
from zsc.model.decisions import Rules
from zsc.model.estimate import Estimate, estimate
from zsc.model.groundwork import Groundwork, lay_groundwork
from zsc.model.model import Model
from zsc.model.texts import draw_sample, text_digest
from zsc.model.training_data import Examples, Known, with_examples
from zsc.parts.guards import check_parts
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice, warn


class Fitted(NamedTuple):
    model: Model
    groundwork: Groundwork
    estimate: Estimate | None


def check_before_fitting(assembly: Assembly, labels: Sequence[Label], rules: Rules) -> None:
    """Find every mistake that shows without a model."""
    assembly.recipe()
    assembly.registry.warn_of_failures()
    assembly.warn_of_an_idle_encoder()
    check_parts(assembly.built.values())
    rules.check([label.id for label in labels], assembly.first_stages())


class Fitter:
    """Fits one recipe to one task's texts, as often as there are new examples."""

    def __init__(
        self,
        assembly: Assembly,
        task: Task,
        given: Examples,
        fit_rows: int,
        earlier: Groundwork | None = None,
        rows_read: int | None = None,
        *,
        taught: bool = False,
        start: Model | None = None,
    ) -> None:
        """`task` has no examples, and `given` are the user's own. `taught` says that a teacher will give more.

        Where students will read the other texts, the stages are fitted to only `rows_read` of them.
        With a model to `start` from, its first stages stay as they are, and its learner goes on.
        """
        self._assembly, self._fit_rows, self._taught, self._earlier = assembly, fit_rows, taught, earlier
        self._cleaning = Cleaning(assembly)
        self.task = self._cleaning.without_non_answers(task, given)
        self.clean_task = self._cleaning.task(self.task)
        self._rows_read = rows_read or fit_rows
        self._sample = replace(self.clean_task, texts=draw_sample(self.clean_task.texts, self._rows_read, task.seed))
        self._groundwork: Groundwork | None = None
        self._start = start
        self.rival = None if start else _rival_of_the_learner(assembly, taught)
        self.learner: Any = None if self.rival else next(iter(assembly.stage(LEARNER)), None)

    def fit(self, examples: Examples, known: Known, rules: Rules, *, chosen: bool = False) -> Fitted:
        """`known` has earlier examples that keep their labels, and `chosen` says that zsc chose some examples."""
        if examples and self.rival:
            notice(f"The learner is left out, because {self.rival!r} may learn from the examples itself.")
        if examples and self.task.scale and not self.learner:
            warn("Without a learner, the steps are learnt from the examples alone, and --scale has no effect.")
        clean = self._cleaning.examples(examples)
        groundwork, found = self._laid(clean), None
        states, stages = dict(groundwork.states), self._assembly.first_stages()
        if self._has_a_lesson(examples):
            task, scores, states[self.learner.name], left_out = self._learn(groundwork, clean)
            stages.append(self.learner)
            if left_out is not None:
                found = estimate(self._as_written(task, examples), scores, left_out, chosen=chosen)

        start, recipe = self._start, self._assembly.recipe().without(TEACHER.key)
        if self.rival:
            # A saved recipe names its learner as a user would, so a new fit would no longer leave it out.
            recipe = recipe.without(LEARNER.key)
        model = Model(
            recipe=recipe,
            labels=start.labels if start else tuple(replace(label, texts=()) for label in self.task.labels),
            words={label: tuple(own) for label, own in groundwork.credited_words.items()},
            rules=rules,
            states=states,
            models={},
            known={**known, **{text_digest(text).hex(): own for text, own in examples.items()}},
            balanced=self.task.balanced,
            seed=self.task.seed,
            fit_rows=self._fit_rows,
            about=self.task.about,
            scale=tuple(self.task.scale),
            rows=start.rows if start else min(len({*self.task.texts, *examples}), self._fit_rows),
            had_texts=start.had_texts if start else any(label.texts for label in self.task.labels),
        )
        parts = self._assembly.parts_of([*self._assembly.stage(CLEANER), *stages])
        return Fitted(model.with_models(parts), groundwork, found)

    def read_all(self) -> None:
        """Fit the stages to all of the task's texts from now on."""
        self._rows_read, self._sample, self._groundwork = self._fit_rows, self.clean_task, None

    def cleaned(self, examples: Examples) -> Examples:
        return self._cleaning.examples(examples)

    def pool(self, rows: int, settled: Container[str]) -> list[str]:
        """The texts from which to choose `rows` for a teacher. Those that the stages read anyway come first."""
        texts, sample = [text for text in self.task.texts if text not in settled], set(self._sample.texts)
        is_read = dict(zip(texts, map(sample.__contains__, self._cleaning.texts(texts)), strict=True))
        return sorted(texts, key=lambda text: not is_read[text])[: pool_size(rows, min(POOL_ROWS, self._rows_read))]

    def probabilities(self, examples: Examples, texts: Sequence[str]) -> Array:
        """What a fit to these examples would give the texts."""
        examples, texts = self._cleaning.examples(examples), self._cleaning.texts(texts)
        groundwork = self._laid(examples)
        scores = groundwork.scores(self._assembly, texts)
        if self._has_a_lesson(examples):
            _, _, state, _ = self._learn(groundwork, examples)
            scores = self.learner.load(state, len(self.task.labels))(texts, scores)
        return scores.probabilities

    def views(self, texts: Sequence[str]) -> list[Array]:
        parts = self._assembly.parts_of(self._assembly.first_stages())
        return [part.encode(self._cleaning.texts(texts)) for part in parts if part.kind == ENCODER]

    def _as_written(self, task: Task, examples: Examples) -> Task:
        """The learner's task with the examples' original texts, by which the user knows them."""
        originals = dict(zip(self._cleaning.texts(list(examples)), examples, strict=True))
        texts = [originals.get(text, text) for text in task.texts]
        return with_examples(replace(task, texts=texts), {text: examples[text] for text in originals.values()})

    def _has_a_lesson(self, examples: Examples) -> bool:
        return bool(self.learner and examples) or self._learnt_before() is not None

    def _learnt_before(self) -> State | None:
        return self._start.states.get(self.learner.name) if self._start and self.learner else None

    def _laid(self, examples: Examples) -> Groundwork:
        if start := self._start:
            states = {stage.name: start.states[stage.name] for stage in self._assembly.first_stages()}
            self._groundwork = self._groundwork or Groundwork(None, self.task, start.words, start.words, states)
            return self._groundwork
        if not self.learner:
            return lay_groundwork(self._assembly, with_examples(self._sample, examples))
        if self._groundwork is None:
            # The sample is the same whichever of the texts have labels.
            texts = draw_sample(chain(self._sample.texts, examples), self._rows_read, self.task.seed)
            task = replace(self.task, texts=texts, learner_follows=bool(examples) or self._taught)
            self._groundwork = lay_groundwork(self._assembly, task, self._earlier)
        return self._groundwork

    def _learn(self, groundwork: Groundwork, examples: Examples) -> tuple[Task, Scores, State, Array | None]:
        unlabelled = islice((text for text in self._sample.texts if text not in examples), POOL_ROWS)
        texts = [*unlabelled, *draw_sample(examples, len(examples), self.task.seed)]
        task = with_examples(replace(groundwork.task, texts=texts, learner_follows=False), examples)
        scores = groundwork.scores(self._assembly, texts)
        if (before := self._learnt_before()) is not None:
            state = self.learner.go_on(before, groundwork.words, task, scores) if examples else before
            return task, scores, state, None
        state, left_out = self.learner.learn(groundwork.words, task, scores)
        return task, scores, state, left_out


def _rival_of_the_learner(assembly: Assembly, taught: bool) -> str | None:
    """The name of a part that must be shown the examples, which a learner would keep from it."""
    if not assembly.stage(LEARNER):
        return None
    # A plugin that was added to a pipeline before that had a learner has always been shown them.
    doubt_plugins = assembly.is_inherited(LEARNER) and not taught
    stages = [*assembly.stage(EXPANDER), *assembly.stage(REFINER), *assembly.first_stages()]
    for part in assembly.parts_of(stages):
        may = doubt_plugins and part.kind not in (ENCODER, KNOWLEDGE)
        if getattr(part.part, "needs_examples", may and not assembly.registry.is_built_in(type(part.part))):
            return str(part.name)
    return None
