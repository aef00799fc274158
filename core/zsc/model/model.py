"""`Model`: all that a fit learnt, and its one written form, which folders, pickles and workers share."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from zsc.contract.errors import ZscError
from zsc.contract.kinds import SCORING
from zsc.contract.protocols import ModelInfo
from zsc.contract.task import Label, State, Word
from zsc.model.decisions import Rules
from zsc.recipes.recipe import Recipe
from zsc.runtime.model_folder import FORMAT

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Model:
    """Plain data, which never changes: a new fit makes a new model."""

    recipe: Recipe
    labels: tuple[Label, ...]
    words: Mapping[str, tuple[Word, ...]]
    rules: Rules
    # What each scoring stage learnt, under its part's name.
    states: Mapping[str, State]
    # The pretrained model behind each part that scoring needs, under the part's name.
    models: Mapping[str, ModelInfo]
    # The examples' labels, under digests of their texts. An example of the catch-all has none.
    known: Mapping[str, tuple[str, ...]]
    balanced: bool
    seed: int
    fit_rows: int
    text_columns: tuple[str, ...] = ()
    about: str = ""
    # The labels' ids with the lowest first, if they are a scale.
    scale: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [label.id for label in self.labels]

    def content(self) -> dict[str, Any]:
        """The model as JSON values and arrays, which name none of zsc's classes."""
        return {"format": FORMAT, "format_version": FORMAT_VERSION, **vars(self)} | {
            "recipe": self.recipe.content(),
            "labels": [asdict(label) for label in self.labels],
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
        if not stages or not model.states.keys() <= set(stages) or stages[0] not in model.states:
            raise ValueError("its recipe does not match what was learnt")
        if model.scale and sorted(model.scale) != model.ids:
            raise ValueError("its scale does not match its labels")
        if len(model.words) != len(model.labels) or not {*sum(set(model.known.values()), ())} <= {*model.ids}:
            raise ValueError("its labels are not those that it was fitted with")
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_content, (self.content(), self.recipe.objects, self.recipe.plugins)


def check_format(content: Mapping[str, Any]) -> None:
    if content["format_version"] > FORMAT_VERSION:
        raise ZscError(
            f"The model is in format {content['format_version']}, newer than this zsc reads ({FORMAT_VERSION}). "
            "Upgrade zsc."
        )
