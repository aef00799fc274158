"""The circumstances of the call in progress, which parts read but which are none of their options."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from zsc.task import Array

# By encoder and text.
Vectors = dict[object, dict[str, Array]]

_shared_vectors: ContextVar[Vectors] = ContextVar("zsc_shared_vectors")


@dataclass(frozen=True)
class Runtime:
    """Where a call runs, and whether it may use the disk cache and the terminal."""

    device: str = "auto"
    cache: bool = True
    progress: bool = True
    # They last one call, so stages share vectors while a server's memory stays flat.
    vectors: Vectors = field(default_factory=lambda: _shared_vectors.get({}))


_current: ContextVar[Runtime | None] = ContextVar("zsc_runtime", default=None)


def current() -> Runtime:
    return _current.get() or Runtime()


@contextmanager
def running(runtime: Runtime) -> Iterator[None]:
    token = _current.set(runtime)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def sharing_vectors() -> Iterator[None]:
    """Let the calls made inside keep their vectors for each other."""
    token = _shared_vectors.set({})
    try:
        yield
    finally:
        _shared_vectors.reset(token)


def device() -> str:
    """The device that the user asked for: a torch device such as "cpu" or "cuda:1", or "auto" for the best."""
    return current().device


def cache_dir() -> Path:
    """The folder for all that can be made again. `ZSC_CACHE_DIR` moves it. It may not exist yet."""
    chosen = os.environ.get("ZSC_CACHE_DIR")
    # A folder of zsc's own inside the chosen one, so that clearing the cache can delete nothing else.
    return Path(chosen).expanduser() / "zsc-cache" if chosen else platformdirs.user_cache_path("zsc")
