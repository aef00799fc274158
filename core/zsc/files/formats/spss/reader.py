"""Reading a .sav file. A cell is what SPSS shows with its value labels on."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from typing import Any

import pyreadstat

from zsc.contract.errors import ZscError
from zsc.files.cells import Coded
from zsc.files.source import Source
from zsc.files.spool import Spool
from zsc.files.table import Table

EPOCH = datetime(1582, 10, 14)
"""SPSS counts a date in seconds from here."""
_DATE, _MOMENT = re.compile(r"([AEJS]?DATE|MOYR|QYR|WKYR)\d*$"), re.compile(r"DATETIME|YMDHMS")
_DURATION = re.compile(r"[DM]?TIME")
_CELLS_AT_ONCE = 2_000_000


def read_sav(source: Source) -> Table:
    """The table's origin is the file's dictionary."""
    _, dictionary = _read(source, metadataonly=True)
    limit = _CELLS_AT_ONCE // max(len(dictionary.column_names), 1)

    def rows() -> Iterator[list[Any]]:
        readers: list[Callable[[Any], Any]] = []
        for offset in count(0, limit):
            columns, _ = _read(source, row_offset=offset, row_limit=limit)
            readers = readers or [_reader(dictionary, name, values) for name, values in columns.items()]
            yield from map(list, zip(*map(map, readers, columns.values()), strict=True))
            if len(next(iter(columns.values()), ())) < limit or offset + limit == dictionary.number_rows:
                return

    # A compressed file can be read only from its start, so it is read once.
    cases = Spool(rows()).filled()
    return Table(source.name, dictionary.column_names, cases.__iter__, only_records=True, origin=dictionary)


def _read(source: Source, **options: Any) -> tuple[Any, Any]:
    options |= {"user_missing": True, "disable_datetime_conversion": True, "encoding": source.options.encoding}
    try:
        with source.opened() as stream:
            return pyreadstat.read_sav(stream, output_format="dict", **options)  # type: ignore[call-overload, no-any-return]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            raise ZscError(
                f"The texts of {source.name} are not in the encoding that zsc was told.",
                source.encoding_remedy("Name the right one, as in $encoding.", "cp1252"),
            ) from error
        raise ZscError(
            f"{source.name} is damaged, has a password, or is not an SPSS data file. Save or copy it again."
        ) from error


def _reader(dictionary: Any, name: str, values: Sequence[Any]) -> Callable[[Any], Any]:
    """What makes a cell of each of the variable's values. A missing value is blank."""
    ranges = [(one["lo"], one["hi"]) for one in dictionary.missing_ranges.get(name, ())]
    shown_as = dictionary.original_variable_types.get(name) or ""

    def is_missing(value: Any) -> bool:
        return any(low <= value <= high for low, high in ranges)

    labels = dictionary.variable_value_labels.get(name, {})
    coded = {code: Coded(label, code) for code, label in labels.items() if label.strip() and not is_missing(code)}
    if coded and not isinstance(next(iter(coded)), str):
        # A rating with labels for only its ends stays a number.
        between = [one for one in set(values) - coded.keys() - {None} if min(coded) < one < max(coded)]
        coded = {} if len(between) > len(coded) else coded

    def cell(value: Any) -> Any:
        if value is None:
            return None
        if ranges and is_missing(value):
            return Coded("", value)
        return coded.get(value) or (value if isinstance(value, str) else _number(value, shown_as))

    return cell


def _number(value: float, shown_as: str) -> Any:
    if not shown_as.startswith("F"):
        with suppress(OverflowError, ValueError):
            if _DURATION.match(shown_as):
                return timedelta(seconds=value)
            if _MOMENT.match(shown_as) or _DATE.match(shown_as):
                moment = EPOCH + timedelta(seconds=value)
                return moment if value % 86_400 or _MOMENT.match(shown_as) else moment.date()
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
