"""Tables of texts whose labels are known."""

from collections.abc import Sequence
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.contract.task import Label
from zsc.files.cells import label_text, listed, text_of
from zsc.files.csv_writer import as_it_was
from zsc.files.reading import open_table
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.model.labels import label_key, split_labels


def read_examples(path: Path, options: ReadOptions, text_columns: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Each text with its label as typed. Rows that lack either are skipped, as in a half-corrected review file."""
    table = open_table(path, options, ["label", *text_columns])
    if not table.matching("label"):
        raise ZscError(
            f"{table.name} has no column 'label'; its columns are {listed(table.columns)}.\n"
            "Examples need a header row with the columns 'text' and 'label'."
        )
    label_column = table.column("label", "--examples")
    columns = table.text_columns_like(text_columns)
    # A review file's texts must match the rows that they came from.
    rows = ([as_it_was(cell) for cell in row] for row in table.rows())
    examples = ((text_of(row, columns), label_text(row[label_column])) for row in rows)
    return [(text, label) for text, label in examples if text and label]


def true_labels(table: Table, name: str, text_columns: Sequence[int]) -> list[str]:
    """Each row's cell in the column of true labels."""
    column = table.column(name, "--label-column")
    if column in text_columns:
        raise ZscError(f"The column {name!r} is both the texts and the labels. Give --text-column.")
    return [label_text(row[column]) for row in table.rows()]


def classes_in(cells: Sequence[str], *, several: bool) -> list[Label]:
    """The labels that the cells name, each as it is first spelt."""
    names = [name for cell in cells for name in (split_labels(cell) if several else [cell]) if name]
    return [Label(name) for name in sorted({label_key(name): name for name in reversed(names)}.values())]
