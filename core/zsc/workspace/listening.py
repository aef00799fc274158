"""Hearing what zsc would have shown on a terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from zsc.runtime.console import watched_by
from zsc.runtime.session import Session

_ENCODING = "Encoding with "


class Cancelled(BaseException):
    """Like Ctrl-C, it passes through any part that catches its own errors."""


@dataclass(eq=False)
class _Bar:
    step: str
    total: float | None
    done: float = 0
    start: float = field(default_factory=time.monotonic)
    advanced: float = 0


@dataclass
class Listener:
    """Once it is `cancelled`, the work that it listens to stops at its next sign of progress."""

    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    cancelled: bool = False
    _bars: list[_Bar] = field(default_factory=list)
    _encoders: list[str] = field(default_factory=list)

    def notice(self, message: str) -> None:
        self.notices.append(message)

    @contextmanager
    def bar(self, description: str, total: float | None) -> Iterator[Callable[[float], None]]:
        if description.startswith(_ENCODING):
            self._encoders += [description] * (description not in self._encoders)
            description = f"Reading the texts, pass {self._encoders.index(description) + 1}"
        bar = _Bar(description, total)

        def advance(amount: float) -> None:
            bar.done, bar.advanced = bar.done + amount, time.monotonic()
            self.check()

        self.check()
        self._bars.append(bar)
        try:
            yield advance
        finally:
            self._bars.remove(bar)

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def progress(self) -> dict[str, object]:
        """The present step, with the share that is done and the seconds that are left, where those are known."""
        bar = next(iter(self._bars), None)
        if not (bar and bar.total and bar.done):
            return {"step": bar and bar.step, "share": None, "seconds_left": None}
        share = min(bar.done / bar.total, 1)
        left = bar.start + (bar.advanced - bar.start) / share - time.monotonic()
        return {"step": bar.step, "share": share, "seconds_left": max(left, 0)}


@contextmanager
def listening(listener: Listener | None = None) -> Iterator[Listener]:
    listener = listener or Listener()
    with Session(warnings=listener.warnings).active(), watched_by(listener):
        yield listener
