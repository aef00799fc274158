"""Opening a table in whichever format it comes."""

import re
from collections.abc import Sequence
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.csv_reader import find_layout, read_csv
from zsc.files.jsonl import read_jsonl
from zsc.files.source import ReadOptions, Source
from zsc.files.table import Table

_FORMATS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
}
_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}
_DEFAULTS = ReadOptions()


def open_table(path: Path, options: ReadOptions = _DEFAULTS, expect: Sequence[str] = ()) -> Table:
    """The table in a file, or on standard input for `-`. `expect` holds column names that help to find the header."""
    return read_table(Source(path, options.encoding), options.sheet, expect)


def sheet_titles(path: Path) -> list[str]:
    """Empty for a file that is not named as a workbook."""
    if _FORMATS.get(path.suffix.lower()) != "xlsx":
        return []
    from zsc.files.xlsx_reader import read_titles

    return read_titles(Source(path))


def read_table(source: Source, sheet: str | None, expect: Sequence[str]) -> Table:
    if not source.start:
        raise source.empty()
    kind = _FORMATS.get(source.suffix) or _format_by_content(source, expect)
    if sheet is not None and kind != "xlsx":
        raise ZscError(f"{source.name} is not a workbook, so it has no sheet {sheet!r}. Leave out --sheet.")

    if kind == "xlsx":
        from zsc.files.xlsx_reader import read_xlsx

        table = read_xlsx(source, sheet, expect)
    elif kind == "parquet":
        from zsc.files.parquet import read_parquet

        table = read_parquet(source)
    elif kind == "jsonl":
        table = read_jsonl(source)
    elif kind == "csv":
        table = read_csv(source, expect)
    else:
        table = Table(source.name, ["text"], lambda: ([line.rstrip("\r\n")] for line in source.lines() if line.strip()))

    if len(table.columns) > limits.COLUMNS:
        raise ZscError(f"{table.name} has more than the limit of {limits.COLUMNS:,} columns. Leave some out.")
    if next(table.rows(), None) is None:
        if kind in ("jsonl", "lines"):
            raise source.empty()
        raise ZscError(f"{table.name} has a header and no rows. Give a file with a header row and rows below it.")
    return table


def _format_by_content(source: Source, expect: Sequence[str]) -> str:
    """For a pipe, and for .txt, which is also what Excel calls its tab-separated text."""
    if source.suffix not in ("", ".txt"):
        raise ZscError(
            f"Cannot read {source.name}: {source.suffix} is not a known format. "
            "Save it as .csv, .tsv, .xlsx, .jsonl, .parquet or .txt."
        )
    for signature, kind in _SIGNATURES.items():
        if source.start.startswith(signature):
            return kind
    first = next((line for line in source.lines() if line.strip()), "")
    if not source.suffix and re.match(r'\s*(\[\s*)?\{\s*"', first):
        return "jsonl"
    layout = find_layout(source, expect)
    if layout and layout.is_plainly_a_table and (layout.header.named or layout.separator == "\t" or not source.suffix):
        return "csv"
    return "lines"
