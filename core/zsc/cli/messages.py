"""Showing warnings and errors. The warnings are also kept, for the report."""

import click

from zsc.console import printable, terminal
from zsc.errors import ZscWarning


def say(heading: str, message: str, style: str) -> None:
    from rich.text import Text

    terminal().print(Text.assemble((f"{heading}: ", style), printable(message)), soft_wrap=True)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    say("Warning", str(message), "yellow")
    if isinstance(message, ZscWarning) and (context := click.get_current_context(silent=True)):
        context.meta.setdefault(__name__, []).append(str(message))


def warnings_so_far() -> list[str]:
    return list(dict.fromkeys(click.get_current_context().meta.get(__name__, [])))
