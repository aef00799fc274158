"""`zsc.AnswersFile`: a teacher's answers, each of which is on disk as soon as it is given."""

import shutil
import time
from collections.abc import Iterable, Iterator, MutableMapping
from itertools import takewhile
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.contract.task import Answer
from zsc.files.cells import quoted
from zsc.files.destination import check_destination
from zsc.files.sheets.answer_table import AnswerTable
from zsc.model.labels.checking import SEPARATOR
from zsc.model.texts import clean_texts
from zsc.runtime.console import notice, warn
from zsc.runtime.user_files import SECONDS_TO_SAVE, amend, locked


class AnswersFile(MutableMapping[str, Answer]):
    """A dictionary from text to label, kept in a table with the columns `text` and `label`, for `Classifier.fit`.

    The file need not exist yet. An empty label means that the teacher could not tell. zsc adds rows and leaves all else
    as it is, so a person or another run may change the file meanwhile. `encoding` is for a file that is not UTF-8.
    """

    def __init__(self, file: Path | str, *, encoding: str | None = None) -> None:
        self._path, self._encoding = Path(file).absolute(), encoding
        check_destination(self._path, (), overwrite=True)
        with locked(self._path):
            table = self._read()
            table.check_can_grow()
        self._answers = table.answers
        # The answers that were there at the start or were given here. Any others are somebody else's, and newer.
        self._known = dict(table.answers)
        self._added: list[str] = []

    def __getitem__(self, text: str) -> Answer:
        return self._answers[text]

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

    def __setitem__(self, text: str, answer: Answer) -> None:
        label = (answer if isinstance(answer, str) else SEPARATOR.join(answer or ())) or None
        self._put(text, label)
        # An editor saves the copy that it opened, which lacks all the rows that were added since.
        lost = list(takewhile(lambda added: added not in self._answers, reversed(self._added)))
        for added in reversed(lost):
            self._put(added, self._known[added])
        if lost:
            notice(f"{self._path.name} was saved without the latest answers, so zsc has added {len(lost):,} again.")
        self._added = [*(added for added in self._added if added in self._answers), text]

    def __delitem__(self, text: str) -> None:
        if text not in self._answers:
            raise KeyError(text)
        amend(self._path, lambda draft: self._read().write_without(draft, text))
        del self._answers[text]
        self._added = [added for added in self._added if added != text]

    def _put(self, text: str, label: str | None) -> None:
        def write(draft: Path) -> None:
            table = self._read()
            if self._answers.keys() - table.answers.keys():
                # An editor may be halfway through saving.
                time.sleep(SECONDS_TO_SAVE)
            self._answers = table.answers
            if text not in table.answers:
                table.write_with_row(draft, text, label)
            elif table.answers[text] != label and table.answers[text] == self._known.get(text):
                table.write_with_label(draft, text, label)
            elif table.answers[text] == label or label is None:
                shutil.copyfile(self._path, draft)
            else:
                table.write_with_row(draft, text, label)
                warn(
                    f"{self._path.name} was meanwhile given another label for {quoted(text)}. It now has both rows, "
                    "and the last one counts. Delete the one that is wrong."
                )

        try:
            amend(self._path, write)
        except (ZscError, PermissionError) as error:
            raise ZscError(
                f"The answer {quoted(label)} for {quoted(text)} cannot be added to {self._path.name}. The earlier ones "
                f"are safe there. If another program has the file open, close it.",
                *(error.pieces if isinstance(error, ZscError) else [error]),
            ) from error
        self._answers[text] = self._known[text] = label

    def _read(self) -> AnswerTable:
        return AnswerTable(self._path, self._encoding)


def check_room_for(texts: Iterable[str], path: Path, encoding: str | None) -> None:
    """Refuse a file that could not hold some text, before a teacher's answer for that text is lost."""
    with locked(path):
        table = AnswerTable(path, encoding)
    for text in clean_texts(texts):
        table.check_holds(text)
