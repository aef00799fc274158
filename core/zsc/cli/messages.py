"""Showing warnings and errors, with each option in them as a flag."""

from typing import Any

import click

from zsc.contract.errors import Message, Spell, worded
from zsc.runtime.console import printable, terminal
from zsc.runtime.shell import quoted

COMMANDS = "zsc.commands"
"""Where the context keeps the whole commands that stand for functions which a remedy may name."""
_FLAGS = {
    "text_columns": "--text-column",
    "plugins": "--plugin",
    "settings": "--set",
    "examples__label_column": "--examples-column",
}
_WHOLE_FLAGS = {("header_rows", 0): "--no-header", ("progress", False): "--quiet"}


def as_flag(option: str, value: Any) -> str:
    flag = _FLAGS.get(option) or f"--{option.replace('__', '-').replace('_', '-')}"
    if isinstance(value, dict):
        return " ".join(f"{flag} {quoted(f'{key}={item}')}" for key, item in value.items())
    if isinstance(value, list):
        return f"{flag} {quoted(','.join(value))}"
    if (option, value) in _WHOLE_FLAGS:
        return _WHOLE_FLAGS[option, value]
    if value is False:
        return flag.replace("--", "--no-")
    return flag if value is ... or value is True else f"{flag} {quoted(value)}"


def as_own_flag(context: click.Context, option: str, value: Any) -> str | None:
    """None if the command that is running has no such flag. `context` is that of `zsc` itself."""
    if option in context.meta.get(COMMANDS, ()):
        return str(context.meta[COMMANDS][option])
    assert isinstance(context.command, click.Group)
    command, words = context.command.commands[context.invoked_subcommand or ""], as_flag(option, value)
    return words if any(words.split()[0] in (*one.opts, *one.secondary_opts) for one in command.params) else None


def in_words(message: object, spell: Spell = as_flag) -> str:
    """A message that was made in another thread or process has yet to be worded for the terminal."""
    return worded(message.pieces if isinstance(message, Message) else [message], spell)


def say(heading: str, message: str, style: str) -> None:
    from rich.text import Text

    terminal().print(Text.assemble((f"{heading}: ", style), printable(message)), soft_wrap=True)
