"""PLST (Zhu et al., 2022): find label words from the things that the texts mention, and score them by prompting."""

from pathlib import Path

import zsc
from zsc_plugins.plst.entities import Entities
from zsc_plugins.plst.refiners import Nearest, NoDerivations
from zsc_plugins.plst.whole_names import WholeNames
from zsc_plugins.standard.recipe_files import recipes_beside


@zsc.hookimpl
def zsc_expanders() -> dict[str, type]:
    return {"entities": Entities}


@zsc.hookimpl
def zsc_refiners() -> dict[str, type]:
    return {"no-derivations": NoDerivations, "nearest": Nearest}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"whole-names": WholeNames}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return recipes_beside(__file__)
