"""The groups that a column's values make: one for each value, or for each month if they are dates."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

from dateutil import parser

from zsc.contract.errors import ZscError
from zsc.model.labels import label_key

BLANK = "(blank)"
MOST_GROUPS = 200
_VALUES_TRIED = 50
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = re.compile(
    rf"\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?[-. ]+{_MONTH}[-., ]+\d{{2,4}}|{_MONTH}\.? (?:\d\d?\w*,? )?\d{{4}}", re.I
)
# With dots and a short year, only the padded 03.02.25 is a date: 1.2.10 is a version.
_YEAR_LAST = re.compile(r"(?!\d\.\d\d?\.\d\d\b|\d\d\.\d\.\d\d\b)(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|\d\d)(?![\d.])")
_NUMBER = re.compile(r"(\d+)")


def grouped(values: Sequence[str]) -> dict[str, list[int]]:
    """The positions in each group, with the groups in their natural order."""
    counts = Counter(filter(None, values))
    # Values that differ only in case take the commonest spelling.
    spellings = {label_key(value): value for value, _ in reversed(counts.most_common())}
    names = {value: spellings[label_key(value)] for value in counts} | _months(counts)
    groups: dict[str, list[int]] = {}
    for position, value in enumerate(values):
        groups.setdefault(names.get(value, BLANK), []).append(position)
    if len(groups) > MOST_GROUPS:
        raise ZscError(
            f"The column given as --by makes {len(groups):,} groups, and the limit is {MOST_GROUPS}. "
            "Choose a column with fewer values, or one of dates such as 2025-03-31."
        )
    return {name: groups[name] for name in sorted(groups, key=_natural)}


def _months(values: Collection[str]) -> dict[str, str]:
    tried = list(values)[:_VALUES_TRIED]
    if 2 * sum(bool(_DATE.search(value) or _YEAR_LAST.match(value)) for value in tried) <= len(tried):
        return {}
    day_first, months = _is_day_first(values), {}
    for value in values:
        with suppress(ValueError, OverflowError):
            if _YEAR_LAST.match(value):
                months[value] = f"{parser.parse(value, dayfirst=day_first, ignoretz=True):%Y-%m}"
            elif _DATE.search(value):
                months[value] = f"{_year_first_or_named(value):%Y-%m}"
    return months


def _year_first_or_named(value: str) -> datetime:
    # The standard library is a hundred times as quick, which tells in a column of timestamps.
    with suppress(ValueError):
        return datetime.fromisoformat(value)
    return parser.parse(value, ignoretz=True)


def _is_day_first(values: Collection[str]) -> bool:
    dates = [found for value in values if (found := _YEAR_LAST.match(value)) and int(found[1]) != int(found[3])]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    if dates and day_first == any(int(date[3]) > 12 for date in dates):
        raise ZscError(
            f"zsc cannot tell whether the day or the month comes first in dates such as {dates[0][0]!r}. "
            "Write them with the year first, as in 2025-03-31."
        )
    return day_first


def _natural(name: str) -> tuple[bool, list[str]]:
    return name == BLANK, [piece.zfill(20) if piece.isdigit() else piece for piece in _NUMBER.split(name.casefold())]
