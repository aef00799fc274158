"""Reading and writing Parquet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
class _ArrowCell:
    """A value that Python has no type for, such as a time in nanoseconds."""

    scalar: Any

    def __str__(self) -> str:
        return repr(self.scalar) if pa.types.is_nested(self.scalar.type) else str(self.scalar.cast(pa.string()))


def read_parquet(source: Source) -> Table:
    def rows() -> Iterator[list[Any]]:
        with _opened(source) as file:
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from map(list, zip(*map(_cells, batch.columns), strict=True))

    with _opened(source) as file:
        return Table(source.name, file.schema_arrow.names, rows, arrow_schema=file.schema_arrow)


def write_parquet(
    path: Path, names: Sequence[str], source: Table, added: Mapping[str, type], rows: Iterable[Sequence[Any]]
) -> None:
    kept = source.arrow_schema
    types = [*(kept.types if kept else _column_types(source)), *(_arrow_type({kind}) for kind in added.values())]
    schema = pa.schema(zip(map(cell_text, names), types, strict=True), metadata=kept.metadata if kept else None)
    remaining = iter(rows)
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        while batch := list(islice(remaining, _BATCH_ROWS)):
            arrays = [_array(cells, kind) for cells, kind in zip(zip(*batch, strict=True), types, strict=True)]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    try:
        with source.path.open("rb") as stream:
            # Without a buffer, or with reading ahead, a whole row group is held at once.
            yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise ZscError(f"{source.name} is damaged or is not a Parquet file. Export or copy it again.") from error


def _cells(column: Any) -> list[Any]:
    column.validate(full=True)
    with suppress(ValueError, OverflowError):
        cells: list[Any] = column.to_pylist()
        # Some types drop their nanoseconds without a word.
        if "[ns" not in str(column.type) or pa.array(cells, column.type).equals(column):
            return cells
    return [_ArrowCell(scalar) if scalar.is_valid else None for scalar in column]


def _array(cells: Sequence[Any], kind: Any) -> Any:
    if kind == pa.string():
        return pa.array([None if cell is None else cell_text(cell) for cell in cells], kind)
    return pa.array([cell.scalar if isinstance(cell, _ArrowCell) else cell for cell in cells], kind)


def _column_types(source: Table) -> list[Any]:
    """A column's type must be known before the first row is written, and the last row may change it."""
    kinds: list[set[type]] = [set() for _ in source.columns]
    largest = [0] * len(kinds)
    for row in source.rows():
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
