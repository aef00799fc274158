"""Copying a CSV, JSON or Parquet file with one more row, or with some cells changed, and all else as it is."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from zsc.files.cells import label_text, with_apostrophe
from zsc.files.formats.csv_reader import find_layout
from zsc.files.formats.records import csv_line, records
from zsc.files.source import Source
from zsc.files.table import Table

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")


class Change(NamedTuple):
    """New values by column. They go into each row that `applies` accepts, or without it into a new last row."""

    cells: Mapping[int, str | None]
    applies: Callable[[list[Any]], bool] | None = None


def amend_csv(draft: Path, source: Source, table: Table, change: Change) -> None:
    layout = find_layout(source, [table.columns[at] for at in change.cells])
    assert layout
    lines = _LINE.findall(source.path.read_bytes().decode(source.encoding))
    end = next(filter(None, map(_line_end, lines[layout.header.position :])), "\r\n")
    # Some programs end every row with a separator.
    width = max(len(table.columns), min(map(len, layout.body), default=0))

    def line_for(row: list[str]) -> str:
        cells = [*row, *[""] * (width - len(row))]
        for at, value in change.cells.items():
            cells[at] = with_apostrophe(value)
        if not any(cells):
            return ""
        fields = (csv_line([cell], layout.separator) if cell else "" for cell in cells)
        return (layout.separator + " " * layout.spaced).join(fields) + end

    if change.applies is None:
        lines += [end * (not _line_end(lines[-1])), line_for([])]
    else:
        body = list(records(source, layout.separator, spaced=layout.spaced))[layout.header.position + 1 :]
        spans = pairwise([*(record.line - 1 for record in body), len(lines)])
        for record, (start, stop) in zip(body, spans, strict=True):
            if change.applies([*record.cells, *[""] * width]):
                lines[start:stop] = [line_for(record.cells), *[""] * (stop - start - 1)]
    draft.write_bytes("".join(lines).encode(source.encoding))


def amend_json(draft: Path, source: Source, table: Table, change: Change) -> None:
    text = source.path.read_bytes().decode(source.encoding)
    values = {table.columns[at]: value for at, value in change.cells.items()}
    pieces, done = [], 0
    while (start := _BETWEEN_RECORDS.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        record, stop = json.JSONDecoder().raw_decode(text, start)
        spelt = text[start:stop]
        if change.applies and change.applies(list(map(record.get, table.columns))):
            spelt = json.dumps(record | values, ensure_ascii=False)
        pieces += [text[done:start], spelt]
        done = stop
    rest = text[done:]
    if change.applies is None:
        comma, end = "," * ("]" in rest), "\r\n" if "\r\n" in text else "\n"
        pieces.append(comma + end + json.dumps(values, ensure_ascii=False))
    draft.write_bytes("".join([*pieces, rest]).encode(source.encoding))


def amend_parquet(draft: Path, source: Source, table: Table, change: Change) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.opened() as stream:
        data = pq.read_table(stream)
    if change.applies is None:
        chosen = [len(data)]
        data = data.take(pa.array([*range(len(data)), None], pa.int64()))
    else:
        chosen = [number for number, row in enumerate(table.rows()) if change.applies(row)]
    for at, value in change.cells.items():
        cells = [cell if cell is None or isinstance(cell, str) else label_text(cell) for cell in data[at].to_pylist()]
        for number in chosen:
            cells[number] = value
        column = pa.array(cells, pa.string())
        # A column that held only numbers, or nothing, must become text to hold a name.
        with suppress(pa.ArrowException):
            column = column.cast(data[at].type)
        data = data.set_column(at, data.field(at).with_type(column.type), column)
    with draft.open("wb") as stream:
        pq.write_table(data, stream)


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
