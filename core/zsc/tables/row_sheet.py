"""The workbook's sheet of rows, with a 0 or a 1 for each code.

XlsxWriter takes a minute for ten million cells. So it writes only the header, and the rows are put in afterwards.
"""

import re
import shutil
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import call
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter.utility import xl_rowcol_to_cell  # type: ignore[import-untyped]

from zsc.analysis.metrics import NO_LABEL
from zsc.files import limits
from zsc.files.cells import are_codes, cell_text, length_in_excel, without_apostrophe
from zsc.files.formats.xlsx.markup import encoded
from zsc.model.labels.checking import SEPARATOR
from zsc.model.texts import in_chunks
from zsc.runtime.console import warn
from zsc.tables.figures import Figures

# An id that is long or begins with 0 stays text.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_ROWS_AT_ONCE, _ROWS_READ, _SHORT = 1000, 5000, 40


def header(table: Figures) -> list[str]:
    """It is empty if a sheet cannot hold the rows."""
    names = [*table.workings.origin.columns, *["checked as"] * bool(table.checked), *table.shares]
    if table.workings.rows.length >= limits.XLSX_ROWS or len(names) > limits.XLSX_COLUMNS:
        warn("The workbook has no sheet of rows, because they are more than a sheet can hold.")
        return []
    return names


def add_rows(source: Path, target: Path, sheet: int, table: Figures, columns: int) -> None:
    """Copy a workbook, with the rows below the header of its sheet of this number."""
    size = f'<dimension ref="A1:{xl_rowcol_to_cell(table.workings.rows.length, columns - 1)}"/>'
    with ZipFile(source) as old, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            with old.open(name) as read, new.open(name, "w") as written:
                if name != f"xl/worksheets/sheet{sheet}.xml":
                    shutil.copyfileobj(read, written)
                    continue
                start, tag, end = re.sub("<dimension [^>]*>", size, read.read().decode()).partition("</sheetData>")
                written.write(start.encode())
                for lines in in_chunks(_lines(table), _ROWS_AT_ONCE):
                    written.write("".join(lines).encode())
                written.write((tag + end).encode())


def _lines(table: Figures) -> Iterator[str]:
    """A row outside the base has neither 0 nor 1, so that the mean of a column is the uncorrected share."""
    rows, codes = table.workings.rows, table.workings.codes
    marks = codes.marks[:, codes.columns(table.shares)]
    answers = dict(zip(rows.kept.tolist(), rows.given.tolist(), strict=True))
    truth = dict(zip(rows.kept[rows.checked].tolist(), rows.truth.tolist(), strict=True))

    @lru_cache(maxsize=2**14)
    def marked(answer: int) -> str:
        ones = set(marks.indices[marks.indptr[answer] : marks.indptr[answer + 1]].tolist())
        return "".join(["<c><v>1</v></c>" if at in ones else "<c><v>0</v></c>" for at in range(len(table.shares))])

    first = zip(*islice(table.workings.origin.rows(), _ROWS_READ), strict=True)
    columns = [*first, *[table.shares] * bool(table.checked)]
    writers = [_as_text if are_codes(filter(_NUMBER.fullmatch, map(cell_text, own))) else _cell for own in columns]
    for at, row in enumerate(table.workings.origin.rows()):
        true = (SEPARATOR.join(sorted(rows.answers[truth[at]])) or NO_LABEL) if at in truth else None
        cells = "".join(map(call, writers, [*row, true]))
        yield f'<row r="{at + 2}">{cells}{marked(answers[at]) if at in answers else ""}</row>'


def _cell(value: Any) -> str:
    """Most cells are short, and come again and again."""
    return _short_markup(value) if isinstance(value, str) and len(value) < _SHORT else _markup(value)


def _markup(value: Any) -> str:
    text = without_apostrophe(cell_text(value))
    return f"<c><v>{text}</v></c>" if len(text) < _SHORT and _NUMBER.fullmatch(text) else _as_text(value)


def _as_text(value: Any) -> str:
    text, most = without_apostrophe(cell_text(value)), limits.XLSX_CELL_CHARACTERS
    if not text:
        return "<c/>"
    if 2 * len(text) > most and (excess := length_in_excel(text) - most) > 0:
        warn(f"In the sheet of rows, a text is cut to the {most:,} characters that a cell can hold.")
        text = text.encode("utf-16-le")[: -2 * excess].decode("utf-16-le", "ignore")
    return f'<c t="inlineStr"><is><t xml:space="preserve">{escape(encoded(text))}</t></is></c>'


_short_markup = lru_cache(maxsize=2**14)(_markup)
