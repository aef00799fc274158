"""The places in a row that can hold a text: its columns, and the members of any JSON objects in them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from zsc.contract.errors import ZscError
from zsc.files.cells import cell_text, folded, is_blank, without_apostrophe
from zsc.files.table import Table

SAMPLE_ROWS = 1000
_SAMPLE_CELLS = 500_000
_DEEPEST_MEMBER = 6
_FORMULA_ERRORS = frozenset(["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!", "#ERROR!"])


class Uncalculated(str):
    """The text of a formula for which the workbook holds no result. `place` names its cell."""

    place: str


class Field(NamedTuple):
    """A column, or with `path`, a member of the objects in it, whose name is then as in `fields.description`."""

    name: str
    column: int
    path: tuple[str, ...] = ()

    def cell(self, row: Sequence[Any]) -> Any:
        value = row[self.column]
        for key in self.path:
            value = (members(value) or {}).get(key)
        return value

    def joins_items(self, row: Sequence[Any]) -> bool:
        """Whether the path leads through a list of several objects."""
        holders = (self._replace(path=self.path[:depth]).cell(row) for depth in range(len(self.path)))
        return any(isinstance(holder, list) and len(holder) > 1 for holder in holders)


def text_of(row: Sequence[Any], fields: Sequence[Field]) -> str:
    """The row's text: those of these fields that are neither blank nor a formula's error, joined by a space."""
    cells = [field.cell(row) for field in fields]
    for cell in cells:
        if isinstance(cell, Uncalculated):
            raise ZscError(
                f"{cell.place} holds a formula with no stored value, so its text is unknown.\n"
                "Open the workbook in a spreadsheet and save it, so that it holds the results of its formulas."
            )
    texts = (without_apostrophe(cell_text(cell)) for cell in cells)
    return " ".join(text for text in texts if text.strip() and text not in _FORMULA_ERRORS)


def members(cell: Any) -> dict[str, Any] | None:
    """The cell as an object, if it is one. In a format without objects, zsc writes them as JSON.

    A list of objects, such as the messages of a chat, counts as one object whose members have a line for each item.
    """
    if isinstance(cell, str) and cell.startswith(('{"', '[{"')):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    if isinstance(cell, list) and cell and all(isinstance(item, dict) for item in cell):
        values: dict[str, list[Any]] = {}
        for item in cell:
            for key, value in item.items():
                values.setdefault(key, []).extend([] if value is None else [value])
        return {key: _joined(found) for key, found in values.items()}
    return cell if isinstance(cell, dict) else None


def sample_fields(table: Table) -> dict[Field, list[Any]]:
    """Every field of the first rows, with its cells that are not blank."""
    found: dict[Field, list[Any]] = {Field(name.strip(), at): [] for at, name in enumerate(table.columns)}
    columns, objects = list(found), set()
    for row in islice(table.rows(), min(SAMPLE_ROWS, _SAMPLE_CELLS // len(columns))):
        for column, cell in zip(columns, row, strict=True):
            for field, value in _leaves(column, cell) if cell is not None else ():
                found.setdefault(field, []).extend([] if is_blank(value) else [value])
                objects |= {column} if field.path else set()
    return {field: cells for field, cells in found.items() if cells or field not in objects}


def find_field(table: Table, name: str) -> Field | None:
    """The column of this name, or else the member that a name with dots leads to."""
    if table.matching(name):
        column = table.column(name)
        return Field(table.columns[column].strip(), column)
    columns = [at for at, column in enumerate(table.columns) if folded(name).startswith(f"{folded(column)}.")]
    leaves = (
        field
        for row in (table.rows() if columns else ())
        for at in columns
        for field, _ in _leaves(Field(table.columns[at].strip(), at), row[at])
    )
    return next((field for field in leaves if folded(field.name) == folded(name)), None)


def _leaves(field: Field, value: Any) -> Iterator[tuple[Field, Any]]:
    inner = members(value) if len(field.path) < _DEEPEST_MEMBER else None
    if inner is None:
        yield field, None if value == [] else value
        return
    for key, item in inner.items():
        yield from _leaves(Field(f"{field.name}.{key}", field.column, (*field.path, key)), item)


def _joined(values: list[Any]) -> Any:
    return "\n".join(values) if all(isinstance(value, str) for value in values) else values
