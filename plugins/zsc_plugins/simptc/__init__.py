"""SimPTC (Fei et al., 2022): match texts with the labels' words, then correct that by clustering the texts."""

from pathlib import Path

import zsc
from zsc_plugins.simptc.kmeans import KMeans
from zsc_plugins.simptc.mixtures import BayesianMixture, PlainMixture
from zsc_plugins.standard.recipe_files import recipes_beside


@zsc.hookimpl
def zsc_clusterers() -> dict[str, type]:
    return {"bgmm": BayesianMixture, "gmm": PlainMixture, "kmeans": KMeans}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return recipes_beside(__file__)
