"""Finding the installed plugins, and what they offer by name."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata, util
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from zsc.contract.errors import Remedy, ZscError, did_you_mean
from zsc.contract.hooks import Hooks
from zsc.contract.kinds import KINDS, Kind, missing_methods
from zsc.runtime.console import notice, warn
from zsc.runtime.session import current

DISTRIBUTION = "zsc-toolkit"


@dataclass(frozen=True)
class Plugin:
    """An installed plugin or a plugin file. `version` is the package's version, or a hash of the file."""

    name: str
    version: str
    built_in: bool = False


@dataclass(frozen=True)
class Offer:
    """A part's class, under the name that a plugin gave it. If `kind` is None, it is a pipeline's recipe."""

    name: str
    kind: Kind | None
    value: Any
    plugin: Plugin


class Registry:
    """The parts and pipelines that all the plugins offer. A plugin that fails to load is listed in `failures`."""

    def __init__(self, files: Iterable[Path | str] = ()) -> None:
        self.parts: dict[str, list[Offer]] = {}
        self.pipelines: dict[str, list[Offer]] = {}
        self.failures: dict[str, str] = {}
        self.files = tuple(dict.fromkeys(Path(file).resolve() for file in files))
        self._announced: set[str] = set()

        # pluggy's own loader stops at the first failure.
        for entry in metadata.entry_points(group="zsc"):
            owner, version = (entry.dist.name, entry.dist.version) if entry.dist else (entry.name, "")
            built_in = owner == DISTRIBUTION
            name = entry.name if built_in or entry.name == owner else f"{entry.name} ({owner})"
            if (name, version) not in current().idle_plugins:
                self._add(Plugin(name, version, built_in), entry.load)
        for file in self.files:
            if file.suffix != ".py" or not file.is_file():
                raise ZscError(f"There is no plugin file {file}. Give the path of a .py file.")
            version = hashlib.sha256(file.read_bytes()).hexdigest()[:12]
            if not self._add(Plugin(file.name, version), partial(_import_file, file, version)):
                raise ZscError(f"The plugin {file.name} failed to load: {self.failures[file.name]}")

    def part(self, name: str, kind: Kind) -> Offer:
        choices = sorted(name for name, offers in self.parts.items() if any(offer.kind == kind for offer in offers))
        # Two parts of different kinds may share a name.
        of_kind = [offer for offer in self.parts.get(name, ()) if offer.kind == kind]
        offer = self._choose({name: of_kind} if of_kind else self.parts, name, kind.name, choices)
        if offer.kind != kind:
            assert offer.kind is not None
            raise ZscError(
                f"{name!r} cannot be the {kind.name}, because it is one of the {offer.kind.name}s. "
                f"Choose from: {', '.join(choices)}."
            )
        return offer

    def pipeline(self, name: str) -> Offer:
        return self._choose(self.pipelines, name, "pipeline", sorted(self.pipelines))

    def name_of(self, part_class: type) -> str | None:
        return next(
            (offer.name for offers in self.parts.values() for offer in offers if offer.value is part_class), None
        )

    def warn_of_failures(self) -> None:
        for plugin, reason in self.failures.items():
            warn(f"The plugin {plugin} failed to load: {reason}")

    def _choose(self, offered: Mapping[str, list[Offer]], name: str, what: str, choices: list[str]) -> Offer:
        if name not in offered:
            failed = "".join(f"\nThe plugin {plugin} failed to load: {why}" for plugin, why in self.failures.items())
            raise ZscError(
                f"No {what} is named {name!r}.{did_you_mean(name, choices)} "
                f"Installed {what}s: {', '.join(choices)}.{failed}",
                Remedy("If yours is in a Python file, load it with $plugins.", plugins=...),
            )
        outsiders = [offer for offer in offered[name] if not offer.plugin.built_in]
        if len(outsiders) > 1:
            claimants = " and ".join(offer.plugin.name for offer in outsiders)
            raise ZscError(f"The plugins {claimants} both offer {name!r}. Uninstall one, or have it take another name.")
        if outsiders and len(offered[name]) > 1 and name not in self._announced:
            self._announced.add(name)
            notice(f"Using {name!r} from the plugin {outsiders[0].plugin.name} in place of the built-in one.")
        return (outsiders or offered[name])[0]

    def _add(self, plugin: Plugin, load: Callable[[], object]) -> bool:
        try:
            offers = _offers(plugin, load())
        except (Exception, SystemExit) as error:
            self.failures[plugin.name] = f"{type(error).__name__}: {error}"
            return False
        for offer in offers:
            (self.parts if offer.kind else self.pipelines).setdefault(offer.name, []).append(offer)
        return True


def _offers(plugin: Plugin, module: object) -> list[Offer]:
    manager = pluggy.PluginManager("zsc")
    manager.add_hookspecs(Hooks)
    manager.register(module)
    manager.check_pending()

    offers = []
    for hook, kind in [("zsc_pipelines", None), *((kind.hook, kind) for kind in KINDS.values())]:
        for offered in getattr(manager.hook, hook)():
            if not isinstance(offered, Mapping):
                raise TypeError(f"{hook} must return a dictionary by name, not a {type(offered).__name__}.")
            for name, value in offered.items():
                if kind and not isinstance(value, type):
                    raise TypeError(f"{hook} must give {name!r} as a class, not as an object.")
                if kind and (missing := missing_methods(value, kind.protocol)):
                    raise TypeError(f"the {kind.name} {name!r} has no method {missing[0]}.")
                offers.append(Offer(name, kind, value, plugin))
    if not offers:
        raise LookupError("it offers nothing. Mark its hooks with @zsc.hookimpl.")
    return offers


@cache
def _import_file(file: Path, version: str) -> ModuleType:
    spec = util.spec_from_file_location(f"zsc_plugin_{version}", file)
    assert spec is not None
    assert spec.loader is not None
    # Dataclasses look their module up by name.
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
