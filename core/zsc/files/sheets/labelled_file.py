"""`zsc.LabelledFile`: a file that zsc labelled, from which rows are drawn to be checked."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from zsc.analysis.estimates.checked_rows import labels_in, served_as_examples
from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import folded, label_text, listed, quoted
from zsc.files.destination import check_destination
from zsc.files.formats.writing import check_format, write_table
from zsc.files.layout.names import added_by_zsc, answer_columns
from zsc.files.layout.other_rows import is_total, repeats_header, set_aside
from zsc.files.sheets.answers import confidence_column, confidence_in
from zsc.files.sheets.checked_sample import ROW_COLUMN, checked_labels
from zsc.files.sheets.headerless import open_output
from zsc.files.sheets.labelled import report_formulas
from zsc.files.source import ReadOptions
from zsc.files.table import Choices, Table
from zsc.files.texts import check_rows_to_draw


class _Column(list[str]):
    """Cells under the `name` of their column, which `audit` reads as it does a Series's."""

    name = ""


class LabelledFile:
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
        options = ReadOptions(encoding, sheet, holds="labelled")
        table = open_output(Path(file), options, [output_column or "predicted"], output_column)
        self._table, _ = set_aside(table)
        self._labels, self._confidence = _answers(self._table, output_column)
        self._left_out = _no_answers(self._table, self._labels)

    @property
    def predicted(self) -> list[str]:
        """Each row's label. It is empty if the row got none."""
        return self._cells(self._labels)

    @property
    def confidence(self) -> list[float | None]:
        """Each row's confidence. It is None for a blank row or a non-answer."""
        return list(map(self._number, self._cells(self._confidence), self.predicted))

    def column(self, name: str) -> list[str]:
        """Each row's cell in a column, as text."""
        cells = _Column(self._cells(self._table.column(name, "by")))
        cells.name = name
        return cells

    def draw(self, rows: int, file: Path | str, *, seed: int = 0, overwrite: bool = False) -> int:
        """Write random rows without zsc's answers and with an empty column `label`, and return how many there are.

        They are in random order, so the first rows of the file are a random sample too. Only with `overwrite` does
        it replace a file that has been edited or that zsc did not write.
        """
        check_rows_to_draw(rows)
        path = Path(file)
        check_destination(path, [self._table.path], overwrite=overwrite)
        check_format(path, self._table, 2, some_rows=True)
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
        blind = _without_answers(self._table.only(positions))
        added = {ROW_COLUMN: int, "label": str}
        report_formulas(write_table(path, blind, added, cells, choices=choices, overwrite=overwrite))
        return len(positions)

    def checked(self, *files: Path | str, encoding: str | None = None) -> list[str | None]:
        """Each row's label in samples that a person has filled in, or None if the row was not checked.

        `encoding` is that of the samples, if they are text files that are not UTF-8.
        """
        return checked_labels(_without_answers(self._table), list(map(Path, files)), encoding)

    def _cells(self, column: int) -> list[str]:
        return ["" if at in self._left_out else label_text(row[column]) for at, row in enumerate(self._table.rows())]

    def _number(self, cell: str, label: str) -> float | None:
        """A row with neither a label nor a number, such as one of units, is no answer."""
        if (confidence := confidence_in(cell)) is None and label:
            raise ZscError(
                f"The column {quoted(self._table.columns[self._confidence])} of {self._table.name} holds "
                f"{quoted(cell)} beside the label {quoted(label)}, which is not a confidence from 0 to 1. "
                "Audit the file as zsc wrote it."
            )
        return confidence


def _answers(table: Table, output_column: str | None) -> tuple[int, int]:
    """The columns of the labels and of the confidences."""
    pairs = {at: own for at in answer_columns(table.columns) if (own := confidence_column(table, at)) is not None}
    if not pairs:
        raise ZscError(
            f"{table.name} has no labels from zsc, with their confidences. Its columns are {listed(table.columns)}.\n"
            "Give the file that `zsc run -o` wrote."
        )
    named = [at for at in pairs if output_column is None or folded(table.columns[at]) == folded(output_column)]
    if len(named) != 1:
        raise ZscError(
            f"zsc's labels in {table.name} are in {listed(table.columns[at] for at in pairs)}.",
            Remedy("Give $output_column the one to audit.", output_column=...),
        )
    return named[0], pairs[named[0]]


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


def _without_answers(table: Table) -> Table:
    hidden = added_by_zsc(table.columns) | set(table.matching(ROW_COLUMN))
    kept = [at for at in range(len(table.columns)) if at not in hidden]
    return replace(
        table,
        columns=[table.columns[at] for at in kept],
        rows=lambda: ([row[at] for at in kept] for row in table.rows()),
        origin=None,
    )
