"""`zsc.write_review`: a few rows for a person to label, in a file that `read_examples` reads."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from zsc.contract.sentiment import TONES, paired
from zsc.files.cells import folded
from zsc.files.destination import check_destination
from zsc.files.formats.writing import check_format, write_table
from zsc.files.sheets.answers import answer_cells, answer_names
from zsc.files.sheets.labelled import one_for_each, report_formulas
from zsc.files.spool import Spool
from zsc.files.table import Choices, Table
from zsc.files.texts import Texts, table_of

if TYPE_CHECKING:
    from zsc.model.decisions import Prediction
    from zsc.model.labeller import Labeller

_LABELS_SHOWN = 2


def write_review(
    classifier: "Labeller",
    texts: Texts,
    file: Path | str,
    rows: int = 20,
    *,
    predictions: Iterable["Prediction"] | None = None,
    output_column: str | None = None,
    verbatim: bool = False,
    overwrite: bool = False,
) -> list[int]:
    """Write the rows that are most worth checking, with an empty column `label`, and return their positions.

    In a workbook, that column offers the classes as a drop-down list. Give the `predictions` if you have them. The
    other keywords are those of `write_labelled`.
    """
    table, path = table_of(texts), Path(file)
    check_destination(path, [table.path], overwrite=overwrite)
    check_review(path, table)
    answers = Spool(one_for_each(texts, classifier.stream(texts) if predictions is None else predictions))
    positions = classifier.to_review(texts, rows, predictions=answers)
    wanted = set(positions)
    chosen = {position: answer for position, answer in enumerate(answers) if position in wanted}

    table = _without_label_column(table.only(positions))
    own_name = None if output_column is None or folded(output_column) == "label" else output_column
    toned = classifier.sentiment
    added = answer_names(table, own_name, _LABELS_SHOWN, sentiment=toned) | {"label": str}
    cells = ([*answer_cells(chosen[position], _LABELS_SHOWN, sentiment=toned), None] for position in positions)
    offered = [paired(label, tone) for label in classifier.classes_ for tone in (TONES if toned else [""])]
    choices = Choices(offered, strict=not (classifier.multi_label or toned))
    report_formulas(write_table(path, table, added, cells, verbatim=verbatim, choices=choices, overwrite=overwrite))
    return positions


def check_review(path: Path, table: Table) -> None:
    check_format(path, table, 2 * _LABELS_SHOWN + 2, some_rows=True)


def _without_label_column(table: Table) -> Table:
    """`label` is for the reviewer to fill in, so a column of the user's by that name makes way."""
    taken = table.matching("label")
    return replace(
        table, columns=[f"original_{name.strip()}" if at in taken else name for at, name in enumerate(table.columns)]
    )
