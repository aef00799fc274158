"""Rows below the header that are not records: more of the header, units, totals and notes."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from zsc.contract.errors import Remedy
from zsc.files.cells import cell_text, count_words, folded, is_blank, quoted
from zsc.files.fields import Uncalculated
from zsc.files.layout.header import ROWS_COMPARED, Cells, extent, has_numbers, is_note, is_prose, numbered_names
from zsc.files.layout.header_checks import are_coded, column, count_subheaders, holds_units, repeats
from zsc.files.layout.names import own_width, speaks_of_oneself
from zsc.files.source import Source
from zsc.files.table import Apart, Table
from zsc.runtime.console import notice

MOST_FOOTERS = 10
_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|ergebnis|average|mean|median|count)\s?:?"
)
_FIGURE = re.compile(r"\D{0,4}\d[\d\s.,:']*\D{0,4}")
_COUNT = re.compile(r"\d[\d.,]* \w+")
_NOTE_NAMES = ("note", "notes", "source")
_NOTE = re.compile(
    r"[©†]|\*+ ?\w[^*]*$|(\w+ ){0,2}(note|source|filter|total|exported|generated)s?( \w+)?:|n ?= ?\d"
    r"|end of (report|export)"
    r"|(\w+ )?(exported|generated|printed|downloaded|copyright)\b(?! (the|an?|it|this) ).*\d{4}"
)


def with_subheaders(source: Source, table: Table) -> Table:
    """The table with the further rows of its header, or a row of units, as subheaders."""
    if _has_only_records(table):
        return table
    width = own_width(table.columns)
    first = list(islice(table.rows(), ROWS_COMPARED))
    unlabelled = list(takewhile(lambda row: extent(row) <= width, first))
    labelled = first[len(unlabelled) :]
    # In JSON and Parquet, which have no place above the header, zsc writes a title as the first rows.
    top = unlabelled if labelled and not table.is_sheet else []
    titles = len(list(takewhile(lambda row: _are_notes([row], labelled, width), top)))
    body, count = [row[:width] for row in first[titles:]], 0
    if table.is_sheet and source.options.header_rows is not None:
        count = max(source.options.header_rows - 1, 0)
    elif len(unlabelled) > titles and table.columns[:width] != numbered_names(width):
        count = count_subheaders(table.columns[:width], body) or holds_units(body)
    if count and source.options.header_rows is None:
        source.remark(
            f"The header of {table.name} is taken to be {count + 1} rows, as with units or in the export of a survey, "
            "and they get no label.",
            source.offering(Remedy("If only the first is the header, add $header_rows.", header_rows=1)),
        )
    if not (count := count + titles):
        return table
    return replace(table, subheaders=list(islice(table.rows(), count)), rows=lambda: islice(table.rows(), count, None))


class Tail:
    """Follows a table's rows as they go by, to tell which of the last are totals or notes."""

    def __init__(self, table: Table) -> None:
        self._table, self._last = table, deque[list[Any]](maxlen=ROWS_COMPARED + MOST_FOOTERS)
        self.count = self._again = self._gaps = 0

    def see(self, rows: Iterable[list[Any]]) -> None:
        table, keep, count, last = self._table, self._last.append, self.count, self._table.columns[-1]
        for row in rows:
            keep(row)
            if count and isinstance(row, Apart):
                self._gaps += 1
            if table.is_sheet and row[-1] == last and repeats(table.columns, row):
                self._again += 1
            count += 1
        self.count = count

    def ending(self) -> list[list[Any]]:
        return _ending(self._table, list(self._last), self._gaps)

    def report(self, ending: Sequence[Cells]) -> None:
        name = self._table.name
        if self._again:
            times = "once" if self._again == 1 else f"{self._again:,} times"
            notice(f"The header of {name} appears again {times}, as when files are joined. Such a row gets no label.")
        if ending:
            notice(
                f"The end of {name}, from {quoted(_filled(ending[0])[0])} on, holds totals or notes, so it gets no "
                "label and is not counted. If it holds a text, move that row further up."
            )


def set_aside(table: Table) -> tuple[Table, int]:
    """The table with its totals and notes as footers, and how many rows are left. This reads every row."""
    if table.length is not None and _has_only_records(table):
        return table, table.length
    tail = Tail(table)
    tail.see(table.rows())
    tail.report(ending := tail.ending())
    count = tail.count - len(ending)
    # This also spares later readings the million blank rows with which a spreadsheet may end a file.
    return replace(table, footers=[*ending, *table.footers], rows=lambda: islice(table.rows(), count)), count


def repeats_header(table: Table, row: Cells) -> bool:
    return table.is_sheet and repeats(table.columns, row)


def is_total(row: Cells) -> bool:
    name, *figures = _filled(row) or [""]
    numeric = (isinstance(cell, Uncalculated) or _FIGURE.fullmatch(cell_text(cell)) for cell in figures)
    counts = "total" in folded(name) and all(_COUNT.fullmatch(folded(cell)) for cell in figures)
    return bool(_TOTAL.fullmatch(folded(name)) and figures and (all(numeric) or counts))


def without_totals(rows: Iterable[list[Any]], labels: int) -> list[list[Any]]:
    """A total may stand anywhere among labelled rows, since more are added below it. Its figure is no class's name."""
    rows = list(rows)
    others = [row for row in rows if not is_total(row)]
    return others if others and not has_numbers([row[labels] for row in others]) else rows


def reads_as_note(row: Cells) -> bool:
    """True of 'Source: help desk', 'Exported on 1 March 2025' and '* Translated'."""
    return bool(_NOTE.match(folded(_text(row)))) and is_note(row) and not speaks_of_oneself(_text(row))


def _has_only_records(table: Table) -> bool:
    """Outside a sheet, only an output of zsc's can have other rows."""
    return table.only_records or (not table.is_sheet and own_width(table.columns) == len(table.columns))


def _ending(table: Table, last: list[list[Any]], gaps: int) -> list[list[Any]]:
    """The most rows at the end that are all totals or notes. `gaps` counts the blank rows within the whole table."""
    if _has_only_records(table):
        return []
    width = own_width(table.columns)
    for start in range(max(len(last) - MOST_FOOTERS, 1), len(last)):
        records, ending = last[:start], last[start:]
        notes = [row for row in ending if not is_total(row)]
        if len(ending) == 1 and not notes and _is_rating(ending[0][: width + 1], records):
            continue
        leading = ending[: ending.index(notes[0]) + 1] if notes else []
        # A blank row means nothing if the records have them too.
        apart = any(isinstance(row, Apart) for row in leading) and gaps == sum(isinstance(row, Apart) for row in ending)
        if _are_notes(notes, records, width, apart=apart):
            return ending
    return []


def _are_notes(rows: Sequence[Cells], records: Sequence[Cells], width: int, *, apart: bool = False) -> bool:
    """An answer may have its other cells blank, so a note must differ from the records in some further way."""
    if not all(0 < extent(row) <= width and (is_note(row) or folded(row[0]) in _NOTE_NAMES) for row in rows):
        return False
    has_ids = are_coded(column(records, 0)) and not all(are_coded(column(records, at)) for at in range(width))
    narrowest = min(map(extent, records))
    # A text can say anything, so words count only in a row that also stands out by its place or its shape.
    stands_out = apart or all(extent(row) < narrowest or is_prose(row) for row in rows)
    by_wording = stands_out and not any(reads_as_note(row[:width]) for row in records)
    plain = [(has_ids and count_words(row[0]) > 0) or (by_wording and reads_as_note(row)) for row in rows]
    if all(plain) or (apart and plain[0]):
        return True
    narrow = all(extent(row) < narrowest or is_prose(row) or reads_as_note(row) for row in rows)
    return apart and narrow and len(records) > 1 and not any(speaks_of_oneself(_text(row)) for row in rows)


def _is_rating(row: Cells, records: Sequence[Cells]) -> bool:
    """'Average' is an answer, and no total, if the figures beside it are ones that others gave too."""
    _, *figures = [at for at, cell in enumerate(row) if not is_blank(cell)] or [0]
    return bool(figures) and all(cell_text(row[at]).strip() in column(records, at) for at in figures)


def _text(row: Cells) -> str:
    return " ".join(map(cell_text, _filled(row)))[:200]


def _filled(row: Cells) -> list[Any]:
    return [cell for cell in row if not is_blank(cell)]
