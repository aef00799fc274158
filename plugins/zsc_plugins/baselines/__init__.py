"""The methods that the two papers compare themselves with."""

from pathlib import Path

import zsc


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return {recipe.stem: recipe for recipe in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
