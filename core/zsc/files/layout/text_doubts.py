"""Refusing a column of texts that may not have been read as its owner means it."""

import re
from collections.abc import Sequence
from itertools import islice

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, is_blank, quoted
from zsc.files.fields import Field, text_of
from zsc.files.layout.first_row import judge_first_row
from zsc.files.layout.header import Row, has_numbers
from zsc.files.layout.header_checks import ROWS_COMPARED
from zsc.files.table import Table
from zsc.runtime.console import notice


def check_doubts(table: Table, fields: Sequence[Field], *, chosen_by_zsc: bool) -> None:
    first, body = fields[0], list(islice(table.rows(), ROWS_COMPARED))
    if table.is_sheet and table.origin:
        # A formula with no stored value is an error, which should come before any text is labelled.
        for row in table.rows():
            text_of(row, fields)
    if chosen_by_zsc and _holds_whole_rows(first, body):
        raise ZscError(
            f"The column {quoted(first.name)} of {table.name} seems to hold whole rows, as when a spreadsheet has "
            "opened a CSV file with the wrong separator.\nUse the original file, or split it with Text to Columns.",
            Remedy("If they are texts, name that column with $text_columns.", text_columns=...),
        )
    if table.header_assumed and not table.subheaders and judge_first_row(table.columns, body) != "header":
        raise ZscError(
            f"The row of {table.name} that holds {quoted(first.name)} could be the header or the first record.",
            Remedy("If it is the header, add $header_rows.", header_rows=1),
            Remedy("If it is a record, add $header_rows.", header_rows=0),
        )
    if chosen_by_zsc and all(is_blank(first.cell(row)) or has_numbers([first.cell(row)]) for row in table.rows()):
        raise ZscError(
            f"The column {quoted(first.name)} of {table.name} holds only numbers or dates.",
            Remedy("Give $text_columns the column of texts, or this one if you mean it.", text_columns=...),
        )
    if any(map(first.joins_items, body)):
        notice(f"A row of {table.name} has several texts in {quoted(first.name)}, which are joined and get one label.")


def _holds_whole_rows(field: Field, body: Sequence[Row]) -> bool:
    """Whether the name and every cell have a separator with no space after it."""
    cells = [field.name, *filter(None, (cell_text(field.cell(row)) for row in body))]
    return len(cells) > 1 and any(all(re.search(f"{mark}\\S", cell) for cell in cells) for mark in ",;")
