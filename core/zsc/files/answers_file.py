"""`zsc.AnswersFile`: a teacher's answers, each of which is on disk as soon as it is given."""

from collections.abc import Iterable, Iterator, MutableMapping
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError
from zsc.contract.task import Answer
from zsc.files.cells import cell_text, label_text, listed, without_apostrophe
from zsc.files.destination import check_destination
from zsc.files.limits import XLSX_CELL_CHARACTERS
from zsc.files.reading import read_table, sheet_titles
from zsc.files.source import ReadOptions, Source
from zsc.files.table import Table
from zsc.files.writing import check_format, write_table
from zsc.model.labels import SEPARATOR

_COLUMNS = ["text", "label"]


def check_room_for(texts: Iterable[str], path: Path) -> None:
    """Refuse a workbook that could not hold some text, before a teacher's answer for that text is lost."""
    # Excel counts an emoji as two characters.
    lengths = (len(cell_text(text).encode("utf-16-le")) // 2 for text in texts)
    if path.suffix.lower() == ".xlsx" and (longest := max(lengths, default=0)) > XLSX_CELL_CHARACTERS:
        raise ZscError(
            f"One of the texts has {longest:,} characters, and a cell of {path.name} holds {XLSX_CELL_CHARACTERS:,}. "
            "Give --answers a .csv file instead."
        )


class AnswersFile(MutableMapping[str, Answer]):
    """A dictionary from text to label, kept in a table with the columns `text` and `label`, for `Classifier.fit`.

    The file need not exist yet. An empty label means that the teacher could not tell. Further columns are kept.
    """

    _rows: list[list[Any]]
    _answers: dict[str, Answer]
    _stamp_when_read: tuple[int, int] | None

    def __init__(self, file: Path | str) -> None:
        self._path = Path(file).absolute()
        check_destination(self._path, (), overwrite=True)
        self._read()
        check_format(self._path, self._table(), 0, some_rows=True)

    def __getitem__(self, text: str) -> Answer:
        return self._answers[text]

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

    def __setitem__(self, text: str, answer: Answer) -> None:
        self._replace(text, answer if isinstance(answer, str) else SEPARATOR.join(answer or ()))

    def __delitem__(self, text: str) -> None:
        if text not in self._answers:
            raise KeyError(text)
        self._replace(text, None)

    def _replace(self, text: str, label: str | None) -> None:
        # A person may be correcting the file while the teacher goes on.
        if self._stamp() != self._stamp_when_read:
            self._read()
        if text in self._answers:
            self._rows = [row for row in self._rows if self._text_in(row) != text]
            del self._answers[text]
        if label is not None:
            self._add([[{self._text: text, self._label: label}.get(at) for at in range(len(self._columns))]])
        write_table(self._path, self._table(), {}, [[]] * len(self._rows), overwrite=True)
        self._stamp_when_read = self._stamp()

    def _read(self) -> None:
        self._stamp_when_read, table = self._stamp(), Table(self._path.name, _COLUMNS, lambda: iter(()))
        if self._path.exists() and self._path.stat().st_size:
            table = read_table(Source(self._path, ReadOptions(takes_flags=False)), _COLUMNS, may_be_empty=True)
            if any(len(table.matching(name)) != 1 for name in _COLUMNS) or len(sheet_titles(self._path)) > 1:
                raise ZscError(
                    f"{self._path.name} is not a file of answers, which is one sheet with the columns 'text' and "
                    f"'label'. It has the columns {listed(table.columns)}. Give --answers another name."
                )
        (self._text,), (self._label,) = map(table.matching, _COLUMNS)
        self._columns, self._separator = table.columns, table.separator
        self._rows, self._answers = [], {}
        self._add([*table.subheaders, *table.rows()])

    def _add(self, rows: list[list[Any]]) -> None:
        self._rows += rows
        self._answers |= {text: label_text(row[self._label]) or None for row in rows if (text := self._text_in(row))}

    def _text_in(self, row: list[Any]) -> str:
        return without_apostrophe(cell_text(row[self._text]))

    def _table(self) -> Table:
        return Table(self._path.name, self._columns, lambda: iter(self._rows), self._separator)

    def _stamp(self) -> tuple[int, int] | None:
        return (self._path.stat().st_size, self._path.stat().st_mtime_ns) if self._path.exists() else None
