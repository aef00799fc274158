"""Progress bars, notices and warnings. All go to standard error."""

import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Protocol

from zsc.contract.errors import Remedy, ZscWarning, worded
from zsc.runtime.session import current

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

# Control codes, and the marks that reorder what follows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_bars_lock = threading.Lock()


class Watcher(Protocol):
    """Takes the terminal's place."""

    def notice(self, message: str) -> None: ...

    def bar(self, description: str, total: float | None) -> AbstractContextManager[Callable[[float], None]]: ...


_watcher: ContextVar[Watcher | None] = ContextVar("zsc_watcher", default=None)
_shows_bars = ContextVar("zsc_shows_bars", default=True)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def without_bars() -> Iterator[None]:
    token = _shows_bars.set(False)
    try:
        yield
    finally:
        _shows_bars.reset(token)


def printable(text: str) -> str:
    """Replace the characters that would control a terminal with visible escapes."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@cache
def terminal(*, stderr: bool = True) -> "Console":
    """A console that reads no markup, since much of what zsc prints is the user's own text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def notice(*message: str | Remedy, always: bool = False) -> None:
    """Tell the user what is going on, unless they turned progress off. Use `always` before anything is sent away."""
    if watcher := _watcher.get():
        watcher.notice(worded(message))
    elif always or current().progress:
        terminal().print(printable(worded(message)), style="dim", soft_wrap=True)


def warn(*message: str | Remedy) -> None:
    """Issue a `ZscWarning`. The message should say what is wrong, and then what the user can do."""
    current().record(worded(message))
    warnings.warn(ZscWarning(*message), stacklevel=2)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar with a time estimate. The function yielded advances it."""
    if watcher := _watcher.get():
        with watcher.bar(description, total) as advance:
            yield advance
        return
    if not (current().progress and _shows_bars.get() and terminal().is_terminal):
        yield lambda amount: None
        return

    with _bars_lock:
        bars = _bars()
        task = bars.add_task(printable(description), total=total)
        bars.start()
    try:
        yield lambda amount: bars.advance(task, amount)
    finally:
        with _bars_lock:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


@cache
def _bars() -> "Progress":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    return Progress(*columns, console=terminal(), transient=True, redirect_stdout=False, speed_estimate_period=600)
