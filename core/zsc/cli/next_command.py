"""The line after a run that says what would help most, and gives the command."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path

import click

import zsc
from zsc.cli.inputs import Options
from zsc.cli.messages import COMMANDS
from zsc.cli.sheets import sheets_by_use
from zsc.files.sheets.answers import answer_names
from zsc.files.texts import table_of
from zsc.parts.options import NONE, as_list
from zsc.parts.registry import Registry
from zsc.recipes.draft import read_draft
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.runtime.shell import as_argument, command_line

ARGUMENTS = "zsc.arguments"
"""Where the context keeps the command's arguments as they were typed."""
_FIRST_ROUND = 100
_LABEL_OPTIONS = (
    "--labels", "--label", "--labels-file", "--labels-encoding", "--about", "--scale", "--other", "--multi-label",
    "--sentiment", "--reply", "--model",
)  # fmt: skip


def show_next_step(step: "zsc.NextStep", answered: int, texts: "zsc.Texts", options: Options) -> None:
    """`answered` is how many texts a teacher has been asked about, in this run or in those that --answers records."""
    if options["file"] is None:
        zsc.notice('Next: Label a file of your own: zsc run FILE --labels "billing,delivery,login" -o labelled.csv')
        return
    stages, reason = _filled_stages(options), step.reason
    has_teacher, answers = "teacher" in stages, ["--answers", str(options["answers"] or _unused("answers.csv"))]
    learner = [] if "learner" in {*stages, *options["settings"]} else ["--set", "learner=residual"]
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
    elif has_teacher and step.rung == "answers":
        command = _rerun([*learner, *answers, "--teacher-rows", str(answered + step.rows)])
    else:
        added, reply = learner if step.rows else [], _unused("reply.txt")
        zsc.notice(f"Next: {reason}: {prompt_command(options, step.rows, added)}")
        command = _rerun([*added, "--reply", reply])
        zsc.notice(f"Then paste the prompt into a chat window, save the reply as {reply}, and run: {command}")
        return
    if answered and not options["answers"] and not (step.rung == "check" and kept):
        reason += " (this run had no --answers, so the teacher starts again)"
    zsc.notice(f"Next: {reason}: {command}")


def offer_prompts(options: Options, texts: int) -> None:
    """Let a warning give the commands that write prompts for this run."""
    rows = max(1, min(_FIRST_ROUND, texts // 2))
    commands = {"knowledge_prompts": prompt_command(options), "answer_prompts": prompt_command(options, rows)}
    click.get_current_context().meta.setdefault(COMMANDS, {}).update(commands)


def prompt_command(options: Options, rows: int = 0, added: Sequence[str] = ()) -> str:
    """The `zsc prompt` that suits the run: for the labels of so many `rows`, or else for knowledge."""
    if rows:
        group = click.get_current_context().find_root().command
        assert isinstance(group, click.Group)
        taken = {option.opts[-1] for option in group.commands["prompt"].params} - {"--output", "--overwrite"}
        words = [*_typed(taken.__contains__), *added, "--rows", str(rows)]
    else:
        sheet = sheets_by_use(options).get(("labels_file", 0))
        words = [*_typed(_LABEL_OPTIONS.__contains__), *(["--sheet", sheet] if sheet else [])]
    return command_line(["prompt", *words, "-o", _unused("prompt.txt")])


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
    replaced = {*added, "--overwrite"} - {"--set", "--reply"}
    return command_line(["run", *_typed(lambda flag: flag not in replaced), *added])


def _typed(is_wanted: Callable[[str], bool]) -> list[str]:
    """Those of the command's options that are wanted, with their values. Its file goes by the name `file`."""
    context = click.get_current_context()
    options = [option for option in context.command.params if isinstance(option, click.Option)]
    by_spelling = {spelling: option for option in options for spelling in (*option.opts, *option.secondary_opts)}
    kept, typed = [], iter(context.meta.get(ARGUMENTS, ()))
    for word in typed:
        if word == "--":
            # Options are added at the end, where they would be taken for files.
            kept += ["FILE" if file == "-" else as_argument(file) for file in typed if is_wanted("file")]
            break
        spelling = word.partition("=")[0] if word.startswith("--") else word[:2]
        option = by_spelling.get(spelling)
        words = [word, next(typed, "")] if option and not option.is_flag and word == spelling else [word]
        if is_wanted(option.opts[-1] if option else "file"):
            # Standard input cannot be read twice.
            kept += ["FILE"] if word == "-" else words
    return kept
