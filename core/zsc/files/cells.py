"""Cells of any type, as text."""

import json
import math
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, time
from typing import Any


def cell_text(cell: Any) -> str:
    """The cell as a format without types holds it."""
    if isinstance(cell, str):
        # JSON can hold half an emoji, which no encoding can. It stays spelt as JSON spells it.
        return cell if cell.isascii() else cell.encode("utf-8", "backslashreplace").decode()
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, bool | list | tuple | dict):
        return cell_text(json.dumps(cell, ensure_ascii=False, default=cell_text))
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    if isinstance(cell, date | time):
        return cell.isoformat().replace("T", " ")
    return str(cell)


def label_text(cell: Any) -> str:
    """The cell as a label. Spreadsheets and JSON do not tell 1.0 from 1."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else cell_text(cell).strip()


def is_blank(cell: Any) -> bool:
    return not cell_text(cell).strip()


def text_of(row: Sequence[Any], columns: Sequence[int]) -> str:
    """The row's text: its cells in these columns that are not blank, joined by a space."""
    texts = (cell_text(row[column]) for column in columns)
    return " ".join(text for text in texts if text.strip())


def folded(name: Any) -> str:
    """A name without its case and padding, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", cell_text(name)).casefold().split())


def quoted(cell: Any) -> str:
    """The cell for a message: on one line, short, and with its control codes spelt out."""
    text = cell_text(cell)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(names: Iterable[str]) -> str:
    shown = [quoted(name) for name in names]
    return ", ".join(shown[:30]) + (f" and {len(shown) - 30:,} more" if len(shown) > 30 else "")
