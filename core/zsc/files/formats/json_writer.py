"""Writing JSON Lines and JSON arrays."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from zsc.files.cells import cell_text


def write_json(path: Path, names: Sequence[str], rows: Iterable[Sequence[Any]], *, as_array: bool) -> None:
    """Either way, each record has a line to itself."""
    opening, between, closing = ("[\n", ",\n", "\n]\n") if as_array else ("", "\n", "\n")
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
        stream.write(opening)
        for position, row in enumerate(rows):
            record = dict(zip(names, map(_json_value, row), strict=True))
            stream.write(between * bool(position) + json.dumps(record, ensure_ascii=False, default=cell_text))
        stream.write(closing)


def _json_value(cell: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(cell, float) and not math.isfinite(cell):
        return cell_text(cell) or None
    if isinstance(cell, list | tuple):
        return [_json_value(item) for item in cell]
    if isinstance(cell, dict):
        return {key: _json_value(item) for key, item in cell.items()}
    return cell
