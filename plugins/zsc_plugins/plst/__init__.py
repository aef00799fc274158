"""PLST (Zhu et al., 2022): label words from the concepts of the texts' entities, scored by a masked model."""

from pathlib import Path

import zsc
from zsc_plugins.plst.entities import Entities
from zsc_plugins.plst.finetune import Finetune
from zsc_plugins.plst.prompt import Prompt
from zsc_plugins.plst.refiners import Nearest, NoDerivations


@zsc.hookimpl
def zsc_expanders() -> dict[str, type]:
    return {"entities": Entities}


@zsc.hookimpl
def zsc_refiners() -> dict[str, type]:
    return {"no-derivations": NoDerivations, "nearest": Nearest}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"prompt": Prompt, "finetune": Finetune}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return {recipe.stem: recipe for recipe in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
