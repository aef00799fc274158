"""Cells of any type, as text."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any, Self

from zsc.files.formulas import could_run, has_sign

# Thai, Japanese and Chinese put no space between words, so two characters count as one.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[(\"']?[^\W\d_][^\s\d@/_\u0e00-\u0eff\u3040-\u9fff]*+(?![\d@/_])"
)
_HOLDERS = list, dict


class Literal(str):
    """A text from a format that has no need to guard formulas, so that an apostrophe at its start belongs to it."""


class Coded(Literal):
    """A value label of SPSS, which is blank for a missing value, with the `code` that it stands for."""

    code: float | str

    def __new__(cls, label: str, code: float | str = "") -> Self:
        cell = super().__new__(cls, label)
        cell.code = code
        return cell


def cell_text(cell: Any) -> str:
    """The cell as a format without types holds it."""
    if isinstance(cell, str):
        # JSON can hold half an emoji, which no encoding can. It stays spelt as JSON spells it.
        return cell if cell.isascii() else _encodable(cell)
    if isinstance(cell, float):
        return "" if math.isnan(cell) else str(cell)
    if cell is None:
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


def _encodable(text: str) -> str:
    spelt = text.encode("utf-8", "backslashreplace").decode()
    return text if spelt == text else spelt


def label_text(cell: Any) -> str:
    """The cell as a label. Spreadsheets and JSON do not tell 1.0 from 1."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return without_apostrophe(cell_text(cell)).strip()


def number_text(cell: Any) -> str:
    """The same for a column of numbers, in which a value label stands for its code."""
    return label_text(cell.code if isinstance(cell, Coded) and cell else cell)


def is_blank(cell: Any) -> bool:
    return cell is None or not cell_text(cell).strip()


def with_apostrophe(cell: Any) -> str:
    """The cell for CSV, such that a spreadsheet cannot run it and `without_apostrophe` gives its text back."""
    text = cell_text(cell)
    return f"'{text}" if could_run(text) or (isinstance(cell, Literal) and _looks_guarded(text)) else text


def without_apostrophe(text: str) -> str:
    """The text without the apostrophe that keeps a spreadsheet from running a cell of a CSV file."""
    return text[1:] if _looks_guarded(text) and not isinstance(text, Literal) else text


def literal_cells(row: list[Any]) -> list[Any]:
    """Mark the cells of a row that was not read from CSV, so that none loses an apostrophe."""
    for at, cell in enumerate(row):
        if isinstance(cell, _HOLDERS) or (isinstance(cell, str) and cell[:1] == "'"):
            row[at] = _literal(cell)
    return row


def _literal(cell: Any) -> Any:
    if isinstance(cell, list):
        return list(map(_literal, cell))
    if isinstance(cell, dict):
        return {key: _literal(item) for key, item in cell.items()}
    return Literal(cell) if isinstance(cell, str) and _looks_guarded(cell) and not isinstance(cell, Literal) else cell


def _looks_guarded(text: str) -> bool:
    # Other programs, and files from earlier releases, guard every cell that has a sign.
    return text.startswith("'") and has_sign(text.lstrip("'"))


def count_words(cell: Any) -> int:
    """How many words of running text the cell begins with. Numbers, codes and addresses do not count."""
    return len(_WORD.findall(cell_text(cell)[:1000])) if isinstance(cell, str | bytes) else 0


def length_in_excel(cell: Any) -> int:
    """Excel counts an emoji as two characters."""
    return len(cell_text(cell).encode("utf-16-le")) // 2


def are_codes(numerals: Iterable[str]) -> bool:
    """Whether two of them differ and are the same number, as 1.1 and 1.10 are. 1 and 1.0 are one code."""
    fractions = {text for text in numerals if not float(text).is_integer()}
    return len(set(map(float, fractions))) < len(fractions)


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
