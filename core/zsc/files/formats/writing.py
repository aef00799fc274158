"""Writing a table with added columns, whole or not at all."""

import codecs
import json
import math
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from zsc.contract.errors import ZscError
from zsc.files.cells import cell_text, folded, listed, with_apostrophe
from zsc.files.formats.records import csv_field
from zsc.files.table import Choices, Codes, Table
from zsc.runtime.console import notice, printable
from zsc.runtime.user_files import replacing

_WORKBOOKS = (".xlsx", ".xlsm")
_EXTENSIONS = (".csv", ".tsv", *_WORKBOOKS, ".json", ".jsonl", ".ndjson", ".parquet", ".sav")
_ENCODER, _FOR_A_TERMINAL = (
    json.JSONEncoder(ensure_ascii=escapes, check_circular=False, allow_nan=False, default=cell_text)
    for escapes in (False, True)
)


def check_format(path: Path, table: Table, added: int, *, some_rows: bool = False) -> None:
    """Refuse a format that cannot hold the table. `some_rows` says that only a choice of its rows will be written."""
    if _extension(path) == ".parquet":
        # An export goes without this library.
        import_module("pyarrow")
    if _extension(path) == ".sav":
        from zsc.files.formats.spss.writer import check_fits_sav

        check_fits_sav(table)
    if _extension(path) not in _WORKBOOKS:
        return
    from zsc.files.formats.xlsx import new_book, own_book

    if not some_rows and (sheet := own_book.whole_sheet(table)):
        own_book.check_room(sheet, added)
    elif _extension(path) == ".xlsm":
        raise ZscError(f"Cannot write {path}, because only a copy of a whole workbook can be .xlsm. End it in .xlsx.")
    else:
        new_book.check_fits_xlsx(table)


def is_written_by_line(path: Path) -> bool:
    return path.suffix.lower() not in (*_WORKBOOKS, ".parquet", ".sav")


def write_table(
    path: Path | None,
    table: Table,
    added: Mapping[str, type],
    cells: Iterable[Sequence[Any]],
    *,
    verbatim: bool = False,
    choices: Choices | None = None,
    codes: Mapping[str, Codes] | None = None,
    overwrite: bool = False,
    draft: Path | None = None,
    as_json: bool = False,
) -> int:
    """Write the table with the `added` columns, for which `cells` has a list for each row.

    The extension picks the format, and without a path CSV, or JSON Lines `as_json`, goes to standard output. A caller
    that puts the file in place itself gives its `draft`. Return how many cells were kept from being run as formulas.
    """
    names = [*table.columns, *added]
    if path is None and as_json:
        body = islice(table.below_header().laid_out(list(added), cells), 1, None)
        print_json(dict(zip(names, row, strict=True)) for row in body)
        return 0
    if path is None:
        return print_csv(table.laid_out(list(added), cells), table.separator, verbatim)

    extension = _extension(path)
    if extension not in (".csv", ".tsv", ".sav", *_WORKBOOKS):
        table = table.below_header()
    rows = table.laid_out(list(added), cells)
    with nullcontext(draft) if draft else replacing(path, overwrite=overwrite) as draft:
        if extension in (".csv", ".tsv"):
            separator = "\t" if extension == ".tsv" else table.separator
            with draft.open("wb") as stream:
                # Without the mark, Excel reads the file in the system's code page.
                stream.write(codecs.BOM_UTF8)
                return _write_csv(stream, rows, separator=separator, line_end="\r\n", verbatim=verbatim)
        if extension in _WORKBOOKS:
            from zsc.files.formats.xlsx import new_book, own_book

            if sheet := own_book.whole_sheet(table):
                blank = [None] * len(added)
                cells = chain([blank] * len(table.subheaders), cells, [blank] * len(table.footers))
                own_book.write_own_book(draft, sheet, list(added), cells, keep_macros=extension == ".xlsm")
            else:
                new_book.write_new_book(draft, names, table, rows, choices)
        elif extension == ".sav":
            from zsc.files.formats.spss.writer import write_sav

            write_sav(draft, table, added, cells, codes or {})
        elif extension == ".parquet":
            from zsc.files.formats.parquet import write_parquet

            write_parquet(draft, _distinct(names, path), table, list(added.values()), islice(rows, 1, None))
        else:
            _write_json(draft, _distinct(names, path), islice(rows, 1, None), as_array=extension == ".json")
    return 0


def print_csv(rows: Iterable[Sequence[Any]], separator: str, verbatim: bool) -> int:
    if sys.stdout.isatty():
        rows = ([printable(cell_text(cell).replace("\r\n", "\n")) for cell in row] for row in rows)
    sys.stdout.flush()
    return _write_csv(sys.stdout.buffer, rows, separator=separator, line_end="\n", verbatim=verbatim)


def print_json(records: Iterable[Mapping[str, Any] | None]) -> None:
    """None is a blank line."""
    encoder = _FOR_A_TERMINAL if sys.stdout.isatty() else _ENCODER
    sys.stdout.flush()
    lines = ("" if record is None else _json_line(record, encoder) for record in records)
    sys.stdout.buffer.writelines(f"{line}\n".encode(errors="backslashreplace") for line in lines)
    sys.stdout.buffer.flush()


def _extension(path: Path) -> str:
    if path.suffix.lower() not in _EXTENSIONS:
        raise ZscError(
            f"Cannot tell a format from the name {path}. End it in .csv, .tsv, .xlsx, .json, .jsonl, .parquet or .sav."
        )
    return path.suffix.lower()


def _distinct(names: Sequence[str], path: Path) -> list[str]:
    """Number the repeats, for formats whose readers would keep only one column of a name."""
    taken = set(map(folded, names))
    last_number: Counter[str] = Counter()
    distinct, renamed = [], []
    for name in names:
        last_number[name] += 1
        if last_number[name] == 1:
            distinct.append(name)
            continue
        while folded(numbered := f"{name}_{last_number[name]}") in taken:
            last_number[name] += 1
        taken.add(folded(numbered))
        distinct.append(numbered)
        renamed.append(numbered)
    if renamed:
        notice(f"Column names cannot repeat in {path}, so the repeats are named {listed(renamed)}.")
    return distinct


def _write_csv(
    stream: BinaryIO, rows: Iterable[Sequence[Any]], *, separator: str, line_end: str, verbatim: bool
) -> int:
    """Write the rows as UTF-8 that a spreadsheet opens as text, and return how many cells gained an apostrophe."""
    guarded = 0

    def field(cell: Any) -> str:
        nonlocal guarded
        text = cell if type(cell) is str and cell.isascii() else cell_text(cell)
        if not (verbatim or text[:1].isalnum()) and (safe := with_apostrophe(text)) != text:
            guarded, text = guarded + 1, safe
        return csv_field(text, separator)

    # A lone cell that is empty would else be a blank line.
    stream.writelines(((separator.join(map(field, row)) or '""') + line_end).encode() for row in rows)
    stream.flush()
    return guarded


def _write_json(path: Path, names: Sequence[str], rows: Iterable[Sequence[Any]], *, as_array: bool) -> None:
    """Either way, each record has a line to itself."""
    opening, between, closing = ("[\n", ",\n", "\n]\n") if as_array else ("", "\n", "\n")
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
        stream.write(opening)
        for position, row in enumerate(rows):
            stream.write(between * bool(position) + _json_line(dict(zip(names, row, strict=True)), _ENCODER))
        stream.write(closing)


def _json_line(record: Mapping[str, Any], encoder: json.JSONEncoder) -> str:
    try:
        return encoder.encode(record)
    except ValueError:
        return encoder.encode(_json_value(record))


def _json_value(cell: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(cell, float) and not math.isfinite(cell):
        return cell_text(cell) or None
    if isinstance(cell, list | tuple):
        return [_json_value(item) for item in cell]
    if isinstance(cell, dict):
        return {key: _json_value(item) for key, item in cell.items()}
    return cell
