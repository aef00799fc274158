"""Where a bundle keeps its pipelines."""

from pathlib import Path


def recipes_beside(module_file: str) -> dict[str, Path]:
    return {recipe.stem: recipe for recipe in sorted(Path(module_file).with_name("recipes").glob("*.toml"))}
