"""A user's table, whatever its format, and finding its columns."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import Any

from zsc.contract.errors import ZscError, did_you_mean
from zsc.files.cells import cell_text, folded, is_blank, listed, quoted
from zsc.runtime.console import warn

_SAMPLE_ROWS = 1000
_WORDS_IN_A_TEXT = 3
_WORDS_IN_A_SENTENCE = 6
# Thai, Japanese and Chinese put no space between words, so two characters count as one.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[(\"']?[^\W\d_][^\s\d@/_\u0e00-\u0eff\u3040-\u9fff]*+(?![\d@/_])"
)
_LABEL_COLUMN = re.compile(r"(zsc_)*(label|predicted|confidence)(_\d+)?")


@dataclass(frozen=True)
class Table:
    """Named columns, and `rows()`, which reads the rows afresh at each call, one cell for each column.

    The other fields carry what a writer of the same format keeps: a CSV's separator, a worksheet's number format for
    each column, and a Parquet file's schema.
    """

    name: str
    columns: list[str]
    rows: Callable[[], Iterator[list[Any]]]
    separator: str = ","
    number_formats: Mapping[int, str] = field(default_factory=dict)
    arrow_schema: Any = None

    def matching(self, name: str) -> list[int]:
        """The columns of this name, regardless of case and padding."""
        return [index for index, column in enumerate(self.columns) if folded(column) == folded(name)]

    def column(self, name: str, flag: str) -> int:
        """The one column of this name. `flag` is the option that named it."""
        found = self.matching(name)
        if not found:
            raise ZscError(
                f"{self.name} has no column {quoted(name)}.{did_you_mean(name, self.columns)}\n"
                f"Give {flag} one of its columns: {listed(self.columns)}."
            )
        found = [index for index in found if self.columns[index] == name] or found
        if len(found) > 1:
            raise ZscError(f"{self.name} has {len(found)} columns named {quoted(name)}. Rename all but one of them.")
        return found[0]

    def text_columns(self, requested: Sequence[str]) -> list[int]:
        """The columns requested, or else `text`, or else the one that plainly holds texts."""
        if requested:
            return [self.column(name, "--text-column") for name in requested]
        if named := self.matching("text"):
            if len({self.columns[index] for index in named}) > 1:
                raise self._unclear(named)
            return [self.column("text", "--text-column")]

        found = self._textual_columns()
        if len(found) != 1:
            raise self._unclear(found)
        name = self.columns[found[0]].strip()
        if _count_words(name) >= _WORDS_IN_A_SENTENCE and not name.endswith(("?", ":")):
            warn(
                f"The row of {self.name} that holds {quoted(name)} is read as the header and gets no label. "
                "If it is a text, add a header row that names its column 'text'."
            )
        return found

    def text_columns_like(self, names: Sequence[str]) -> list[int]:
        """The columns that hold another table's texts, if this one has them all, or else its own text column."""
        return self.text_columns(names if all(map(self.matching, names)) else ())

    def _textual_columns(self) -> list[int]:
        sample = list(islice(self.rows(), _SAMPLE_ROWS))
        cells = {
            index: [row[index] for row in sample if not is_blank(row[index])]
            for index, name in enumerate(self.columns)
            if not _LABEL_COLUMN.fullmatch(folded(name))
        }
        if len(self.columns) == 1:
            return list(cells)
        words = {index: fmean(map(_count_words, column)) for index, column in cells.items() if column}
        wordy = [index for index, mean in words.items() if mean >= _WORDS_IN_A_TEXT]
        # Texts as short as search queries still differ from row to row, as a status does not.
        varied = [index for index in words if len(set(map(cell_text, cells[index]))) * 2 > len(cells[index])]
        return wordy or [index for index in varied if words[index] > 0.5]

    def _unclear(self, candidates: Sequence[int]) -> ZscError:
        cause = (
            f"Several columns of {self.name} could hold the texts: {listed(self.columns[i] for i in candidates)}."
            if candidates
            else f"No column of {self.name} is named 'text' or plainly holds texts."
        )
        return ZscError(f"{cause}\nGive --text-column one or more of its columns: {listed(self.columns)}.")


def _count_words(cell: Any) -> int:
    """Words of running text: numbers, codes and addresses do not count."""
    return len(_WORD.findall(cell_text(cell)[:1000])) if isinstance(cell, str | bytes) else 0
