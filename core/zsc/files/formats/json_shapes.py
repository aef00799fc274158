"""Finding the rows in a JSON file that is one object: a server's reply, or a table as pandas writes it."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, folded, listed, quoted
from zsc.files.layout.names import names_a_text
from zsc.files.source import Source

JsonObject: TypeAlias = dict[str, Any]

SHAPES = 'zsc reads a list of objects, as in [{"text": "..."}], or one object on each line.'
_ONE_ROW = Remedy("If the whole object is one row, add $format.", format="jsonl")


def rows_within(source: Source, whole: JsonObject, expect: Sequence[str]) -> list[JsonObject]:
    """The rows that the object holds, or else the object itself as the only row."""
    if rows := _from_pandas(whole):
        return rows
    if "text" not in whole and (lists := _outermost_lists(whole)):
        path = _chosen(source, lists, expect)
        source.remark(
            f"The rows are taken from the list {quoted(path)} in {source.name}, and what stands beside it is left out.",
            source.offering(_ONE_ROW),
        )
        return lists[path]
    if len(whole) > 1 and all(isinstance(value, dict | list) for value in whole.values()):
        raise ZscError(
            f"{source.name} is one object, whose keys are neither columns nor one list of records. {SHAPES} "
            "In pandas, that is to_json(orient='records').",
            source.offering(_ONE_ROW),
        )
    return [whole]


def _outermost_lists(whole: JsonObject) -> dict[str, list[JsonObject]]:
    """The lists of records by their paths, such as `hits.hits`. A list of strings counts if it is named like texts."""
    level = whole
    while level:
        lists = {}
        for path, value in level.items():
            if _is_list_of(value, dict):
                lists[path] = value
            elif _is_list_of(value, str) and names_a_text(path):
                lists[path] = [{path.rpartition(".")[2]: text} for text in value]
        if lists:
            return lists
        inner = ((path, value) for path, value in level.items() if isinstance(value, dict))
        level = {f"{path}.{key}": item for path, value in inner for key, item in value.items()}
    return {}


def _chosen(source: Source, lists: dict[str, list[JsonObject]], expect: Sequence[str]) -> str:
    keys = {path: {key for record in records for key in record} for path, records in lists.items()}
    wanted = {folded(part) for name in expect for part in (name, name.partition(".")[0])}
    found = [path for path in lists if not wanted.isdisjoint(map(folded, keys[path]))]
    found = found or [path for path in lists if any(map(names_a_text, keys[path]))] or list(lists)
    if len(found) > 1:
        raise ZscError(
            f"{source.name} holds several lists of records: {listed(found)}.\n"
            "Save the one that you want as a file of its own.",
            source.offering(Remedy("Or give $text_columns a key that only that list has.", text_columns=...)),
            source.offering(_ONE_ROW),
        )
    return found[0]


def _from_pandas(whole: JsonObject) -> list[JsonObject]:
    """The rows of what `to_json` writes by columns, by index or split. Any other object has none."""
    names, data = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(data, list) and _is_list_of(data, list):
        if any(len(row) != len(names) for row in data) or len(set(map(cell_text, names))) < len(names):
            return []
        index = whole.get("index")
        rows = [dict(zip(map(cell_text, names), row, strict=True)) for row in data]
        return _with_index(rows, index) if isinstance(index, list) and len(index) == len(rows) else rows

    inner: list[Any] = [dict(enumerate(value)) if isinstance(value, list) else value for value in whole.values()]
    if not _is_list_of(inner, dict) or any(_is_list_of(value, dict) for value in whole.values()):
        return []
    if all(column.keys() == inner[0].keys() for column in inner) and all(str(at).isdigit() for at in inner[0]):
        rows = [{name: column[at] for name, column in zip(whole, inner, strict=True)} for at in inner[0]]
        return _with_index(rows, list(inner[0]))
    by_index = all(key.isdigit() and isinstance(value, dict) for key, value in whole.items())
    return _with_index(inner, list(whole)) if by_index else []


def _with_index(rows: list[JsonObject], index: list[Any]) -> list[JsonObject]:
    """An index that does more than count the rows may be the user's ids, so it becomes a column."""
    if all(str(key) == str(position) for position, key in enumerate(index)):
        return rows
    name = "index"
    while any(name in row for row in rows):
        name = f"_{name}"
    return [{name: key, **row} for key, row in zip(index, rows, strict=True)]


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)
