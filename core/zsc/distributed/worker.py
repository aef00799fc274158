"""Predicting on a dask.distributed cluster: the workers' side."""

import pickle
import threading
from dataclasses import replace
from importlib import metadata
from typing import Any

import distributed

from zsc.contract.errors import PartError, ZscError
from zsc.parts.guards import check_parts
from zsc.parts.registry import DISTRIBUTION
from zsc.recipes.assembly import Assembly
from zsc.recipes.recipe import Recipe
from zsc.recipes.resolving import assemble
from zsc.runtime.session import Session

_loading = threading.Lock()


class Shipment(distributed.WorkerPlugin):  # type: ignore[misc]
    """A pickled model, which a worker holds, and loads once, for the length of one prediction."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._loaded: tuple[Session, Any] | None = None

    def result(self, texts: list[str]) -> Any:
        with _loading:
            if self._loaded is None:
                recipe, load, device, cache, networks = pickle.loads(self.content)
                session = Session(device, cache, progress=False, networks=networks)
                with session.active():
                    self._loaded = session, load(assemble(recipe))
            session, function = self._loaded
        with session.active():
            return function(texts)

    def teardown(self, worker: Any) -> None:
        if self._loaded:
            self._loaded[0].close()
        self._loaded = None


def needs_of(recipe: Recipe) -> tuple[Recipe, dict[str, str]]:
    """The recipe with only the plugin files that prediction needs, and the versions that a worker must have."""
    versions = _versions(assemble(recipe))
    return replace(recipe, plugins=tuple(file for file in recipe.plugins if file.name in versions)), versions


def complaint(needs: bytes) -> str | None:
    """Why this worker cannot build the parts, if it cannot. No model is loaded."""
    try:
        with Session(progress=False).active():
            recipe, versions = pickle.loads(needs)
            assembly = assemble(recipe)
            here = _versions(assembly)
            for name in {**versions, **here}:
                if (own := here.get(name, "none")) != (drivers := versions.get(name, "none")):
                    return f"Its version of {name} is {own}, and the driver's is {drivers}."
            check_parts(assembly.scoring_parts())
    except (ZscError, ImportError, AttributeError) as error:
        return str(error)
    return None


def result_of(shipment: str, texts: list[str]) -> Any:
    worker = distributed.get_worker()
    try:
        return worker.plugins[shipment].result(texts)
    except (ZscError, PartError) as error:
        raise type(error)(f"On the worker {worker.address}: {error}") from error


def _versions(assembly: Assembly) -> dict[str, str]:
    """zsc's version, and those of the other plugins that offer the parts which prediction needs."""
    classes = {type(part.part) for part in assembly.scoring_parts(fit_only=True)}
    offers = [offer for offers in assembly.registry.parts.values() for offer in offers if offer.value in classes]
    versions = {offer.plugin.name: offer.plugin.version for offer in offers if not offer.plugin.built_in}
    return {"zsc": metadata.version(DISTRIBUTION)} | versions
