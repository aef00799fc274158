"""Scoring texts with what a model learnt."""

from collections.abc import Callable, Sequence

import numpy as np

from zsc.contract.errors import ZscError
from zsc.contract.kinds import CLEANER, ENCODER
from zsc.contract.task import Array, Scores
from zsc.model.cleaning import Cleaning, cleaned
from zsc.model.decisions import Outcome
from zsc.model.model import Model
from zsc.model.texts import text_digest
from zsc.parts.guards import blamed_on, check_parts
from zsc.recipes.assembly import Assembly
from zsc.recipes.resolving import assemble


class Predictor:
    """A model, loaded. It builds only the parts that scoring needs, unless it is given them in an `assembly`."""

    def __init__(self, model: Model, assembly: Assembly | None = None) -> None:
        assembly = assembly or assemble(model.recipe)
        self.model, self._assembly = model, assembly
        self.stages = [stage for stage in assembly.scoring_stages() if stage.name in model.states]
        self._parts = assembly.parts_of([*assembly.stage(CLEANER), *self.stages])
        check_parts(self._parts)
        self._check_models()
        self._columns = {label: column for column, label in enumerate(model.ids)}
        loaded = (stage.load(model.states[stage.name], len(model.labels)) for stage in self.stages)
        self._score: Callable[[Sequence[str]], Scores] = next(loaded)
        self._corrections = list(loaded)

    def __call__(self, texts: Sequence[str]) -> Outcome:
        """The texts are normalised; some may be blank."""
        known = self.model.known
        probabilities = np.full((len(texts), len(self._columns)), 1 / len(self._columns))
        digests = [text_digest(text).hex() for text in texts] if known else [""] * len(texts)
        is_example = np.array([digest in known for digest in digests], dtype=bool)
        empty = np.array([not text for text in texts], dtype=bool)
        cleaning = zip(texts, cleaned(self._assembly, texts), is_example, strict=True)
        texts = [clean or (text if labelled else "") for text, clean, labelled in cleaning]
        blank = np.array([not text for text in texts], dtype=bool)
        places = {text: place for place, text in enumerate(dict.fromkeys(filter(None, texts)))}
        if not places:
            return Outcome(blank, blank & ~empty, is_example, probabilities, None, 0)

        distinct, rows = list(places), [places[text] for text in texts if text]
        scores = self.scores(distinct)
        probabilities[~blank] = scores.probabilities[rows]
        fits = None
        if scores.fits is not None:
            fits = np.zeros(probabilities.shape, dtype=bool)
            fits[~blank] = scores.fits[rows]

        # A text that the user labelled keeps that label.
        for row in np.flatnonzero(is_example):
            if not (labels := known[digests[row]]):
                fits = np.ones(probabilities.shape, dtype=bool) if fits is None else fits
                fits[row] = False
            else:
                given = np.isin(np.arange(len(self._columns)), [self._columns[label] for label in labels])
                probabilities[row] = given / given.sum()
                if fits is not None:
                    fits[row] = given
        return Outcome(
            blank, blank & ~empty, is_example, probabilities, fits, int(self._too_long(distinct)[rows].sum())
        )

    def scores(self, texts: Sequence[str]) -> Scores:
        """What the stages make of cleaned texts, none of which is blank."""
        # A local model's files can be replaced while a classifier is in use.
        self._check_models()
        scores = self._score(texts)
        for correct in self._corrections:
            scores = correct(texts, scores)
        return scores

    def chance_of(self, label: str, texts: Sequence[str]) -> Array:
        """The label's probability for each cleaned text, as if none of them were an example."""
        chances = np.full(len(texts), 1 / len(self._columns))
        if distinct := list(dict.fromkeys(filter(None, texts))):
            found = dict(zip(distinct, self.scores(distinct).probabilities[:, self._columns[label]], strict=True))
            chances[list(map(bool, texts))] = [found[text] for text in texts if text]
        return chances

    def clean(self, text: str) -> str:
        return cleaned(self._assembly, [text])[0]

    def views(self, texts: Sequence[str], most: int | None = None) -> list[Array]:
        """The texts' vectors from each encoder that prediction uses, or from the first `most` of them."""
        texts = Cleaning(self._assembly).texts(texts)
        return [part.encode(texts) for part in [part for part in self._parts if part.kind == ENCODER][:most]]

    def _too_long(self, texts: list[str]) -> Array:
        too_long = np.zeros(len(texts), dtype=bool)
        for part in self._parts:
            if hasattr(part.part, "too_long"):
                with blamed_on(part.title):
                    too_long |= part.part.too_long(texts)
        return too_long

    def _check_models(self) -> None:
        for part in self._parts:
            before, now = self.model.models.get(part.name), part.info()
            if before and (now is None or now.revision != before.revision):
                raise ZscError(
                    f"{part.title} has changed since this model was fitted: it was {before.name} at revision "
                    f"{before.revision[:12]}, and is now at {now.revision[:12] if now else 'none'}. "
                    "Restore it, or fit again."
                )
