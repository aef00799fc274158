"""Rows below the header that are not records: totals at the end, and the header again where files were joined."""

import re
from collections import deque
from dataclasses import replace
from itertools import islice, takewhile

from zsc.files.cells import Uncalculated, cell_text, folded, is_blank, listed
from zsc.files.header import Row
from zsc.files.table import Table
from zsc.runtime.console import warn

_MOST_TOTALS = 5
_TOTAL = re.compile(r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|average|mean|median|count)\s?:?")
_FIGURE = re.compile(r"\D{0,4}\d[\d\s.,:']*\D{0,4}")


def set_aside(table: Table) -> tuple[Table, int]:
    """The table with its totals as footers, and how many rows are left. This reads every row, so finds a broken one."""
    last: deque[Row] = deque(maxlen=_MOST_TOTALS)
    count = repeats = 0
    for row in table.rows():
        last.append(row)
        count += 1
        repeats += repeats_header(table, row)
    if repeats:
        times = "once" if repeats == 1 else f"{repeats:,} times"
        warn(
            f"The header of {table.name} appears again {times} among its rows, as when files are joined. Such a row "
            "gets no label. Delete it if you do not want it in the output."
        )
    totals = [list(row) for row in takewhile(_is_total, reversed(last))][::-1]
    if not totals or len(totals) == count or not table.is_sheet:
        return table, count
    warn(
        f"The end of {table.name}, from {listed([_filled(totals[0])[0]])} on, is taken to hold totals, so it gets no "
        "label and is not counted. If it holds a text, move that row further up."
    )
    rows, count = table.rows, count - len(totals)
    return replace(table, footers=[*totals, *table.footers], rows=lambda: islice(rows(), count)), count


def repeats_header(table: Table, row: Row) -> bool:
    """A joined file may bring its own byte-order mark."""
    names = table.columns
    return len(names) > 1 and row[1:] == names[1:] and cell_text(row[0]).strip('\ufeff"') == names[0] and table.is_sheet


def _is_total(row: Row) -> bool:
    name, *figures = _filled(row) or [""]
    numeric = (isinstance(cell, Uncalculated) or _FIGURE.fullmatch(cell_text(cell)) for cell in figures)
    return bool(_TOTAL.fullmatch(folded(name)) and figures and all(numeric))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if not is_blank(cell)]
