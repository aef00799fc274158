"""The methods that the two papers compare themselves with."""

from pathlib import Path

import zsc
from zsc_plugins.baselines.kpt import Frequency, Relevance
from zsc_plugins.baselines.ulr import LabelRefinement


@zsc.hookimpl
def zsc_refiners() -> dict[str, type]:
    return {"frequency": Frequency, "relevance": Relevance}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"ulr": LabelRefinement}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return {recipe.stem: recipe for recipe in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
