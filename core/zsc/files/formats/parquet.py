"""Reading and writing Parquet."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from zsc.contract.errors import ZscError
from zsc.files.cells import cell_text
from zsc.files.source import Source
from zsc.files.table import Table

_BATCH_ROWS = 4096
_ARROW_TYPES = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}


@dataclass(frozen=True)
class _Origin:
    source: Source
    schema: Any


@dataclass(frozen=True)
class _ArrowCell:
    """A value that Python has no type for, such as a time in nanoseconds."""

    scalar: Any

    def __str__(self) -> str:
        return repr(self.scalar) if pa.types.is_nested(self.scalar.type) else str(self.scalar.cast(pa.string()))


def read_parquet(source: Source) -> Table:
    def rows() -> Iterator[list[Any]]:
        for batch in _batches(source):
            yield from map(list, zip(*map(_cells, batch.columns), strict=True))

    with _opened(source) as file:
        return Table(source.name, file.schema_arrow.names, rows, origin=_Origin(source, file.schema_arrow))


def write_parquet(
    path: Path, names: Sequence[str], table: Table, added: Sequence[type], rows: Iterable[Sequence[Any]]
) -> None:
    """The columns of a Parquet input are copied as arrays, since plain cells lack the order of their categories."""
    origin = table.origin if isinstance(table.origin, _Origin) else None
    own = list(origin.schema) if origin else [pa.field("", kind) for kind in _column_types(table)]
    fields = [*own, *(pa.field("", _arrow_type({kind})) for kind in added)]
    named = [field.with_name(cell_text(name)) for field, name in zip(fields, names, strict=True)]
    schema, remaining = pa.schema(named, metadata=origin.schema.metadata if origin else None), iter(rows)

    def write(block: list[Sequence[Any]], copied: Sequence[Any] = ()) -> None:
        made = [_array([row[at] for row in block], schema[at].type) for at in range(len(copied), len(schema))]
        writer.write_table(pa.table([*copied, *made], schema=schema))

    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        for part in _chosen(origin, table) if origin else ():
            write(list(islice(remaining, len(part))), part.columns)
        while block := list(islice(remaining, _BATCH_ROWS)):
            write(block)


def _chosen(origin: _Origin, table: Table) -> Iterable[Any]:
    """The origin's batches, or one table of just the rows that were picked from them."""
    if table.positions is None:
        return _batches(origin.source)
    ordered, parts, start = sorted(table.positions), [], 0
    for batch in _batches(origin.source):
        inside = ordered[bisect_left(ordered, start) : bisect_left(ordered, start + len(batch))]
        parts.append(batch.take(pa.array([position - start for position in inside], pa.int64())))
        start += len(batch)
    order = pa.array([bisect_left(ordered, position) for position in table.positions], pa.int64())
    return [pa.Table.from_batches(parts).take(order)]


def _batches(source: Source) -> Iterator[Any]:
    with _opened(source) as file:
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            batch.validate(full=True)
            yield batch


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    try:
        with source.opened() as stream:
            # Without a buffer, or with reading ahead, a whole row group is held at once.
            yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise ZscError(f"{source.name} is damaged or is not a Parquet file. Export or copy it again.") from error


def _cells(column: Any) -> list[Any]:
    with suppress(ValueError, OverflowError):
        cells: list[Any] = column.to_pylist()
        # Some types drop their nanoseconds without a word.
        if "[ns" not in str(column.type) or pa.array(cells, column.type).equals(column):
            return cells
    return [_ArrowCell(scalar) if scalar.is_valid else None for scalar in column]


def _array(cells: Sequence[Any], kind: Any) -> Any:
    if kind == pa.string():
        return pa.array([None if cell is None else cell_text(cell) for cell in cells], kind)
    return pa.array(cells, kind)


def _column_types(source: Table) -> list[Any]:
    """A column's type must be known before the first row is written, and the last row may change it."""
    kinds: list[set[type]] = [set() for _ in source.columns]
    largest = [0] * len(kinds)
    for row in source.all_rows():
        for index, cell in enumerate(row):
            if cell is not None:
                kinds[index].add(type(cell))
            if isinstance(cell, int):
                largest[index] = max(largest[index], abs(cell))
    return [_arrow_type(*column) for column in zip(kinds, largest, strict=True)]


def _arrow_type(kinds: set[type], largest_integer: int = 0) -> Any:
    """The type that holds all such cells exactly. Text holds anything."""
    if kinds == {int, float} and largest_integer <= 2**53:
        return pa.float64()
    if len(kinds) == 1 and largest_integer < 2**63:
        return _ARROW_TYPES.get(next(iter(kinds)), pa.string())
    return pa.string()
