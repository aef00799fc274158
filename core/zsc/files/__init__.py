"""Reading and writing users' files."""

from zsc.files.cells import text_of
from zsc.files.examples import read_examples
from zsc.files.labels import read_labels, write_labels
from zsc.files.reading import open_table
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.files.writing import added_names, check_output, write_table

__all__ = [
    "ReadOptions",
    "Table",
    "added_names",
    "check_output",
    "open_table",
    "read_examples",
    "read_labels",
    "text_of",
    "write_labels",
    "write_table",
]
