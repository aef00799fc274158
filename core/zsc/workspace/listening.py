"""Hearing what zsc would have shown on a terminal, in words for a reader who has only the page."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from zsc.contract.errors import Message, options_spelt_by, worded
from zsc.runtime.console import watched_by
from zsc.runtime.session import Session
from zsc.workspace.store import workspaces_folder

_ENCODING = "Encoding with "
_CONTROLS = {
    "sheet": "“Sheet” under Files",
    "format": "“Format” under Files",
    "encoding": "“Encoding” under Files",
    "header_rows": "“Header rows” under Files",
    "other": "“Other” under Classes",
    "about": "“What are the texts?” under Classes",
    "multi_label": "“Several classes for a row” under Classes",
    "scale": "“The steps of a scale” under Classes",
    "sentiment": "“Topics, each with a tone” under Classes",
    "period": "“Dates by” under Table",
    "examples": "some answers under Teach",
    "knowledge_prompts": "press “Copy the prompt for the classes”.",
    "answer_prompts": "press “Copy the prompt with rows”.",
}
# The chat client names its settings, of which the page has two.
_CHAT_SETTINGS = {
    r"chat\.url": "the address",
    r"chat\.model": "the model",
    r", or raise chat\.\w+| If the model is just slow, raise chat\.timeout\.": "",
    r"Raise chat\.max_tokens, or use": "Use",
    r"chat\.max_tokens": "a limit on the reply",
}
_CHOICES = {
    ("format", "csv"): "“Format: A table”",
    ("format", "lines"): "“Format: One text on each line”",
    ("header_rows", 0): "“Header rows: None”",
    ("header_rows", 1): "“Header rows: 1 row”",
    ("period", "year"): "“Dates by: year”",
    ("scale", False): "“Not a scale” under Classes",
}


def as_control(option: str, value: Any) -> str | None:
    return _CONTROLS.get(option) and _CHOICES.get((option, value), _CONTROLS[option])


def for_the_page(message: object) -> str:
    """The user knows their file by its name, and not as the copy in a project's folder."""
    if isinstance(message, OSError) and message.strerror:
        return f"{message.strerror}."
    text = worded(message.pieces if isinstance(message, Message) else [message], as_control)
    for setting, control in _CHAT_SETTINGS.items():
        text = re.sub(setting, control, text)
    return re.sub(rf"{re.escape(str(workspaces_folder()))}[/\\]\w+[/\\](file(-\d+)?[/\\])?", "", text)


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
        # An outer step may go for minutes without a sign of progress, while those within it have some.
        bars = list(self._bars)
        bar = next((one for one in bars if one.done), next(iter(bars), None))
        if not (bar and bar.total and bar.done):
            return {"step": bar and bar.step, "share": None, "seconds_left": None}
        share = min(bar.done / bar.total, 1)
        left = bar.start + (bar.advanced - bar.start) / share - time.monotonic()
        return {"step": bar.step, "share": share, "seconds_left": max(left, 0)}


@contextmanager
def listening(listener: Listener | None = None) -> Iterator[Listener]:
    listener = listener or Listener()
    with Session(warnings=listener.warnings).active(), watched_by(listener), options_spelt_by(as_control):
        yield listener
