"""Writing CSV and TSV that a spreadsheet opens as text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from zsc.files.cells import cell_text, with_apostrophe


def write_csv(stream: BinaryIO, rows: Iterable[Sequence[Any]], *, separator: str, line_end: str, verbatim: bool) -> int:
    """Write the rows as UTF-8, and return how many cells gained an apostrophe."""
    guarded = 0
    for row in rows:
        cells = [cell_text(cell) for cell in row]
        written = cells if verbatim else [with_apostrophe(cell) for cell in cells]
        guarded += sum(new != old for new, old in zip(written, cells, strict=True))
        stream.write((csv_line(written, separator) + line_end).encode())
    stream.flush()
    return guarded


def csv_line(cells: Sequence[str], separator: str) -> str:
    line = io.StringIO()
    # Under any other line end, some versions of the csv module leave a lone CR unquoted.
    csv.writer(line, delimiter=separator, lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n")
