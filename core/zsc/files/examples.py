"""Tables of texts whose labels are known, among them zsc's own output after a person has corrected it."""

import re
from collections.abc import Sequence
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.contract.task import Label
from zsc.files.cells import folded, is_blank, label_text, listed, quoted
from zsc.files.fields import text_of
from zsc.files.names import added_by_zsc, answer_columns
from zsc.files.reading import open_table
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.files.text_columns import text_fields_like
from zsc.files.texts import names_in
from zsc.model.labels import label_key, split_labels
from zsc.runtime.console import warn

_FLAG = "--examples-column"
_POINT_ZERO = re.compile(r"(?<=\d)\.0+$")
_WHOLE_NUMBER = re.compile(r"-?\d+(\.0+)?")


def read_examples(
    file: Path | str,
    text_columns: str | Sequence[str] = (),
    *,
    label_column: str | None = None,
    output_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[tuple[str, str]]:
    """Each text of a table with its label as it was typed. A row that lacks either is skipped.

    Args:
        file: A table with a column `label`, or a file that zsc labelled and that you have corrected.
        text_columns: Where the texts are, if the table has these columns. Otherwise zsc finds the text column.
        label_column: Where the labels are, for a table that leaves this in doubt.
        output_column: The name under which zsc wrote its labels, if that was not `predicted`.
        sheet: The title of the worksheet to read.
        encoding: The encoding of a text file that is not UTF-8.
    """
    columns = names_in(text_columns)
    expect = [label_column or "label", output_column or "predicted", *columns]
    table = open_table(Path(file), ReadOptions(encoding, sheet, takes_flags=False), expect)
    labels = table.column(label_column, _FLAG) if label_column else _label_column(table, output_column)
    fields = text_fields_like(table, columns)
    if any(field.column == labels for field in fields):
        raise ZscError(
            f"The column {quoted(table.columns[labels])} of {table.name} is both the texts and the labels. "
            f"Name the texts' column 'text', or give {_FLAG} another column."
        )
    pairs = ((text_of(row, fields), label_text(row[labels])) for row in table.rows())
    examples = [(text, label) for text, label in pairs if text and label]
    if examples and labels in answer_columns(table.columns):
        warn(
            f"All {len(examples):,} labels in the column {quoted(table.columns[labels])} of {table.name} are taken as "
            "right, because zsc cannot tell those that you checked from those that you left alone. "
            f"Clear that cell in any row that you have not checked.{_hint_at_added_column(table, labels)}"
        )
    elif examples and labels == reviewer_column(table):
        _warn_of_changed_answers(table, labels)
    return examples


def classes_in(cells: Sequence[str], *, several: bool) -> list[Label]:
    """The labels that the cells name, each as it is first spelt. A code is the same whether it is 1 or 1.0."""
    names = [name for cell in dict.fromkeys(cells) for name in (split_labels(cell) if several else [cell]) if name]
    names = [_POINT_ZERO.sub("", name) if _WHOLE_NUMBER.fullmatch(name) else name for name in names]
    return [Label(name) for name in sorted({label_key(name): name for name in reversed(names)}.values())]


def reviewer_column(table: Table) -> int | None:
    """The column `label` if it follows zsc's answers, as it does in a review file."""
    answers, labels = answer_columns(table.columns), table.matching("label")
    return labels[-1] if answers and labels and labels[-1] > answers[-1] else None


def _label_column(table: Table, output_column: str | None) -> int:
    if (reviewer := reviewer_column(table)) is not None:
        return reviewer
    answers = answer_columns(table.columns)
    if output_column and (named := [at for at in answers if folded(table.columns[at]) == folded(output_column)]):
        return named[0]
    if table.matching("label"):
        own = table.column("label", _FLAG)
        if not answers or own in answers:
            return own
        if not all(is_blank(row[own]) for row in table.rows()):
            other = table.columns[answers[-1]]
            warn(
                f"The examples in {table.name} take their labels from its column 'label'. "
                f"If you made your corrections in {quoted(other)}, add {_FLAG} {other!r}."
            )
            return own
    if output_column and table.matching(output_column):
        return table.column(output_column, _FLAG)
    usual = [at for at in answers if folded(table.columns[at]).endswith("predicted")]
    if len(found := usual or answers) == 1:
        return found[0]
    if found:
        raise ZscError(
            f"{table.name} has several columns of zsc's labels: {listed(table.columns[at] for at in answers)}.\n"
            f"Give {_FLAG} the one that you corrected."
        )
    raise ZscError(
        f"{table.name} has no column 'label'; its columns are {listed(table.columns)}.\n"
        f"Give it a header row that names the columns 'text' and 'label', or give {_FLAG} the column of labels."
    )


def _hint_at_added_column(table: Table, labels: int) -> str:
    own = added_by_zsc(table.columns)
    added = [name for at, name in enumerate(table.columns) if at > labels and at not in own and name.strip()]
    return f" If your corrections are in {quoted(added[-1])}, name that column with {_FLAG}." if added else ""


def _warn_of_changed_answers(table: Table, labels: int) -> None:
    """zsc never gives one label as both its first and its second choice, so a person has typed that."""
    first = answer_columns(table.columns)[-1]
    name = table.columns[first].removesuffix("_2")
    for one, two in zip(table.matching(name), table.matching(f"{name}_2"), strict=False):
        unanswered = (row for row in table.rows() if is_blank(row[labels]) and not is_blank(row[one]))
        if any(folded(row[one]) == folded(row[two]) for row in unanswered):
            warn(
                f"The column {quoted(name)} of {table.name} has been edited, but zsc learns only from the column "
                "'label'. Copy your corrections there."
            )
