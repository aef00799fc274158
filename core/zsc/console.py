"""Progress bars, notices and warnings. All go to standard error."""

import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from zsc.errors import ZscWarning
from zsc.runtime import current

if TYPE_CHECKING:
    from rich.console import Console

# Control codes, and the marks that reorder what follows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_bar_on_screen = threading.Lock()


def printable(text: str) -> str:
    """The text, with whatever would act on a terminal spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


@cache
def terminal(*, stderr: bool = True) -> "Console":
    """A console that reads no markup, since much of what zsc prints is the user's own text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def notice(message: str) -> None:
    """Tell the user what is going on, unless they turned progress off."""
    if current().progress:
        terminal().print(printable(message), style="dim", soft_wrap=True)


def warn(message: str) -> None:
    """Issue a `ZscWarning`: what is wrong, then what the user can do."""
    warnings.warn(message, ZscWarning, stacklevel=2)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar with a time estimate; the function yielded advances it. Of nested bars, only the outermost shows."""
    if not (current().progress and terminal().is_terminal and _bar_on_screen.acquire(blocking=False)):
        yield lambda amount: None
        return

    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    try:
        with Progress(*columns, console=terminal(), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(printable(description), total=total)
            yield lambda amount: bar.advance(task, amount)
    finally:
        _bar_on_screen.release()
