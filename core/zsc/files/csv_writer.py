"""Writing CSV and TSV that a spreadsheet opens as text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from zsc.files.cells import cell_text, looks_like_formula


def write_csv(stream: BinaryIO, rows: Iterable[Sequence[Any]], *, separator: str, line_end: str, verbatim: bool) -> int:
    """Write the rows as UTF-8, and return how many cells were neutralised."""
    line = io.StringIO()
    # Under any other line end, some versions of the csv module leave a lone CR unquoted.
    writer = csv.writer(line, delimiter=separator, lineterminator="\r\n")
    neutralised = 0
    for row in rows:
        cells = [cell_text(cell) for cell in row]
        for index, cell in enumerate(cells):
            if not verbatim and looks_like_formula(cell):
                cells[index] = f"'{cell}"
                neutralised += 1
        writer.writerow(cells)
        stream.write((line.getvalue().removesuffix("\r\n") + line_end).encode())
        line.seek(0)
        line.truncate()
    stream.flush()
    return neutralised
