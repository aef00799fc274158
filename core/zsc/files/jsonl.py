"""Reading and writing JSON Lines."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import cell_text, quoted
from zsc.files.source import Source
from zsc.files.table import Table


def read_jsonl(source: Source) -> Table:
    """The columns are the keys of all lines, in the order in which they first appear."""
    keys: dict[str, None] = {}
    for record in _objects(source):
        keys.update(dict.fromkeys(record))
        if len(keys) > limits.COLUMNS:
            break
    return Table(source.name, list(keys), lambda: ([record.get(key) for key in keys] for record in _objects(source)))


def write_jsonl(path: Path, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
        for row in rows:
            record = dict(zip(names, map(_json_value, row), strict=True))
            stream.write(json.dumps(record, ensure_ascii=False, default=cell_text) + "\n")


def _objects(source: Source) -> Iterator[dict[str, Any]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        try:
            record = decoder.decode(line)
            if not isinstance(record, dict):
                raise ValueError(f"it holds {quoted(line.strip())}")
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}: column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
            raise ZscError(
                f"{source.name}, line {number}, is not a valid JSON object ({cause}).\n"
                'JSON Lines has one whole object on each line, as in {"text": "..."}, with no list around them.'
            ) from error
        yield record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} is repeated")
    return record


def _json_value(cell: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(cell, float) and not math.isfinite(cell):
        return cell_text(cell) or None
    if isinstance(cell, list | tuple):
        return [_json_value(item) for item in cell]
    if isinstance(cell, dict):
        return {key: _json_value(item) for key, item in cell.items()}
    return cell
