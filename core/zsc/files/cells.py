"""Cells of any type, as text."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@]\s*\S")
_PLAIN_NUMBER = re.compile(r"\s*[+-](inf|[.,]?\d[\d.,]*([eE][+-]?\d+)?%?)\s*")
# Thai, Japanese and Chinese put no space between words, so two characters count as one.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[(\"']?[^\W\d_][^\s\d@/_\u0e00-\u0eff\u3040-\u9fff]*+(?![\d@/_])"
)


class Uncalculated(str):
    """The text of a formula for which the workbook holds no result."""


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
    if isinstance(cell, timedelta):
        # As a spreadsheet shows and reads it: 36:00:00.
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}{str(rest)[1:]}"
    return str(cell)


def label_text(cell: Any) -> str:
    """The cell as a label. Spreadsheets and JSON do not tell 1.0 from 1."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return without_apostrophe(cell_text(cell)).strip()


def is_blank(cell: Any) -> bool:
    return cell is None or not cell_text(cell).strip()


def looks_like_formula(text: str) -> bool:
    """Whether a spreadsheet would run the text if it found it in a CSV file."""
    return bool(_FORMULA.match(text)) and not _PLAIN_NUMBER.fullmatch(text)


def without_apostrophe(text: str) -> str:
    """The text without the apostrophe that zsc puts before what looks like a formula."""
    return text[1:] if text.startswith("'") and looks_like_formula(text[1:]) else text


def count_words(cell: Any) -> int:
    """How many words of running text the cell begins with. Numbers, codes and addresses do not count."""
    return len(_WORD.findall(cell_text(cell)[:1000])) if isinstance(cell, str | bytes) else 0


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
