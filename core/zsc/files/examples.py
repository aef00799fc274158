"""Tables of texts whose labels are known."""

from collections.abc import Sequence
from pathlib import Path

from zsc.errors import ZscError
from zsc.files.cells import label_text, listed, text_of
from zsc.files.csv_writer import as_it_was
from zsc.files.reading import open_table
from zsc.files.source import ReadOptions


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
