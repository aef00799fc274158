"""`Session`: the device, caches and loaded models that a call uses, as opposed to what a fit has learnt."""

import os
import threading
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar
from weakref import WeakValueDictionary

import platformdirs

P = ParamSpec("P")
T = TypeVar("T")

Results: TypeAlias = dict[Hashable, dict[str, Any]]
"""The vectors and scores that parts have computed, filed by part and then by text."""


class _Loaded:
    """Holds one loaded model, which stays in memory for as long as any session refers to this holder."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.values: list[Any] = []


@dataclass(frozen=True)
class Session:
    """Says where calls run and whether they may use the disk and the terminal. It keeps their models and warnings."""

    device: str = "auto"
    cache: bool = True
    progress: bool = True
    # The checks of a part turn this off, since they must see what the part does on a second call.
    reuse: bool = True
    # The networks of the export that is in use. They are all that its parts may run, and no cache is used.
    networks: Path | None = None
    # The built-in plugins that it has no use for, each as its name and version. Loading them would only cost time.
    idle_plugins: frozenset[tuple[str, str]] = frozenset()
    warnings: list[str] = field(default_factory=list)
    _loaded: dict[Hashable, _Loaded] = field(default_factory=dict)
    _kept: Results = field(default_factory=dict)
    # These three last for only one call, so that a server's memory does not grow.
    _results: Results = field(default_factory=dict)
    _fitting: bool = False
    _outer: "Session | None" = None

    @contextmanager
    def active(self, *, fitting: bool = False) -> Iterator[None]:
        """Run a call in this session. If it is `fitting`, results that are slow to compute are kept for later calls."""
        token = _current.set(replace(self, _results={}, _fitting=fitting, _outer=_current.get()))
        try:
            yield
        finally:
            _current.reset(token)

    def scratch(self) -> AbstractContextManager[None]:
        """A step of a call, whose results the rest of the call does not need."""
        return self.active(fitting=self._fitting)

    def results_of(self, part: Hashable, *, keep: bool) -> MutableMapping[str, Any]:
        """Return the part's result for each text so far. With `keep`, results added during a fit outlast the fit."""
        if not self.reuse:
            return {}
        own = self._kept if keep and self._fitting else self._results
        return ChainMap(own.setdefault(part, {}), self._kept.get(part, {}))

    def record(self, warning: str) -> None:
        """Note a warning here, and in any session from which this one was entered."""
        if warning not in self.warnings:
            self.warnings.append(warning)
        if self._outer:
            self._outer.record(warning)

    def close(self) -> None:
        """Free the kept results, and the loaded models that no other session uses. Dropping a session does the same."""
        self._loaded.clear()
        self._kept.clear()


_current: ContextVar[Session | None] = ContextVar("zsc_session", default=None)
_in_use: WeakValueDictionary[Hashable, _Loaded] = WeakValueDictionary()
_in_use_lock = threading.Lock()
_loaded_outside_sessions: dict[Hashable, _Loaded] = {}


def current() -> Session:
    return _current.get() or Session(_loaded=_loaded_outside_sessions)


def loaded_once(load: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function that loads a model, so that all classifiers and threads share one result for each argument.

    The result is freed with the last classifier that used it.
    """

    @wraps(load)
    def shared(*args: P.args, **kwargs: P.kwargs) -> T:
        key = load, args, tuple(kwargs.items())
        with _in_use_lock:
            loaded = current()._loaded[key] = _in_use.setdefault(key, _Loaded())
        with loaded.lock:
            if not loaded.values:
                loaded.values.append(load(*args, **kwargs))
        value: T = loaded.values[0]
        return value

    return shared


def device() -> str:
    """The device that the user asked for: a torch device such as "cpu" or "cuda:1", or "auto" for the best."""
    return current().device


def exported_networks() -> Path | None:
    """The folder in which the parts of the export that is in use put their models. None for any other model."""
    return current().networks


def cache_dir() -> Path:
    """Return the folder for files that can be made again. It may not exist yet. `ZSC_CACHE_DIR` moves it."""
    chosen = os.environ.get("ZSC_CACHE_DIR")
    # A folder of zsc's own inside the chosen one, so that clearing the cache can delete nothing else.
    return Path(chosen).expanduser() / "zsc-cache" if chosen else platformdirs.user_cache_path("zsc")
