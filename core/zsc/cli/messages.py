"""Showing warnings and errors."""

from zsc.runtime.console import printable, terminal


def say(heading: str, message: str, style: str) -> None:
    from rich.text import Text

    terminal().print(Text.assemble((f"{heading}: ", style), printable(message)), soft_wrap=True)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    say("Warning", str(message), "yellow")
