"""Fitting a recipe's stages to a task, and scoring texts with what they learnt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsc.assembly import Assembly
from zsc.console import warn
from zsc.decisions import Outcome
from zsc.errors import ZscError
from zsc.guards import Guard, blamed_on
from zsc.kinds import CLUSTERER, EXPANDER, KNOWLEDGE, REFINER, SCORER
from zsc.protocols import ModelInfo
from zsc.task import Label, State, Task, Word
from zsc.texts import text_digest
from zsc.verbalizers import Wording, verbalize


@dataclass(frozen=True)
class Fitted:
    """All that a fit learnt, as plain data."""

    recipe: dict[str, Any]
    labels: list[Label]
    words: dict[str, list[Word]]
    # The scorer's, then the clusterer's if there is one.
    states: list[State]
    # By the name of each part that scoring needs and that has a model.
    models: dict[str, ModelInfo]
    # The examples' labels, under digests of their texts. An example of the catch-all has none.
    known: dict[str, list[str]]

    @property
    def ids(self) -> list[str]:
        return [label.id for label in self.labels]


def scoring_stages(assembly: Assembly) -> list[Any]:
    return assembly.stage(SCORER) + assembly.stage(CLUSTERER)


def scoring_parts(assembly: Assembly) -> list[Guard]:
    """The parts that prediction needs."""
    return list(dict.fromkeys(part for stage in scoring_stages(assembly) for part in stage.with_held()))


def check_parts(parts: Sequence[Guard]) -> None:
    """Let each part refuse its options before any model loads."""
    for part in parts:
        if hasattr(part.part, "check"):
            with blamed_on(part.title):
                part.part.check()


def find_words(assembly: Assembly, task: Task) -> Wording:
    held = {inner for part in assembly.built.values() for inner in part.held}
    for source in set(assembly.stage(KNOWLEDGE)) - held:
        warn(f"No part of this pipeline asks {source.name!r} for words. Add 'names' to its expanders.")
    return verbalize(assembly.stage(EXPANDER), assembly.stage(REFINER), task)


def fit(assembly: Assembly, task: Task, misfits: Sequence[str]) -> Fitted:
    """`misfits` are the texts that the user gave the catch-all label."""
    # First, so that a model that cannot be had stops the run before any encoding.
    models = {part.name: info for part in scoring_parts(assembly) if (info := part.info())}
    words = find_words(assembly, task).words
    scorer, *clusterers = scoring_stages(assembly)
    states = [scorer.fit(words, task)]
    for clusterer in clusterers:
        states.append(clusterer.fit(words, task, scorer.load(states[0], len(task.labels))(task.texts)))

    known = defaultdict[str, list[str]](list, {text_digest(text).hex(): [] for text in misfits})
    for example in task.examples:
        known[text_digest(example.text).hex()].append(example.label)
    recipe = assembly.resolved()
    for name, info in models.items():
        # Pinned, so that a saved model still opens when the hub has a newer revision.
        if "revision" in recipe["parts"].get(name, {}):
            recipe["parts"][name] = recipe["parts"][name] | {"revision": info.revision}
    return Fitted(recipe, list(task.labels), words, states, models, dict(known))


def unnamed_parts(assembly: Assembly) -> list[Guard]:
    """The parts that prediction needs and that came as objects of classes which no plugin offers."""
    return [part for part in scoring_parts(assembly) if assembly.registry.name_of(type(part.part)) is None]


class Predictor:
    """A fitted pipeline, loaded. It builds only the scorer, the clusterer and the parts that they name."""

    def __init__(self, assembly: Assembly, fitted: Fitted) -> None:
        self._parts = scoring_parts(assembly)
        check_parts(self._parts)
        _check_models(self._parts, fitted.models)
        self._columns = {label: column for column, label in enumerate(fitted.ids)}
        self._known = fitted.known
        stages = zip(scoring_stages(assembly), fitted.states, strict=True)
        self._score, *self._corrections = (stage.load(state, len(fitted.labels)) for stage, state in stages)

    def outcome(self, texts: Sequence[str]) -> Outcome:
        """The texts are clean; some may be blank."""
        blank = np.array([not text for text in texts], dtype=bool)
        probabilities = np.full((len(texts), len(self._columns)), 1 / len(self._columns))
        digests = [text_digest(text).hex() for text in texts] if self._known else [""] * len(texts)
        is_example = np.array([digest in self._known for digest in digests], dtype=bool)
        places = {text: place for place, text in enumerate(dict.fromkeys(filter(None, texts)))}
        if not places:
            return Outcome(blank, is_example, probabilities, None, 0)

        distinct, rows = list(places), [places[text] for text in texts if text]
        scores = self._score(distinct)
        for correct in self._corrections:
            scores = correct(distinct, scores)
        odds = np.exp(scores.logits - scores.logits.max(axis=1, keepdims=True), dtype=np.float64)
        probabilities[~blank] = (odds / odds.sum(axis=1, keepdims=True))[rows]
        fits = None
        if scores.fits is not None:
            fits = np.zeros(probabilities.shape, dtype=bool)
            fits[~blank] = scores.fits[rows]

        # A text that the user labelled keeps that label.
        for row in np.flatnonzero(is_example):
            if not (labels := self._known[digests[row]]):
                fits = np.ones(probabilities.shape, dtype=bool) if fits is None else fits
                fits[row] = False
            else:
                given = np.isin(np.arange(len(self._columns)), [self._columns[label] for label in labels])
                probabilities[row] = given / given.sum()
                if fits is not None:
                    fits[row] = given
        return Outcome(blank, is_example, probabilities, fits, int(self._too_long(distinct)[rows].sum()))

    def _too_long(self, texts: list[str]) -> Any:
        too_long = np.zeros(len(texts), dtype=bool)
        for part in self._parts:
            if hasattr(part.part, "too_long"):
                with blamed_on(part.title):
                    too_long |= part.part.too_long(texts)
        return too_long


def _check_models(parts: list[Guard], expected: Mapping[str, ModelInfo]) -> None:
    for part in parts:
        before, now = expected.get(part.name), part.info()
        if before and (now is None or now.revision != before.revision):
            raise ZscError(
                f"{part.title} has changed since this model was fitted: it was {before.name} at revision "
                f"{before.revision[:12]}, and is now at {now.revision[:12] if now else 'none'}. "
                "Restore it, or fit again."
            )
