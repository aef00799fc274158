"""`zsc.AnswersFile`: a teacher's answers, each of which is on disk as soon as it is given."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, MutableMapping
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError
from zsc.contract.task import Answer
from zsc.files.cells import cell_text, quoted
from zsc.files.destination import check_destination
from zsc.files.sheets.answer_table import AnswerTable
from zsc.model.labels.checking import SEPARATOR
from zsc.model.texts import clean_texts
from zsc.runtime.console import counted, notice, warn
from zsc.runtime.user_files import SECONDS_TO_SAVE, amend, drop_torn_end, locked, stamp


class AnswersFile(MutableMapping[str, Answer]):
    """A dictionary from text to label, kept in a table with the columns `text` and `label`, for `Classifier.fit`.

    The file need not exist yet. An empty label means that the teacher could not tell. zsc adds rows and leaves all else
    as it is, so a person or another run may change the file meanwhile. `encoding` is for a file that is not UTF-8.
    """

    def __init__(self, file: Path | str, *, encoding: str | None = None) -> None:
        self._path, self._encoding = Path(file).absolute(), encoding
        check_destination(self._path, (), overwrite=True)
        with locked(self._path):
            drop_torn_end(self._path)
            self._stamp, self._table = stamp(self._path), self._read()
            self._table.check_can_grow()
        # The answers that were there at the start or were given here. Any others are somebody else's, and newer.
        self._known = dict(self._table.answers)
        # The texts that were given here, with the latest last.
        self._added: dict[str, None] = {}

    def __getitem__(self, text: str) -> Answer:
        return self._table.answers[cell_text(text)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.answers)

    def __len__(self) -> int:
        return len(self._table.answers)

    def __setitem__(self, text: str, answer: Answer) -> None:
        self.update({text: answer})

    def __delitem__(self, text: str) -> None:
        if text not in self:
            raise KeyError(text)
        amend(self._path, lambda draft: self._read().write_without(draft, text))
        del self._table.answers[text]
        self._added.pop(text, None)

    def update(self, answers: Any = (), /, **more: Answer) -> None:
        """New texts go to the end of a CSV or JSON Lines file in one write. Any other change copies the file."""
        labels = {
            cell_text(text): (answer if isinstance(answer, str) else SEPARATOR.join(answer or ())) or None
            for text, answer in dict(answers, **more).items()
        }
        try:
            if labels:
                self._put(labels)
        except (ZscError, PermissionError) as error:
            (text, label), *others = labels.items()
            subject = f"The answer {quoted(label)} for {quoted(text)}"
            raise ZscError(
                f"{counted(len(labels), 'answer') if others else subject} cannot be added to {self._path.name}. "
                "The earlier ones are safe there. If another program has the file open, close it.",
                *(error.pieces if isinstance(error, ZscError) else [error]),
            ) from error

    def _put(self, labels: dict[str, str | None]) -> None:
        with locked(self._path):
            labels = self._catch_up() | labels
            for text in labels:
                self._table.check_holds(text)
            rows, changes = self._sorted_out(labels)
            if rows and self._table.takes_lines:
                self._stamp = self._table.add_lines(self._path, rows)
                self._table.answers |= rows
                rows = {}
        while rows:
            self._table.answers |= {text: rows.pop(text) for text in self._copy_with_some(rows)}
        for label, texts in changes.items():
            amend(self._path, partial(self._relabel, texts, label))
            self._table.answers |= dict.fromkeys(texts, label)
        for text, label in labels.items():
            self._added.pop(text, None)
            self._added[text], self._known[text] = None, label

    def _sorted_out(self, labels: dict[str, str | None]) -> tuple[dict[str, str | None], dict[str | None, set[str]]]:
        """The answers that need a new row, and for each label the texts whose own rows are to have it."""
        there, rows, changes = self._table.answers, {}, defaultdict(set)
        for text, label in labels.items():
            if text not in there:
                rows[text] = label
            elif there[text] != label and there[text] == self._known.get(text):
                changes[label].add(text)
            elif there[text] != label and label is not None:
                rows[text] = label
                warn(
                    f"{self._path.name} was meanwhile given another label for {quoted(text)}. It now has both rows, "
                    "and the last one counts. Delete the one that is wrong."
                )
        return rows, changes

    def _copy_with_some(self, rows: dict[str, str | None]) -> list[str]:
        tries: list[list[str]] = []
        amend(self._path, lambda draft: tries.append(self._read().write_with_rows(draft, rows)))
        return tries[-1]

    def _relabel(self, texts: set[str], label: str | None, draft: Path) -> None:
        self._read().write_with_label(draft, texts, label)

    def _catch_up(self) -> dict[str, str | None]:
        """The answers that an editor lost by saving the copy that it had opened, which lacks the rows added since."""
        if not self._read_if_changed():
            return {}
        there = self._table.answers
        # A file that has been moved away or emptied has lost nothing.
        lost = list(takewhile(lambda text: text not in there, reversed(self._added if there else {})))
        if lost:
            notice(f"{self._path.name} was saved without the latest answers, so zsc has added {len(lost):,} again.")
        self._added = {text: None for text in self._added if text in there}
        return {text: self._known[text] for text in reversed(lost)}

    def _read_if_changed(self) -> bool:
        before = self._stamp
        while stamp(self._path) != self._stamp:
            drop_torn_end(self._path)
            now = stamp(self._path)
            try:
                table = self._read()
            except ZscError:
                # An editor may be halfway through saving.
                time.sleep(SECONDS_TO_SAVE)
                if stamp(self._path) == now:
                    raise
                continue
            if self._table.answers.keys() - table.answers.keys():
                time.sleep(SECONDS_TO_SAVE)
            self._stamp, self._table = now, table
        return self._stamp != before

    def _read(self) -> AnswerTable:
        return AnswerTable(self._path, self._encoding)


def check_room_for(texts: Iterable[str], path: Path, encoding: str | None) -> None:
    """Refuse a file that could not hold some text, before a teacher's answer for that text is lost."""
    with locked(path):
        table = AnswerTable(path, encoding)
    for text in clean_texts(texts):
        table.check_holds(text)
