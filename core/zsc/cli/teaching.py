"""The place where a teacher's answers are kept."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import zsc
from zsc.cli.inputs import Options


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
