"""Number formats, which alone say whether a number in a workbook is a date or a time."""

import re
from contextlib import suppress
from datetime import datetime, time
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from zsc.files.formats.xlsx.markup import child, children

# The built-in dates and times of Chinese, Japanese and Korean Excel, which openpyxl does not list.
_ASIAN_FORMATS = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd") | dict.fromkeys([32, 33], "h:mm:ss")
_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')


class NumberFormat(NamedTuple):
    """`spelling` is a number for a built-in format, since those follow the language of whoever opens the file."""

    spelling: int | str = 0
    shows_date: bool = False
    shows_time: bool = False
    is_duration: bool = False

    def value(self, text: str, counts_from_1904: bool) -> Any:
        number = int(text) if text.lstrip("-").isdecimal() else float(text)
        if not (self.shows_date or self.shows_time):
            return number
        # A number that no calendar holds stays a number.
        with suppress(OverflowError, ValueError):
            duration = self.is_duration or not (self.shows_date or 0 <= number < 1)
            moment = from_excel(number, MAC_EPOCH if counts_from_1904 else WINDOWS_EPOCH, timedelta=duration)
            is_day = isinstance(moment, datetime) and moment.time() == time() and not self.shows_time
            return moment.date() if is_day else moment
        return number


def number_formats(styles: Element) -> list[NumberFormat]:
    own = {
        int(item.attrib["numFmtId"]): item.get("formatCode", "")
        for item in children(child(styles, "numFmts"), "numFmt")
    }
    numbers = [int(style.get("numFmtId", 0)) for style in children(child(styles, "cellXfs"), "xf")]
    codes = _ASIAN_FORMATS | BUILTIN_FORMATS | own
    formats = {number: _format(own.get(number, number), codes.get(number, "")) for number in set(numbers)}
    return [formats[number] for number in numbers]


def _format(spelling: int | str, code: str) -> NumberFormat:
    if not is_date_format(code):
        return NumberFormat(spelling)
    letters, duration = set(_LITERALS.sub("", code).lower()), bool(is_timedelta_format(code))
    shows_time = duration or bool(letters & {"h", "s"})
    return NumberFormat(spelling, bool(letters & {"d", "y"}) or not shows_time, shows_time, duration)
