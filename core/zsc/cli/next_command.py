"""The line after a run that says what would help most, and gives the command."""

import shlex
import subprocess
import sys
from collections.abc import Sequence

import click

import zsc
from zsc.cli.inputs import Options

ARGUMENTS = "zsc.arguments"
"""Where the context keeps the command's arguments as they were typed."""
_SERVER = ("chat.url=ADDRESS", "chat.model=MODEL")


def show_next_step(step: "zsc.NextStep", answered: int, options: Options) -> None:
    """`answered` is how many of the examples came from a teacher or from --answers."""
    if options["file"] is None:
        zsc.notice('Next: Label a file of your own: zsc run FILE --labels "billing,delivery,login" -o labelled.csv')
        return
    if step.rung == "check":
        outputs = ["--output", "--report", "--review", "--save", "--output-column"]
        command = _changed(outputs, ["--sample", str(step.rows), "-o", "check.csv"])
        zsc.notice(f"Next: {step.reason}, and count the mistakes: {command}")
        return
    if step.rung == "knowledge":
        server = [setting for setting in _SERVER if setting.partition("=")[0] not in options["settings"]]
        added = ["--knowledge", "chat-words", *(word for setting in server for word in ("--set", setting))]
        command = _changed(["--knowledge"], added)
    else:
        added = ["--teacher", options["teacher"] or "ask", "--answers", str(options["answers"] or "answers.csv")]
        rows = answered + step.rows
        command = _changed(["--teacher", "--answers", "--teacher-rows"], [*added, "--teacher-rows", str(rows)])
    zsc.notice(f"Next: {step.reason}: {command}")


def _changed(removed: Sequence[str], added: Sequence[str]) -> str:
    """The command as it was typed, without the `removed` options and their values, and with `added` at its end."""
    context = click.get_current_context()
    options = [one for one in context.command.params if isinstance(one, click.Option) and not one.is_flag]
    by_spelling = {spelling: option for option in options for spelling in option.opts}
    kept, typed = [], iter(context.meta.get(ARGUMENTS, ()))
    for word in typed:
        spelling = word.partition("=")[0] if word.startswith("--") else word[:2]
        option = by_spelling.get(spelling)
        words = [word, next(typed, "")] if option and word == spelling else [word]
        if word != "--" and not (option and set(option.opts) & set(removed)):
            kept += words
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["zsc", "run", *kept, *added])
