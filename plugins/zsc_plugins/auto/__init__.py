"""zsc's own method: two views of a text, blended, then corrected by the user's other texts."""

from pathlib import Path

import zsc
from zsc_plugins.auto.anchored import Anchored
from zsc_plugins.auto.blend import Blend


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"blend": Blend}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"anchored": Anchored}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return {file.stem: file for file in Path(__file__).with_name("recipes").glob("*.toml")}
