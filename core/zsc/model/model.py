"""`Model`: all that a fit learnt, and its one written form, which folders, pickles and workers share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

from pydantic import TypeAdapter

from zsc.contract.credentials import without_secrets
from zsc.contract.errors import ZscError
from zsc.contract.kinds import SCORING, SENTIMENT, STUDENT
from zsc.contract.protocols import ModelInfo
from zsc.contract.task import Label, State, Word
from zsc.model.decisions import Rules
from zsc.recipes.recipe import Recipe
from zsc.runtime.model_folder import FORMAT

FORMAT_VERSION = 3
ADDED, SKETCH, HELD = "zsc.added", "zsc.sketch", "zsc.held"
"""The keys among the states for later classes, for the texts that it has met, and for a limit on its learner."""

Examples: TypeAlias = Mapping[str, tuple[str, ...]]
"""The examples' labels, under their texts. An example of the catch-all has none."""

Known: TypeAlias = Examples
"""The same, under digests of the texts."""

Tones: TypeAlias = Mapping[str, Mapping[str, str]]
"""The tone that an example gave to each of its topics, under a digest of its text."""


@dataclass(frozen=True)
class Model:
    """Plain data, which never changes: a new fit makes a new model."""

    recipe: Recipe
    labels: tuple[Label, ...]
    words: Mapping[str, tuple[Word, ...]]
    rules: Rules
    # What each scoring stage learnt, under its part's name. A cascade is under the key `students`.
    states: Mapping[str, State]
    # The pretrained model behind each part that scoring needs, under the part's name.
    models: Mapping[str, ModelInfo]
    known: Known
    balanced: bool
    seed: int
    fit_rows: int
    text_columns: tuple[str, ...] = ()
    about: str = ""
    # The labels' ids with the lowest first, if they are a scale.
    scale: tuple[str, ...] = ()
    # How many texts it was fitted to, if that is known.
    rows: int = 0
    # Whether its labels lost `texts` when it was stored. Those may be rows of a file, as a theme's are.
    had_texts: bool = False
    # What `zsc predict` should do as the run that saved it did.
    output_column: str | None = None
    encoding: str | None = None
    tones: Tones = field(default_factory=dict)
    # The figures of the last fit's `Estimate`, if it had examples.
    estimate: Mapping[str, Any] | None = None

    @property
    def ids(self) -> list[str]:
        return [label.id for label in self.labels]

    @property
    def ids_as_they_came(self) -> list[str]:
        """A scale's are in its order, and the classes that were added later come last."""
        return list(self.scale) or [*self.first.ids, *self.states.get(ADDED, ())]

    @property
    def tiers(self) -> list[State]:
        """The students that answer before the full pipeline, in the order in which they are asked."""
        return list(self.states.get(STUDENT.key, {}).get("tiers", ()))

    @property
    def first(self) -> Self:
        """The model without the classes that were added later. Its stages and students know only its own."""
        if not (added := self.states.get(ADDED)):
            return self
        ids = [label for label in self.ids if label not in added]
        labels = tuple(label for label in self.labels if label.id not in added)
        states = {name: state for name, state in self.states.items() if name != ADDED}
        words = {label: self.words[label] for label in ids}
        return replace(self, labels=labels, words=words, known=among(ids, self.known), states=states)

    def with_tiers(self, tiers: Sequence[State]) -> Self:
        """The model with these students, which were taught under its present rules."""
        cascade = {"tiers": list(tiers), "multi_label": self.rules.multi_label, "withholds": self.rules.withholds}
        return replace(self, states={**self.states, STUDENT.key: cascade})

    def students_follow(self, rules: Rules) -> bool:
        """A student passes on the texts that need several labels, or none, only if it was taught to."""
        taught = self.states.get(STUDENT.key, {})
        return not self.tiers or (rules.multi_label <= taught["multi_label"] and rules.withholds <= taught["withholds"])

    def with_models(self, parts: Iterable[Any]) -> Self:
        """Note the pretrained models behind the parts, so that a saved model opens when the hub has newer ones."""
        models = {part.name: info for part in parts if (info := part.info())}
        pins = {
            name: {"revision": own.revision} for name, own in models.items() if "revision" in self.recipe.tables[name]
        }
        return replace(self, recipe=self.recipe.with_options(pins), models={**self.models, **models})

    def content(self) -> dict[str, Any]:
        """The model as JSON values and arrays, which name none of zsc's classes."""
        return {"format": FORMAT, "format_version": FORMAT_VERSION, **vars(self)} | {
            "recipe": without_secrets(self.recipe.content()),
            "labels": [asdict(replace(label, texts=())) for label in self.labels],
            "had_texts": self.had_texts or any(label.texts for label in self.labels),
            "words": {label: [list(word) for word in own] for label, own in self.words.items()},
            "rules": asdict(self.rules),
            "models": {name: info._asdict() for name, info in self.models.items()},
        }

    @classmethod
    def from_content(
        cls, content: Mapping[str, Any], objects: Mapping[str, Any] | None = None, plugins: tuple[Path, ...] = ()
    ) -> Self:
        """The model whose `content` this is, in this format or an earlier one. Raises ValueError if it is none."""
        check_format(content)
        recipe = replace(Recipe.from_content(content["recipe"]), objects=objects or {}, plugins=plugins)
        stages = [name for kind in SCORING for name in recipe.stages[kind.key]]
        # Format 1 lists the states in the order of the stages.
        states = dict(zip(stages, content["states"], strict=True)) if content["format_version"] == 1 else None
        model = TypeAdapter(cls).validate_python({**content, "recipe": recipe, "states": states or content["states"]})
        if (
            not stages
            or not model.states.keys() <= {*stages, *recipe.stages[SENTIMENT.key], STUDENT.key, ADDED, SKETCH, HELD}
            or stages[0] not in model.states
        ):
            raise ValueError("its recipe does not match what was learnt")
        if not {tier["name"] for tier in model.tiers} <= set(recipe.stages[STUDENT.key]):
            raise ValueError("its recipe lacks a student that was taught")
        if model.scale and sorted(model.scale) != model.ids:
            raise ValueError("its scale does not match its labels")
        if model.words.keys() != {*model.ids} or not {*sum(set(model.known.values()), ())} <= {*model.ids}:
            raise ValueError("its labels are not those that it was fitted with")
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_content, (self.content(), without_secrets(self.recipe.objects), self.recipe.plugins)


def among(ids: Sequence[str], examples: Examples) -> Examples:
    """The examples with only these labels. One that had only others is left out."""
    kept = {text: tuple(label for label in own if label in ids) for text, own in examples.items()}
    return {text: own for text, own in kept.items() if own or not examples[text]}


def check_format(content: Mapping[str, Any]) -> None:
    if content["format_version"] > FORMAT_VERSION:
        raise ZscError(
            f"The model is in format {content['format_version']}, newer than this zsc reads ({FORMAT_VERSION}). "
            "Upgrade zsc."
        )
