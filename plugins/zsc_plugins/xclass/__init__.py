"""X-Class (Wang et al., 2021): build each text's vector from the words that bear on the labels, and cluster those."""

from pathlib import Path

import zsc
from zsc_plugins.standard.recipe_files import recipes_beside
from zsc_plugins.xclass.alignment import Alignment
from zsc_plugins.xclass.class_oriented import ClassOriented


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"class-oriented": ClassOriented}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"alignment": Alignment}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return recipes_beside(__file__)
