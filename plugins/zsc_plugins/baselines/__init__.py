"""The methods that the two papers compare themselves with."""

from pathlib import Path

import zsc
from zsc_plugins.baselines.finetune import Finetune
from zsc_plugins.baselines.kpt import Frequency, Relevance
from zsc_plugins.baselines.nli import Entailment
from zsc_plugins.baselines.ulr import LabelRefinement
from zsc_plugins.standard.recipe_files import recipes_beside


@zsc.hookimpl
def zsc_refiners() -> dict[str, type]:
    return {"frequency": Frequency, "relevance": Relevance}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"nli": Entailment, "finetune": Finetune}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"ulr": LabelRefinement}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return recipes_beside(__file__)
