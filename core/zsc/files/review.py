"""`zsc.write_review`: a few rows for a person to label, in a file that `read_examples` reads."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from zsc.contract.errors import ZscError
from zsc.files.answers import answer_cells, answer_names
from zsc.files.cells import folded, is_blank
from zsc.files.destination import check_destination
from zsc.files.labelled import one_for_each, report_formulas
from zsc.files.names import answer_columns
from zsc.files.reading import read_table, sheet_titles
from zsc.files.source import NoRowsError, ReadOptions, Source
from zsc.files.spool import Spool
from zsc.files.table import CHOICES_SHEET, Choices, Table
from zsc.files.texts import Texts, table_of
from zsc.files.untouched import is_untouched, remember
from zsc.files.writing import check_format, write_table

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
) -> list[int]:
    """Write the rows that are most worth checking, with an empty column `label`, and return their positions.

    In a workbook, that column offers the classes as a drop-down list. A file that may hold a person's answers is never
    replaced. Give the `predictions` if you have them. The other keywords are those of `write_labelled`.
    """
    table, path = table_of(texts), Path(file)
    check_destination(path, [table.path])
    check_review(path, table)
    answers = Spool(one_for_each(texts, classifier.stream(texts) if predictions is None else predictions))
    positions = classifier.to_review(texts, rows, predictions=answers)
    wanted = set(positions)
    chosen = {position: answer for position, answer in enumerate(answers) if position in wanted}

    table = _without_label_column(table.only(positions))
    own_name = None if output_column is None or folded(output_column) == "label" else output_column
    added = answer_names(table, own_name, _LABELS_SHOWN) | {"label": str}
    cells = ([*answer_cells(chosen[position], _LABELS_SHOWN), None] for position in positions)
    choices = Choices(list(classifier.classes_), strict=not classifier.multi_label)
    # A person may have filled in the file while the texts were being labelled.
    check_unanswered(path, "--review")
    report_formulas(write_table(path, table, added, cells, verbatim=verbatim, choices=choices))
    remember(path)
    return positions


def check_review(path: Path, table: Table) -> None:
    check_format(path, table, 2 * _LABELS_SHOWN + 1, some_rows=True)
    check_unanswered(path, "--review")


def _without_label_column(table: Table) -> Table:
    """`label` is for the reviewer to fill in, so a column of the user's by that name makes way."""
    taken = table.matching("label")
    return replace(
        table, columns=[f"original_{name.strip()}" if at in taken else name for at, name in enumerate(table.columns)]
    )


def check_unanswered(path: Path, flag: str) -> None:
    if not path.is_file() or not path.stat().st_size or is_untouched(path):
        return
    try:
        reason = _sign_of_answers(path)
    except NoRowsError:
        return
    except ZscError as error:
        raise ZscError(
            f"{path} may hold a person's answers, and {flag} would replace them. Choose another name.\n"
            f"zsc cannot read it to find out: {str(error).splitlines()[0]}"
        ) from error
    if reason:
        raise ZscError(
            f"{path} {reason}, and {flag} would replace them. Choose another name, or delete it."
            + " To learn from the labels in that file, give it as --examples." * (flag == "--review")
        )


def _sign_of_answers(path: Path) -> str | None:
    # Latin-1 reads any bytes, in whatever encoding a spreadsheet saved them.
    table = read_table(Source(path, ReadOptions("latin-1", header_rows=1, takes_flags=False)), ["label"])
    if table.matching("label") != [len(table.columns) - 1]:
        return "has columns that may hold a person's answers"
    if any(not is_blank(row[-1]) for row in table.rows()):
        return "has rows whose 'label' is filled in"
    if len(set(sheet_titles(path)) - {CHOICES_SHEET}) > 1:
        return "has further sheets that may hold a person's answers"
    if answer_columns(table.columns):
        return "may have been edited since zsc wrote it, so its labels may be a person's answers"
    return None
