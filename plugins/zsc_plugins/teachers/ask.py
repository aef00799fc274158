"""The teacher `ask`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge

import zsc
from zsc_plugins.teachers.menu import Command, Menu

_MOST_CLASSES_AT_EACH_TEXT, _MOST_CLASSES_AT_THE_START = 12, 30
_TONES = dict(zip("-0+", zsc.TONES, strict=True))


@dataclass(frozen=True)
class Ask:
    """Asks you at the terminal, one text at a time. You can stop at any point, and zsc learns from what it has."""

    max_characters: Annotated[int, Ge(50)] = 2000
    """Of a longer text, only this many characters are shown."""

    @contextmanager
    def lesson(self, task: zsc.Task) -> Iterator["Interview"]:
        yield Interview(self.max_characters)

    def answer(self, texts: Sequence[str], task: zsc.Task) -> Iterator[zsc.Answer]:
        return Interview(self.max_characters).answer(texts, task)


@dataclass
class Interview:
    """All the rounds of one fit."""

    max_characters: int
    shown: int = 0
    has_read_a_line: bool = False

    def answer(self, texts: Sequence[str], task: zsc.Task) -> Iterator[zsc.Answer]:
        menu = Menu(task)
        for text in texts:
            try:
                if not self.shown:
                    _explain(menu, task, with_classes=len(menu) <= _MOST_CLASSES_AT_THE_START)
                self._show(text, menu)
                choice = self._choice(menu, task)
                if task.sentiment and not isinstance(choice, Command):
                    choice = list(map(self._with_tone, choice))
            except KeyboardInterrupt:
                _say("")
                choice = Command.QUIT
            if choice is Command.QUIT:
                _say("No more questions. The answers so far are kept.")
                return
            _say("  -> " + ("skipped" if isinstance(choice, Command) else ", ".join(choice)))
            yield None if isinstance(choice, Command) else choice if task.multi_label else choice[0]

    def _show(self, text: str, menu: Menu) -> None:
        self.shown += 1
        _say(f"\nText {self.shown}")
        # The bar keeps a text's own lines from passing for zsc's.
        for line in text[: self.max_characters].splitlines():
            _say(f"  | {line}")
        if len(text) > self.max_characters:
            _say(f"  ({len(text) - self.max_characters:,} more characters)")
        if len(menu) <= _MOST_CLASSES_AT_EACH_TEXT:
            _say(menu.in_short())

    def _choice(self, menu: Menu, task: zsc.Task) -> list[str] | Command:
        while (line := self._line("Classes: " if task.multi_label else "Class: ")) is not None:
            try:
                choice = menu.read(line)
            except zsc.ZscError as unclear:
                _say(str(unclear))
                continue
            if choice is not Command.HELP:
                return choice
            _explain(menu, task, with_classes=True)
        return Command.QUIT

    def _with_tone(self, label: str) -> str:
        while typed := (self._line(f"Tone on {label} (+ positive, 0 neutral, - negative): ") or "").strip().casefold():
            if len(tones := [tone for sign, tone in _TONES.items() if typed == sign or tone.startswith(typed)]) == 1:
                return f"{label}={tones[0]}"
            _say("Type +, 0 or -. Enter alone leaves the tone open.")
        return label

    def _line(self, prompt: str) -> str | None:
        """None at the end of the input."""
        _say(prompt, end="")
        is_open = sys.stdin is not None and not sys.stdin.closed
        try:
            # With a prompt of its own, input() would write to standard output, where the results may be going.
            line = input() if is_open else None
        except EOFError:
            line = None
        at_a_terminal = is_open and sys.stdin.isatty()
        if line is None or not at_a_terminal:
            _say("")
        if line is None and not (self.has_read_a_line or at_a_terminal):
            raise zsc.ZscError(
                "The teacher 'ask' reads your answers from standard input, and there is nothing to read there. "
                "Run zsc in a terminal, with the texts in a file.",
                zsc.Remedy("To answer in a spreadsheet, use $review.", review=...),
            )
        self.has_read_a_line = True
        return line


def _explain(menu: Menu, task: zsc.Task, *, with_classes: bool) -> None:
    _say("")
    for line in menu.in_full() if with_classes else []:
        _say(f"  {line}")
    ways = "number, its name" if menu.is_numbered else "name"
    _say(f"Type a class's {ways} or the start of its name." + " Put commas between several." * task.multi_label)
    _say(f"Enter alone skips a text, ? lists the {len(menu)} classes, and quit stops and keeps your answers.")


def _say(text: str, end: str = "\n") -> None:
    print(zsc.printable(text), end=end, file=sys.stderr, flush=True)
