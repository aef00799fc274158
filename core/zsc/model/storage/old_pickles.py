"""Classifiers that earlier releases pickled. Those of 1.0 hold the two classes below in place of a `Model`."""

from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from zsc.model.decisions import Rules
from zsc.model.model import Model
from zsc.recipes.resolving import assemble, reopen


class Fitted(SimpleNamespace):
    """Has the fields of a saved model in format 1: recipe, labels, words, states, models and known."""


class Blueprint(SimpleNamespace):
    """Has the pipeline, settings and plugins from which the parts were built."""


def upgraded_pickle(state: dict[str, Any]) -> dict[str, Any]:
    state.pop("_sklearn_version", None)
    # Only a loaded classifier kept its earlier examples.
    if state.pop("_earlier", None) is not None:
        state["_goes_on"] = True
    if "_fitted" not in state:
        return state
    fitted, built_from = state["_fitted"], state["_fitted_from"]
    content = vars(fitted) | {name: state[name] for name in ("balanced", "seed", "fit_rows")}
    rules = {field.name: state[field.name] for field in fields(Rules) if field.name in state}
    content |= {"format_version": 1, "rules": rules, "text_columns": state["text_columns_"]}
    plugins = tuple(map(Path, built_from.plugins))
    model = Model.from_content(content, plugins=plugins)
    recipe = model.recipe
    if built_from.pipeline is not fitted.recipe:
        # Some parts came as objects, which only the pipeline and the settings hold.
        objects = assemble(built_from.pipeline, built_from.settings, plugins).recipe().objects
        model = Model.from_content(content, objects, plugins)
    elif built_from.settings:
        content["recipe"] = reopen(recipe, built_from.settings)[0].content()
        model = Model.from_content(content, plugins=plugins)
    gone = {"_fitted", "_fitted_from", "_predictor", "classes_", "words_", "text_columns_"}
    return {name: value for name, value in state.items() if name not in gone} | {"_model": model}
