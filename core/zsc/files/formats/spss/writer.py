"""Writing a .sav file. pyreadstat takes the whole table at once, so it is held in memory."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import pyreadstat

from zsc.contract.errors import ZscError
from zsc.contract.sentiment import TONES
from zsc.files.cells import Coded, are_codes, cell_text, is_blank, listed, quoted
from zsc.files.formats.spss.names import cut, variable_names
from zsc.files.formats.spss.reader import EPOCH
from zsc.files.table import Codes, Table
from zsc.model.labels.checking import SEPARATOR
from zsc.runtime.console import notice

_STRING_BYTES, _VARIABLE_LABEL_BYTES, _VALUE_LABEL_BYTES = 32_767, 255, 120
# As a number, it loses nothing: 007 and an id of 16 digits stay texts.
_NUMBER = re.compile(r"-?(?=[\d.]{1,15}$)(0|[1-9]\d*)(\.\d+)?", re.ASCII)
_TIME_FORMATS = {date: "SDATE10", datetime: "DATETIME20", time: "TIME8", timedelta: "TIME11"}


@dataclass
class _Variable:
    name: str
    values: list[Any]
    """Floats, or else strings."""
    format: str | None = None
    measure: str = "nominal"
    label: str | None = None
    value_labels: Mapping[Any, str] = field(default_factory=dict)
    missing: Sequence[Any] = ()
    width: int | None = None


def check_fits_sav(table: Table) -> None:
    for position, row in enumerate(table.rows()):
        for name, cell in zip(table.columns, row, strict=True):
            if isinstance(cell, str | bytes | list | dict) and (size := len(cell_text(cell).encode())) > _STRING_BYTES:
                raise ZscError(
                    f"{table.place(position)} has {size:,} bytes in {quoted(name)}, and a string in SPSS holds "
                    f"{_STRING_BYTES:,}. Write .csv, .jsonl or .parquet instead."
                )


def write_sav(
    path: Path, table: Table, added: Mapping[str, type], cells: Iterable[Sequence[Any]], codes: Mapping[str, Codes]
) -> None:
    """The variables of a .sav input keep their codes and their dictionary. A title or a note is no case."""
    import pandas as pd  # type: ignore[import-untyped]

    origin = table.origin if isinstance(table.origin, pyreadstat.metadata_container) else None
    rows = [[*row, *new] for row, new in zip(table.rows(), cells, strict=True)]
    own = [[row[at] for row in rows] for at in range(len(table.columns))]
    new = {name: [row[at] for row in rows] for at, name in enumerate(added, len(own))}
    variables = [
        _kept(name, own[at], origin, origin.column_names[at]) if origin else _plain(name, own[at], table, at)
        for at, name in enumerate(table.columns)
    ]
    variables += [_answer(name, new[name], kind, codes.get(name)) for name, kind in added.items()]
    variables += [one for name in codes for one in _dichotomies(name, new, codes[name])]
    named = dict(zip(variable_names([cell_text(one.name) for one in variables], len(own)), variables, strict=True))
    if renamed := {name: one for name, one in named.items() if name != one.name}:
        notice(f"SPSS does not allow some of the columns' names, so those variables are {listed(renamed)}.")
        for one in renamed.values():
            one.label = one.label or cell_text(one.name)
    if origin and origin.mr_sets:
        notice(f"zsc cannot write the multiple response sets of {table.name}, so define them again in SPSS.")
    if table.titles or table.footers:
        notice(f"A .sav file has only cases, so it lacks the title, totals or notes of {table.name}.")
    try:
        pyreadstat.write_sav(
            pd.DataFrame({name: one.values for name, one in named.items()}),
            path,
            row_compress=True,
            file_label=cut(origin.file_label or "", 64) if origin else "",
            note=[cut(line, 80) for line in origin.notes] if origin else None,
            column_labels=[cut(one.label, _VARIABLE_LABEL_BYTES) if one.label else None for one in variables],
            variable_value_labels={name: dict(one.value_labels) for name, one in named.items() if one.value_labels},
            missing_ranges={name: list(one.missing) for name, one in named.items() if one.missing},
            variable_format={name: one.format for name, one in named.items() if one.format},
            variable_measure={name: one.measure for name, one in named.items()},
            variable_display_width={name: one.width or 12 for name, one in named.items()},
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ZscError(f"Cannot write the rows of {table.name} for SPSS: {error}. Write another format.") from error


def _kept(name: str, cells: Sequence[Any], origin: Any, key: str) -> _Variable:
    values: list[Any] = [cell.code if isinstance(cell, Coded) else cell for cell in cells]
    shown_as = origin.original_variable_types[key]
    if origin.readstat_variable_types[key] == "string":
        values, width = list(map(cell_text, values)), int(re.sub(r"\D", "", shown_as or "") or 0)
        # pyreadstat goes by the longest value, and SPSS merges files only if their strings are equally wide.
        values[:1], shown_as = [value + " " * (width - len(value.encode())) for value in values[:1]], None
    else:
        values = list(map(_as_float, values))
    measure = origin.variable_measure[key].replace("undetermined", "unknown")
    labels = origin.column_names_to_labels[key], origin.variable_value_labels.get(key, {})
    return _Variable(
        name, values, shown_as, measure, *labels, origin.missing_ranges.get(key, ()), origin.variable_display_width[key]
    )


def _plain(name: str, cells: Sequence[Any], table: Table, at: int) -> _Variable:
    """A column of another format. A further row of its header has a survey's question."""
    filled = [cell for cell in cells if not is_blank(cell)]
    label, kinds = cell_text(table.subheaders[0][at]) if table.subheaders else None, set(map(type, filled))
    kinds -= {date} if datetime in kinds else set()
    if (
        len(kinds) == 1
        and (shown_as := _TIME_FORMATS.get(kinds.pop()))
        and not any(getattr(one, "tzinfo", None) for one in filled)
    ):
        return _Variable(name, list(map(_as_float, cells)), shown_as, "scale", label)
    are_numbers = filled and all(type(cell) is float or _NUMBER.fullmatch(cell_text(cell)) for cell in filled)
    if are_numbers and not are_codes(map(cell_text, filled)):
        digits = max(len(f"{float(cell):.0f}") for cell in filled)
        decimals = 0 if all(float(cell).is_integer() for cell in filled) else 4
        return _Variable(
            name, list(map(_as_float, cells)), f"F{min(max(digits + decimals + 1, 8), 40)}.{decimals}", "scale", label
        )
    return _Variable(name, list(map(cell_text, cells)), label=label)


def _answer(name: str, cells: Sequence[Any], kind: type, codes: Codes | None) -> _Variable:
    if kind is not str:
        return _Variable(name, list(map(_as_float, cells)), "F8.4" if kind is float else "F8.0", "scale")
    if not codes or codes.several or any(len(label.encode()) > _VALUE_LABEL_BYTES for label in codes.numbers):
        # A person may have to type a label there.
        return _Variable(name, list(map(cell_text, cells)) if any(cells) else [" " * 255] * len(cells), width=24)
    if unknown := {*filter(None, cells)} - codes.numbers.keys():
        raise ZscError(f"The predictions have the label {quoted(min(unknown))}, which the model lacks. Give their own.")
    values = [_as_float(codes.numbers.get(cell)) for cell in cells]
    return _Variable(
        name, values, "F8.0", value_labels={code: label for label, code in codes.numbers.items()}, width=24
    )


def _dichotomies(name: str, columns: Mapping[str, Sequence[Any]], codes: Codes) -> Iterator[_Variable]:
    """For several labels a row, each class has a variable of 0 and 1, and may have one of its tone."""
    if not codes.several:
        return
    given: list[list[str]] = [cell.split(SEPARATOR) if cell else [] for cell in columns[name]]
    answered = [cell is not None for cell in columns[codes.confidence]]
    for label, code in codes.numbers.items():
        values = [_as_float(label in own if answer else None) for own, answer in zip(given, answered, strict=True)]
        yield _Variable(f"{name}_c{code}", values, "F1.0", label=label, value_labels={0: "No", 1: "Yes"})
    for label, code in codes.numbers.items() if codes.tones else ():
        rows = zip(given, columns[codes.tones], strict=True)
        tones = (dict(zip(own, (cell or "").split(SEPARATOR), strict=False)).get(label) for own, cell in rows)
        values = [_as_float(TONES.index(tone) - 1 if tone else None) for tone in tones]
        yield _Variable(f"{codes.tones}_c{code}", values, "F2.0", "ordinal", label, dict(enumerate(TONES, -1)))


def _as_float(cell: Any) -> float:
    if isinstance(cell, time):
        cell = datetime.combine(EPOCH, cell)
    if isinstance(cell, date):
        cell = (cell if isinstance(cell, datetime) else datetime.combine(cell, time())) - EPOCH
    return cell.total_seconds() if isinstance(cell, timedelta) else float("nan" if is_blank(cell) else cell)
