"""zsc's own method: two views of a text, blended, then corrected by the user's other texts."""

from pathlib import Path

import zsc
from zsc_plugins.auto.anchored import Anchored
from zsc_plugins.auto.aspects import Aspects
from zsc_plugins.auto.cuts import Cuts
from zsc_plugins.auto.multiple_choice import MultipleChoice
from zsc_plugins.standard.recipe_files import recipes_beside


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"multiple-choice": MultipleChoice}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"anchored": Anchored, "cuts": Cuts}


@zsc.hookimpl
def zsc_sentiment_models() -> dict[str, type]:
    return {"aspects": Aspects}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return recipes_beside(__file__)
