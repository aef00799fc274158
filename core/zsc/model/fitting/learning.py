"""The third step of a fit: a model learns from examples, whoever gave them and whether it is new or saved."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from zsc.contract.kinds import STUDENT
from zsc.contract.task import Array, Scores, Task
from zsc.model.fitting.continuing import is_new, with_added_classes_taught
from zsc.model.fitting.estimate import Estimate, allowing_for_a_model, estimate
from zsc.model.fitting.job import Job
from zsc.model.fitting.query_strategy import POOL_ROWS
from zsc.model.fitting.training_data import with_examples
from zsc.model.fitting.zero_shot import Base, fit_base
from zsc.model.model import ADDED, HELD, Examples, Model, among
from zsc.model.predicting.predictor import Predictor
from zsc.model.texts import draw_sample, text_digest
from zsc.model.waves.churn import SHARE_AN_EXAMPLE, support
from zsc.runtime.console import notice

_FEWEST_FOR_CHURN = 50


@dataclass(frozen=True)
class Learnt:
    """`model` includes the examples. `left_out` has each one's probabilities from a fit without it, if known."""

    model: Model
    base: Base
    task: Task | None = None
    left_out: Array | None = None

    def probabilities(self, job: Job, texts: Sequence[str]) -> Array:
        texts = job.cleaning.texts(texts)
        table = self._scores(job, texts).probabilities
        if ADDED in self.model.states:
            table, _ = Predictor(self.model, job.assembly).with_added_classes(texts, table, table > 0)
        return table

    def _scores(self, job: Job, texts: Sequence[str]) -> Scores:
        scores = self.base.scores(job, texts)
        if job.learner and job.learner.name in self.model.states:
            scores = job.learner.load(self.model.states[job.learner.name], len(self.base.task.labels))(texts, scores)
        return scores

    def with_little_churn(self, job: Job, start: Model) -> "Learnt":
        """A learner that is new to the saved model `start` may move as many rows as its examples allow."""
        if self.task is None or (job.learner.name in start.states and HELD not in start.states):
            return self
        taught = {*self.task.strays, *(example.text for example in self.task.examples)}
        if len(texts := [text for text in self.task.texts if text not in taught]) < _FEWEST_FOR_CHURN:
            return self
        found = np.sort(support(job.rules, self.base.scores(job, texts), self._scores(job, texts)))
        changes, allowed = found[found < 1], int(len(texts) * SHARE_AN_EXAMPLE * len(self.model.first.known))
        states = {name: own for name, own in self.model.states.items() if name != HELD}
        if len(changes) > allowed:
            states[HELD] = {"support": float(changes[-allowed - 1])}
            notice(
                f"A new fit with these examples would change about {len(changes) / len(texts):.0%} of the labels. To "
                f"keep the waves comparable, the model changes only the surest {allowed / len(texts):.0%}. More "
                "examples allow more."
            )
        return replace(self, model=replace(self.model, states=states))

    def estimate(self, job: Job, examples: Examples, *, chosen: bool, by_pipeline: bool) -> Estimate | None:
        """`chosen` says that zsc chose some of the examples, and `by_pipeline` that a pipeline labelled them."""
        if self.task is None or self.left_out is None or {ADDED, HELD} & self.model.states.keys():
            return None
        # The user knows the examples by their original texts.
        originals = dict(zip(job.cleaning.texts(list(examples)), examples, strict=True))
        task = replace(self.task, texts=[originals.get(text, text) for text in self.task.texts])
        task = with_examples(task, {text: examples[text] for text in originals.values()})
        found = estimate(task, self.base.scores(job, self.task.texts), self.left_out, chosen=chosen)
        if not task.model_labelled:
            return found
        if by_pipeline:
            # Its mistakes are like the learner's own, so agreement with it does not show them.
            return found._replace(agreement=found.accuracy)
        scores, others = self._scores(job, self.task.texts), slice(-len(self.left_out))
        confidences = scores.probabilities[others].max(axis=1)
        if job.rules.withholds and scores.fits is not None:
            # Where no label fits, the confidence is not that of the answer.
            confidences = confidences[scores.fits[others].any(axis=1)]
        return allowing_for_a_model(found, confidences)


def learn(job: Job, base: Base, examples: Examples, by_model: Collection[str] = ()) -> Learnt:
    """`by_model` has the texts of the examples that a model labelled."""
    clean, learner = among(base.task.ids, job.cleaning.examples(examples)), job.learner
    if not (learner or job.goes_on) and with_examples(base.task, clean) != base.task:
        # Without a learner, the first stages learn from the examples themselves.
        base = fit_base(job, examples, len(base.sample))
    known = {**base.model.known, **{text_digest(text).hex(): labels for text, labels in examples.items()}}
    model = replace(with_added_classes_taught(job, base.model, examples), known=known)
    if not (learner and is_new(base.model.first.known, among(base.task.ids, examples))):
        return Learnt(model, base)

    unlabelled = islice((text for text in base.sample if text not in clean), POOL_ROWS)
    texts = [*unlabelled, *draw_sample(clean, len(clean), job.task.seed)]
    model_labelled = sorted(set(job.cleaning.texts(list(by_model))) & clean.keys())
    task = with_examples(replace(base.task, texts=texts, learner_follows=False, model_labelled=model_labelled), clean)
    # With all its examples at hand, a learner does better to start again.
    before = model.states.get(learner.name) if len(model.first.known) > len(among(task.ids, examples)) else None
    state, left_out = learner.learn(base.words, task, base.scores(job, texts), before)
    # A saved model's students would not know of the new examples.
    states = {name: own for name, own in model.states.items() if name != STUDENT.key}
    model = replace(model, states={**states, learner.name: state}).with_models(learner.with_held())
    return Learnt(model, base, task, left_out)
