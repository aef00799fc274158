"""The line after a run that says what would help most, and gives the command."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence

import click

import zsc
from zsc.cli.inputs import Options

ARGUMENTS = "zsc.arguments"
"""Where the context keeps the command's arguments as they were typed."""
_SERVER = ("chat.url=ADDRESS", "chat.model=MODEL")
_READING = ("--plugin", "--format", "--encoding", "--no-header", "--header-rows", "--sheet", "--device")


def show_next_step(step: "zsc.NextStep", answered: int, options: Options) -> None:
    """`answered` is how many texts a teacher has been asked about, in this run or in those that --answers records."""
    if options["file"] is None:
        zsc.notice('Next: Label a file of your own: zsc run FILE --labels "billing,delivery,login" -o labelled.csv')
        return
    if step.rung == "check":
        # `zsc run --sample` would fit on the sample alone, and so be another model.
        model = str(options["save"] or "model")
        saving = "" if options["save"] else f"{_rerun(['--save', model])} && "
        sampling = ["--sample", str(step.rows), "-o", "check.csv"]
        command = saving + _joined(["predict", model, *_typed(lambda flag: flag in _READING), *sampling])
    elif step.rung == "knowledge":
        server = [setting for setting in _SERVER if setting.partition("=")[0] not in options["settings"]]
        command = _rerun(["--knowledge", "chat-words", *(word for one in server for word in ("--set", one))])
    else:
        teacher = ["--teacher", options["teacher"] or "ask", "--answers", str(options["answers"] or "answers.csv")]
        command = _rerun([*teacher, "--teacher-rows", str(answered + step.rows)])
    zsc.notice(f"Next: {step.reason}: {command}")


def _rerun(added: Sequence[str]) -> str:
    """The command as it was typed, with these options in place of its own of the same names."""
    return _joined(["run", *_typed(lambda flag: flag == "--set" or flag not in added), *added])


def _typed(is_wanted: Callable[[str], bool]) -> list[str]:
    """The command's file, and those of its options that are wanted, with their values."""
    context = click.get_current_context()
    options = [option for option in context.command.params if isinstance(option, click.Option)]
    by_spelling = {spelling: option for option in options for spelling in option.opts}
    kept, typed = [], iter(context.meta.get(ARGUMENTS, ()))
    for word in typed:
        spelling = word.partition("=")[0] if word.startswith("--") else word[:2]
        option = by_spelling.get(spelling)
        words = [word, next(typed, "")] if option and not option.is_flag and word == spelling else [word]
        if word != "--" and (option is None or is_wanted(option.opts[-1])):
            kept += words
    return kept


def _joined(words: Sequence[str]) -> str:
    return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)(["zsc", *words])
