"""The months of a column's values, if they are dates."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from dateutil import parser

from zsc.contract.errors import ZscError
from zsc.model.labels.checking import as_words
from zsc.runtime.console import notice

_VALUES_TRIED = 50
_FEW_VALUES = 12
_YEARS = range(1900, 2100)
_CLOCK = re.compile(r"T?(?<!\d)\d\d?:\d\d[\d:.]*")
_DIGITS = re.compile(r"\d+")
_PLAIN_NUMBER = re.compile(r"\d+([.,]\d+)?")
# A part that a value lacks comes from the default, so it differs between the two readings. Both months have 31 days.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)
_COUNTED_YEARS = range(2000, 2040)
_DATE_WORDS = {"date", "day", "month", "time", "timestamp", "created", "submitted", "datum", "fecha"}
_CODE_WORDS = {"id", "code", "no", "number", "phone", "zip", "postcode", "site", "store", "branch"}
_YEAR_FIRST = "Write them with the year first, as in 2025-03-31."


class _Date(NamedTuple):
    """The two readings of a date. `numbers` are those of one in figures whose year comes last, and otherwise empty."""

    numbers: list[int]
    month_first: datetime
    day_first: datetime


def months_of(values: Collection[str], heading: str) -> dict[str, str]:
    """Each of the distinct values that is a date, to its month. It is empty unless most of them are dates."""
    words = set(re.findall(r"[a-z]+", as_words(heading).lower()))
    if words & _CODE_WORDS and not words & _DATE_WORDS:
        values = [value for value in values if not _PLAIN_NUMBER.fullmatch(value)]
    serials = {value: day for value in values if (day := _from_number(value))}
    tried = list(islice(values, _VALUES_TRIED))
    written = sum(_date_in(value) is not None for value in tried)
    if 2 * (written + len(serials.keys() & tried)) <= len(tried):
        if 2 * len(alike := list(filter(_has_year_and_day, tried))) > len(tried):
            _mention_unread(alike[0])
        return {}
    if serials:
        number, day = next(iter(serials.items()))
        if written or words & _DATE_WORDS:
            notice(f"Numbers such as {number} are read as dates. That one is {day:%Y-%m-%d}.")
        elif len(serials) > _FEW_VALUES:
            raise ZscError(
                f"zsc cannot tell whether {number} and the like are codes or numbers for dates, here "
                f"{day:%Y-%m-%d}. Put the word 'date' or 'code' in the column's name, or write dates in that form."
            )
        else:
            _mention_unread(number)
            return {}
    return {value: f"{day:%Y-%m}" for value, day in (_days(values) | serials).items()}


def _days(values: Iterable[str]) -> dict[str, datetime]:
    # Many timestamps share a day, and the parser is slow.
    stems = {value: _without_time(value) for value in values}
    dates = {stem: date for stem in dict.fromkeys(stems.values()) if (date := _parsed(stem))}
    day_first = _is_day_first(dates)
    days = {stem: date.day_first if day_first else date.month_first for stem, date in dates.items()}
    return {value: days[stem] for value, stem in stems.items() if stem in days}


def _date_in(value: str) -> _Date | None:
    return _parsed(_without_time(value))


def _without_time(value: str) -> str:
    """What follows the time is its zone, in any words, unless the date is not yet whole, as in a tweet's."""
    before, *after = _CLOCK.split(value, maxsplit=1)
    if after and len(_DIGITS.findall(before)) < 2:
        return value
    return before.rstrip(" ,:")


def _parsed(text: str) -> _Date | None:
    digits = _DIGITS.findall(_CLOCK.sub("", text))
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(text, default=default, ignoretz=True) for default in _DEFAULTS)
        if (one.year, one.month) != (other.year, other.month) or one.year not in _YEARS:
            return None
        numbers = list(map(int, digits))
        if digits[0].startswith(str(one.year)):
            return None if "." in text and len(digits) < 3 else _Date([], one, one)
        # A short year is believed only in a whole date, and with dots only if that is padded: 1.2.10 is a version.
        is_version = "." in text and len(digits) == 3 and min(map(len, digits)) < 2
        if one.year in numbers or (one.day == other.day and f"{one:%y}" in digits and not is_version):
            swapped = parser.parse(text, default=_DEFAULTS[0], ignoretz=True, dayfirst=True)
            in_figures = one.day == other.day and sorted(numbers[:2]) == sorted([one.day, one.month])
            return _Date(numbers, one, swapped) if in_figures else _Date([], one, one)
    return None


def _is_day_first(dates: dict[str, _Date]) -> bool:
    in_figures = {text: date.numbers for text, date in dates.items() if len(set(date.numbers[:2])) == 2}
    if not in_figures:
        return False
    firsts, seconds, lasts = ({numbers[place] for numbers in in_figures.values()} for place in (0, 1, -1))
    example = next(iter(in_figures))
    day_first = max(firsts) > 12 or ("." in example and max(seconds) <= 12)
    if day_first == (max(seconds) > 12):
        raise ZscError(
            f"zsc cannot tell whether the day or the month comes first in dates such as {example!r}. {_YEAR_FIRST}"
        )
    # In 26/01/03, 26/01/07 and so on, it is the first number that keeps still as a year does.
    if max(lasts) <= 31 and len(lasts) > 2 * len(firsts) and max(seconds) <= 12:
        raise ZscError(f"zsc cannot tell which number is the year in dates such as {example!r}. {_YEAR_FIRST}")
    return day_first


def _from_number(value: str) -> datetime | None:
    """Excel counts days, and Unix seconds or milliseconds."""
    if not _PLAIN_NUMBER.fullmatch(value) or value.startswith("0"):
        return None
    number = int(_DIGITS.findall(value)[0][:20])
    counts = [(_EXCEL_EPOCH, number), (_UNIX_EPOCH, number / 86_400), (_UNIX_EPOCH, number / 86_400_000)]
    days = (epoch + timedelta(count) for epoch, count in counts if count < 100_000)
    return next((day for day in days if day.year in _COUNTED_YEARS), None)


def _has_year_and_day(value: str) -> bool:
    """True of 3 mars 2026 and of 2026年1月3日, which the parser cannot read."""
    numbers = [int(digits) for digits in _DIGITS.findall(value) if len(digits) <= 4]
    return any(number in _YEARS for number in numbers) and any(number <= 31 for number in numbers)


def _mention_unread(value: str) -> None:
    notice(f"Each value such as {value!r} is a group. If they are dates, write them as in 2025-03-31 to get months.")
