"""Warning of a column of texts that may not have been read as its owner means it."""

import re
from collections.abc import Sequence
from itertools import islice

from zsc.files.cells import Uncalculated, cell_text, folded, is_blank, quoted
from zsc.files.fields import Field
from zsc.files.header import Row, has_numbers
from zsc.files.header_checks import may_be_a_record
from zsc.files.names import is_name_of_texts
from zsc.files.other_rows import repeats_header
from zsc.files.table import Table
from zsc.runtime.console import warn

_ROWS_COMPARED = 30


def warn_of_doubts(table: Table, fields: Sequence[Field], *, chosen_by_zsc: bool) -> None:
    first = fields[0]
    body = [row for row in islice(table.rows(), _ROWS_COMPARED) if not repeats_header(table, row)]
    if not body:
        return
    header_in_doubt = table.header_assumed and not table.subheaders
    if chosen_by_zsc and _holds_whole_rows(first, body):
        warn(
            f"The column {quoted(first.name)} of {table.name} seems to hold whole rows, as when a spreadsheet has "
            "opened a CSV file with the wrong separator. Use the original file, or split it with Text to Columns."
        )
    elif header_in_doubt and may_be_a_record(table.columns, body, first.column):
        warn(
            f"The row of {table.name} that holds {quoted(first.name)} is read as the header and gets no label. "
            "If it is a text like the others, add --no-header. If it is the header, --header-rows 1 confirms it."
        )
    elif header_in_doubt and _may_be_a_name(first, body):
        warn(
            f"{quoted(first.cell(body[0]))} is read as the first text of {table.name}. If it is the column's name, "
            "give it as --text-column. If it is a text, --header-rows 1 confirms that."
        )
    cells = [cell for row in body if not is_blank(cell := first.cell(row))]
    if chosen_by_zsc and cells and all(has_numbers([cell]) for cell in cells):
        warn(f"The first texts of {table.name} are only numbers or dates. Check that the file has its column of texts.")
    if chosen_by_zsc and any(map(first.joins_items, body)):
        warn(
            f"A row of {table.name} has several texts in {quoted(first.name)}, which are joined and get one label. "
            "If each needs its own, save each as a row. Otherwise, confirm this with --text-column."
        )
    if any(isinstance(field.cell(row), Uncalculated) for row in body for field in fields):
        warn(
            f"The texts in {table.name} are formulas that were never calculated, so zsc reads the formulas themselves. "
            "Open the workbook in a spreadsheet and save it, so that it holds their results."
        )


def _holds_whole_rows(field: Field, body: Sequence[Row]) -> bool:
    """Whether the name and every cell have a separator with no space after it."""
    cells = [field.name, *filter(None, (cell_text(field.cell(row)) for row in body))]
    return len(cells) > 1 and any(all(re.search(f"{mark}\\S", cell) for cell in cells) for mark in ",;")


def _may_be_a_name(field: Field, body: Sequence[Row]) -> bool:
    """Whether the row that was read as the header may be a title, with the column's name below it."""
    top = cell_text(field.cell(body[0])).strip()
    if not field.name:
        return bool(top)
    return is_name_of_texts(top) and all(folded(field.cell(row)) != folded(top) for row in body[1:])
