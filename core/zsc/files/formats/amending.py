"""Giving a CSV, JSON or Parquet file one more row, or changing some cells, and leaving all else as it is."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

from zsc.files.cells import label_text, with_apostrophe
from zsc.files.formats.csv_reader import Layout, find_layout
from zsc.files.formats.records import csv_field, records
from zsc.files.source import Source
from zsc.files.table import Table

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")

Cells: TypeAlias = Mapping[int, str | None]


class Change(NamedTuple):
    """New values by column. They go into each row that `applies` accepts, or without it into a new last row."""

    cells: Cells
    applies: Callable[[list[Any]], bool] | None = None


class CsvStyle(NamedTuple):
    """How a file spells its lines."""

    layout: Layout
    width: int
    end: str

    @classmethod
    def of(cls, source: Source, table: Table, columns: Iterable[int]) -> Self:
        layout = find_layout(source, [table.columns[at] for at in columns])
        assert layout
        end = next(filter(None, map(_line_end, islice(source.lines(), layout.header.position, None))), "\r\n")
        # Some programs end every row with a separator.
        return cls(layout, max(len(table.columns), min(map(len, layout.body), default=0)), end)

    def line(self, values: Cells, row: Sequence[str] = ()) -> str:
        cells, separator = [*row, *[""] * (self.width - len(row))], self.layout.separator
        for at, value in values.items():
            cells[at] = with_apostrophe(value)
        if not any(cells):
            return ""
        fields = (csv_field(cell, separator) for cell in cells)
        return (separator + " " * self.layout.spaced).join(fields) + self.end


class JsonLinesStyle(NamedTuple):
    columns: Sequence[str]
    end: str

    @classmethod
    def of(cls, source: Source, table: Table) -> Self | None:
        """None if the records are in a list."""
        first = next(line for line in source.lines() if line.strip())
        return cls(table.columns, _line_end(first) or "\n") if first.lstrip().startswith("{") else None

    def line(self, values: Cells) -> str:
        return json.dumps({self.columns[at]: value for at, value in values.items()}, ensure_ascii=False) + self.end


def amend_csv(draft: Path, source: Source, table: Table, change: Change) -> None:
    """A new row needs no copy: its line is added to the file."""
    assert change.applies
    style = CsvStyle.of(source, table, change.cells)
    layout, lines = style.layout, _LINE.findall(source.path.read_bytes().decode(source.encoding))
    body = list(records(source, layout.separator, spaced=layout.spaced))[layout.header.position + 1 :]
    spans = pairwise([*(line - 1 for line, *_ in body), len(lines)])
    for (_, cells, *_), (start, stop) in zip(body, spans, strict=True):
        if change.applies([*cells, *[""] * style.width]):
            lines[start:stop] = [style.line(change.cells, cells), *[""] * (stop - start - 1)]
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
