"""The options for a teacher, and the place where its answers are kept."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import click

import zsc
from zsc.cli.flags import PATH, encoding_of
from zsc.cli.inputs import Options

F = TypeVar("F", bound=Any)

_OPTIONS = (
    click.option(
        "--teacher", metavar="PART|PIPELINE",
        help="Who labels a few rows for zsc to learn from: ask (you), chat (a chat model), or a pipeline such as nli.",
    ),
    click.option(
        "--teacher-rows", type=click.IntRange(1), metavar="N",
        help="Ask the teacher about at most N texts. [default: 200]",
    ),
    click.option(
        "--answers", type=PATH, metavar="FILE",
        help="Keep each of the teacher's answers in this table. A text that is there is not asked about again.",
    ),
    encoding_of("answers", "--answers"),
)  # fmt: skip


def flags(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def answers_file(options: Options) -> Path | None:
    """A person's answers cannot be had again for the asking, so they always get a file."""
    file: Path | None = options["answers"]
    if file is None and options["teacher"] == "ask":
        file = _new_file()
        zsc.notice(f"Your answers will be kept in {file}. To go on from them in another run, add --answers {file}.")
    return file


def _new_file() -> Path:
    return next(file for number in count(1) if not (file := Path(f"zsc-answers-{number}.csv")).exists())


@contextmanager
def kept_answers(options: Options) -> Iterator[MutableMapping[str, zsc.Answer]]:
    """The file that --answers names. Without one, the answers are written to a new file only if the run fails."""
    if options["answers"]:
        yield zsc.AnswersFile(options["answers"], encoding=options["answers_encoding"])
        return
    if options["teacher"]:
        zsc.notice("To keep the teacher's answers for another run, add --answers answers.csv.")
    answers: dict[str, zsc.Answer] = {}
    try:
        yield answers
    except BaseException:
        if any(answers.values()):
            file = _new_file()
            zsc.AnswersFile(file).update(answers)
            zsc.notice(
                f"The {len(answers):,} answers so far are in {file}. Add --answers {file} to go on.", always=True
            )
        raise
