"""SimPTC (Fei et al., 2022): anchors from expanded names, then a Bayesian mixture started from the match."""

from pathlib import Path

import zsc
from zsc_plugins.simptc.anchors import Anchors
from zsc_plugins.simptc.exclusive import Exclusive
from zsc_plugins.simptc.kmeans import KMeans
from zsc_plugins.simptc.mixtures import BayesianMixture, PlainMixture
from zsc_plugins.simptc.names import Names


@zsc.hookimpl
def zsc_expanders() -> dict[str, type]:
    return {"names": Names}


@zsc.hookimpl
def zsc_refiners() -> dict[str, type]:
    return {"exclusive": Exclusive}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"anchors": Anchors}


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"bgmm": BayesianMixture, "gmm": PlainMixture, "kmeans": KMeans}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return {recipe.stem: recipe for recipe in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
