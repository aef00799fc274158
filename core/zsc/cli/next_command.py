"""The line after a run that says what would help most, and gives the command."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path

import click

import zsc
from zsc.cli.inputs import Options
from zsc.files.sheets.answers import answer_names
from zsc.files.texts import table_of
from zsc.parts.options import NONE, as_list
from zsc.parts.registry import Registry
from zsc.recipes.draft import read_draft
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.runtime.shell import as_argument, command_line

ARGUMENTS = "zsc.arguments"
"""Where the context keeps the command's arguments as they were typed."""
_SERVER = ("chat.url=ADDRESS", "chat.model=MODEL")


def show_next_step(step: "zsc.NextStep", answered: int, texts: "zsc.Texts", options: Options) -> None:
    """`answered` is how many texts a teacher has been asked about, in this run or in those that --answers records."""
    if options["file"] is None:
        zsc.notice('Next: Label a file of your own: zsc run FILE --labels "billing,delivery,login" -o labelled.csv')
        return
    stages, reason = _filled_stages(options), step.reason
    has_teacher, answers = "teacher" in stages, ["--answers", str(options["answers"] or _unused("answers.csv"))]
    if step.rung == "check":
        kept = options["output"] not in (None, Path("-"))
        labelled = str(options["output"]) if kept else _unused("labelled.csv")
        # A teacher that stopped early must not go on, which would make another model.
        rows = min(answered, options["teacher_rows"] or answered)
        teaching = [*answers, "--teacher-rows", str(rows)] if has_teacher and answered else []
        writing = "" if kept else f"{_rerun([*teaching, '--output', labelled])} && "
        written, _ = answer_names(table_of(texts), options["output_column"], top_k=1)
        column = [] if written == "predicted" else ["--output-column", written]
        command = writing + command_line(
            ["audit", as_argument(labelled), *column, "--draw", str(step.rows), "-o", _unused("sample.csv")]
        )
    elif step.rung == "knowledge":
        server = [setting for setting in _SERVER if setting.partition("=")[0] not in options["settings"]]
        command = _rerun(["--knowledge", "chat-words", *(word for one in server for word in ("--set", one))])
    else:
        teacher = [] if has_teacher else ["--teacher", "ask"]
        learner = [] if "learner" in {*stages, *options["settings"]} else ["--set", "learner=residual"]
        command = _rerun([*learner, *teacher, *answers, "--teacher-rows", str(answered + step.rows)])
    if answered and not options["answers"] and not (step.rung == "check" and kept):
        reason += " (this run had no --answers, so the teacher starts again)"
    zsc.notice(f"Next: {reason}: {command}")


def _filled_stages(options: Options) -> set[str]:
    """The recipe's keys that name a part, whether a flag, a setting or the recipe itself does so."""
    settings = options["settings"] | ({"teacher": options["teacher"]} if options["teacher"] else {})
    draft = read_draft(options["pipeline"] or DEFAULT_PIPELINE, settings, Registry(options["plugins"]))
    return {key for key, setting in draft.stages.items() if set(map(str, as_list(setting.value))) - {NONE}}


def _unused(name: str) -> str:
    """A name that no file has yet, so that a command that is pasted unread replaces nothing."""
    file = Path(name)
    names = chain([file], (file.with_stem(f"{file.stem}-{number}") for number in count(2)))
    return str(next(one for one in names if not one.exists()))


def _rerun(added: Sequence[str]) -> str:
    """The command as it was typed, with these options in place of its own. Leave to overwrite is not carried over."""
    return command_line(["run", *_typed(lambda flag: flag == "--set" or flag not in (*added, "--overwrite")), *added])


def _typed(is_wanted: Callable[[str], bool]) -> list[str]:
    """The command's file, and those of its options that are wanted, with their values."""
    context = click.get_current_context()
    options = [option for option in context.command.params if isinstance(option, click.Option)]
    by_spelling = {spelling: option for option in options for spelling in option.opts}
    kept, typed = [], iter(context.meta.get(ARGUMENTS, ()))
    for word in typed:
        if word == "--":
            # Options are added at the end, where they would be taken for files.
            kept += ["FILE" if file == "-" else as_argument(file) for file in typed]
            break
        spelling = word.partition("=")[0] if word.startswith("--") else word[:2]
        option = by_spelling.get(spelling)
        words = [word, next(typed, "")] if option and not option.is_flag and word == spelling else [word]
        if word == "-":
            # Standard input cannot be read twice, and the teacher `ask` needs it for the answers.
            kept.append("FILE")
        elif option is None or is_wanted(option.opts[-1]):
            kept += words
    return kept
