"""Predicting on a dask.distributed cluster: the workers' side."""

import pickle
import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Self

import distributed

from zsc.assembly import Assembly
from zsc.decisions import Outcome
from zsc.errors import ZscError
from zsc.job import Blueprint
from zsc.pipeline import Predictor, check_parts, scoring_parts
from zsc.recipes import Recipe
from zsc.registry import DISTRIBUTION, Registry
from zsc.runtime import Runtime, running

_loading = threading.Lock()


@dataclass(frozen=True)
class Order:
    """What a worker is to build: the recipe as the driver read it, and the plugins that prediction needs."""

    recipe: Recipe
    files: list[Path]
    versions: dict[str, str]

    @classmethod
    def of(cls, blueprint: Blueprint) -> Self:
        assembly = blueprint.assemble()
        versions = _versions(assembly)
        files = [file for file in map(Path, blueprint.plugins) if file.name in versions]
        return cls(assembly.recipe, files, versions)

    def assemble(self) -> Assembly:
        assembly = Assembly(self.recipe, Registry(self.files))
        here = _versions(assembly)
        for name in {**self.versions, **here}:
            if here.get(name) != self.versions.get(name):
                raise ZscError(
                    f"Its version of {name} is {here.get(name, 'none')}, "
                    f"and the driver's is {self.versions.get(name, 'none')}."
                )
        return assembly


class Shipment(distributed.WorkerPlugin):  # type: ignore[misc]
    """A pickled order, fit and runtime, which a worker holds for the length of one prediction."""

    def __init__(self, content: bytes) -> None:
        self.content = content


def complaint(order: bytes) -> str | None:
    """Why this worker cannot build the parts, if it cannot. No model is loaded."""
    try:
        with running(Runtime(progress=False)):
            check_parts(scoring_parts(pickle.loads(order).assemble()))
    except (ZscError, ImportError, AttributeError) as error:
        return str(error)
    return None


def outcome_of(shipment: str, texts: list[str]) -> Outcome:
    worker = distributed.get_worker()
    try:
        with _loading:
            predictor, runtime = _loaded(worker.plugins[shipment].content)
        with running(replace(runtime, vectors={})):
            return predictor.outcome(texts)
    except ZscError as error:
        raise ZscError(f"On the worker {worker.address}: {error}") from error


# Two, so that two drivers can share a cluster without a load for every partition.
@lru_cache(maxsize=2)
def _loaded(content: bytes) -> tuple[Predictor, Runtime]:
    order, fitted, runtime = pickle.loads(content)
    with running(replace(runtime, vectors={})):
        return Predictor(order.assemble(), fitted), runtime


def _versions(assembly: Assembly) -> dict[str, str]:
    """zsc's version, and those of the other plugins that offer the parts which prediction needs."""
    classes = {type(part.part) for part in scoring_parts(assembly)}
    offers = [offer for offers in assembly.registry.parts.values() for offer in offers if offer.value in classes]
    versions = {offer.plugin.name: offer.plugin.version for offer in offers if not offer.plugin.built_in}
    return {"zsc": metadata.version(DISTRIBUTION)} | versions
