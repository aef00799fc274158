"""`zsc.LabelledFile`: a file that zsc labelled, from which rows are drawn to be checked."""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from zsc.analysis.estimates.checked_rows import labels_in
from zsc.analysis.estimates.sampling import served_as_examples
from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import folded, label_text, listed, number_text, quoted
from zsc.files.destination import check_destination
from zsc.files.formats.writing import check_format, write_table
from zsc.files.layout.label_cells import unfitting_tones, with_tones
from zsc.files.layout.names import added_by_zsc, answer_columns, tone_column
from zsc.files.layout.other_rows import is_total, repeats_header, set_aside
from zsc.files.sheets.answers import confidence_column, confidence_in
from zsc.files.sheets.checked_sample import ROW_COLUMN, checked_labels
from zsc.files.sheets.headerless import open_output
from zsc.files.sheets.labelled import report_formulas
from zsc.files.source import ReadOptions
from zsc.files.table import Apart, Choices, Table
from zsc.files.texts import check_rows_to_draw


class _Column(list[str]):
    """Cells under the `name` of their column, which `audit` reads as it does a Series's."""

    name = ""


class Labels:
    """The columns of a labelled file. `option` is the caller's name for the choice of `column`."""

    def __init__(self, path: Path, column: str | None, sheet: str | None, encoding: str | None, option: str) -> None:
        options = ReadOptions(encoding, sheet, holds="labelled")
        self.table, self.length = set_aside(open_output(path, options, [column or "predicted"], column))
        self._labels, self._confidence = _answers(self.table, column, option)
        self.name = self.table.columns[self._labels]
        self.has_confidence = self._confidence is not None
        self.question = _question(self.table, self._labels)
        others = {_question(self.table, at) for at in answer_columns(self.table.columns)} - {"", self.question}
        self.other_questions = sorted(others) if self.question else []
        self._tones = tone_column(self.table.columns, self._labels)
        self._left_out = _no_answers(self.table, self._labels)
        self._read: dict[int, list[str]] = {}

    @property
    def predicted(self) -> list[str]:
        """Each row's labels, with any tones, as in `food=positive|service=negative`. It is empty if it got none."""
        if self._tones is None:
            return list(self.cells(self._labels)[0])
        rows = list(zip(*self.cells(self._labels, self._tones), strict=True))
        pairs = {row: with_tones(*row) for row in set(rows)}
        # A column of that name with no tone in it is the user's own.
        if not any(pairs[row] and row[1] for row in pairs):
            return [labels for labels, _ in rows]
        for at, row in enumerate(rows):
            if pairs[row] is None:
                raise unfitting_tones(self.place(at), *row)
        return [pairs[row] or "" for row in rows]

    @property
    def confidence(self) -> list[float | None]:
        """Each row's confidence. It is None for a blank row or a non-answer."""
        if self._confidence is None:
            raise _no_labels(self.table)
        cells, labels = self.cells(self._confidence, self._labels)
        numbers = {cell: confidence_in(cell) for cell in set(cells)}
        # A row with neither a label nor a number, such as one of units, is no answer.
        for at, (cell, label) in enumerate(zip(cells, labels, strict=True)):
            if label and numbers[cell] is None:
                raise ZscError(
                    f"{self.place(at)} has {quoted(cell)} in {quoted(self.table.columns[self._confidence])} beside "
                    f"the label {quoted(label)}, which is not a confidence from 0 to 1. Give the file as zsc wrote it."
                )
        return [numbers[cell] for cell in cells]

    def cells(self, *columns: int) -> list[list[str]]:
        """Reading a large file takes seconds, so each pass also keeps zsc's own columns."""
        if not set(columns) <= set(self._read):
            wanted = {*columns, self._labels, self._confidence, self._tones} - {*self._read}
            found: dict[int, list[str]] = {column: [] for column in wanted if column is not None}
            for at, row in enumerate(self.table.rows()):
                for column, cells in found.items():
                    cells.append("" if at in self._left_out else sys.intern(str(label_text(row[column]))))
            self._read |= found
        return [self._read[column] for column in columns]

    def numbers(self, column: int) -> list[str]:
        if not self.table.only_records:
            return self.cells(column)[0]
        return [number_text(row[column]) for row in self.table.rows()]

    def place(self, position: int) -> str:
        return self.table.place(position)

    def without_answers(self, table: Table) -> Table:
        """Other questions are left out too, so that a sample shows which one it is for."""
        unwanted = (at for name in (ROW_COLUMN, *self.other_questions) for at in table.matching(name))
        hidden = added_by_zsc(table.columns) | {*unwanted, self._tones}
        kept = [at for at in range(len(table.columns)) if at not in hidden]
        return replace(
            table,
            columns=[table.columns[at] for at in kept],
            rows=lambda: (_only(row, kept) for row in table.rows()),
            origin=None,
        )


class LabelledFile(Labels):
    """A file that zsc labelled, with what `audit` needs of it.

    Args:
        file: The output of `zsc run` or `zsc predict`.
        output_column: The column of zsc's labels, if the file has several.
        sheet: The title of the worksheet to read.
        encoding: The encoding of a text file that is not UTF-8.
    """

    def __init__(
        self,
        file: Path | str,
        *,
        output_column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> None:
        super().__init__(Path(file), output_column, sheet, encoding, option="output_column")

    def column(self, name: str) -> list[str]:
        """Each row's cell in a column, as text."""
        cells = _Column(self.cells(self.table.column(name, "by"))[0])
        cells.name = name
        return cells

    def draw(self, rows: int, file: Path | str, *, seed: int = 0, overwrite: bool = False) -> int:
        """Write random rows without zsc's answers and with an empty column `label`, and return how many there are.

        They are in random order, so the first rows of the file are a random sample too. Only with `overwrite` does
        it replace a file that has been edited or that zsc did not write.
        """
        check_rows_to_draw(rows)
        path = Path(file)
        check_destination(path, [self.table.path], overwrite=overwrite)
        check_format(path, self.table, 2, some_rows=True)
        confidence, dice = np.array(self.confidence, float), random.Random(seed)
        answered = np.flatnonzero(~np.isnan(confidence)).tolist()
        dice.shuffle(answered)
        # The same seed gives the same rows, which may since have become examples.
        while served_as_examples(confidence[answered], np.arange(len(answered))[:rows]):
            dice.shuffle(answered)
        positions = answered[:rows]
        # A true class may be one that zsc gave to no row.
        choices = Choices(sorted(set().union(*labels_in(self.predicted).values())), strict=False)
        cells = ([position + 1, None] for position in positions)
        blind = self.without_answers(self.table.only(positions))
        added = {ROW_COLUMN: int, "label": str}
        report_formulas(write_table(path, blind, added, cells, choices=choices, overwrite=overwrite))
        return len(positions)

    def checked(self, *files: Path | str, encoding: str | None = None) -> list[str | None]:
        """Each row's label in samples that a person has filled in, or None if the row was not checked.

        `encoding` is that of the samples, if they are text files that are not UTF-8.
        """
        return checked_in([self], list(map(Path, files)), encoding)[0]


def checked_in(files: Sequence[Labels], samples: Sequence[Path], encoding: str | None) -> list[list[str | None]]:
    tables = [file.without_answers(file.table) for file in files]
    others = [name for file in files for name in file.other_questions]
    found = checked_labels(tables, samples, encoding, files[0].question, others)
    return [list(map(labels.get, range(file.length))) for file, labels in zip(files, found, strict=True)]


def _question(table: Table, labels: int) -> str:
    """The column that these labels are named after, as `cons_predicted` is. It is empty if there is none."""
    question = table.columns[labels].rpartition("_")[0]
    return question if question and table.matching(question) else ""


def _answers(table: Table, output_column: str | None, option: str) -> tuple[int, int | None]:
    """The columns of the labels and of the confidences. Labels from elsewhere may have no confidences."""
    pairs = {at: own for at in answer_columns(table.columns) if (own := confidence_column(table, at)) is not None}
    # A question's name stands for its labels.
    wanted = {folded(output_column), folded(f"{output_column}_predicted")}
    named = [at for at in pairs if output_column is None or folded(table.columns[at]) in wanted]
    if len(named) == 1:
        return named[0], pairs[named[0]]
    if not named and table.matching(output_column or "predicted"):
        return table.column(output_column or "predicted"), None
    if not pairs:
        raise _no_labels(table)
    raise ZscError(
        f"zsc's labels in {table.name} are in {listed(table.columns[at] for at in pairs)}.",
        Remedy(f"Give ${option} one of them.", **{option: ...}),
    )


def _no_labels(table: Table) -> ZscError:
    return ZscError(
        f"{table.name} has no labels from zsc, with their confidences. Its columns are {listed(table.columns)}.\n"
        "Give the file that `zsc run -o` wrote."
    )


def _only(row: list[Any], columns: Sequence[int]) -> list[Any]:
    cells = [row[at] for at in columns]
    return Apart(cells, row.blanks) if isinstance(row, Apart) else cells


def _no_answers(table: Table, labels: int) -> set[int]:
    """The positions of repeats of the header, and of totals that a person has put in zsc's own columns."""
    given, doubted = set(), {}
    for at, row in enumerate(table.rows()):
        if repeats_header(table, row) or is_total(row):
            doubted[at] = label_text(row[labels])
        else:
            given.add(label_text(row[labels]))
    # The answer "Average" with the rating 3 looks like a total too, but other rows have its label.
    return {at for at, label in doubted.items() if not label or label not in given}
