"""Telling a file's format: from what the user says, from its name, or from its content."""

import re
from collections.abc import Sequence
from itertools import islice

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import count_words, listed, quoted
from zsc.files.formats.csv_reader import Layout, find_layout
from zsc.files.layout.first_row import header_evidence
from zsc.files.layout.header import extent, is_prose, looks_like_names
from zsc.files.layout.names import names_a_text
from zsc.files.source import Source

FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "sav", "lines")
BY_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".sav": "sav",
    ".zsav": "sav",
}
AS_LINES = Remedy("If each line is a text, add $format.", format="lines")
_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet", b"$FL2@(#)": "sav", b"$FL3@(#)": "sav"}
_JSON_START = re.compile(
    r'\s*(\[\s*)?\{\s*"(\\.|[^"\\])*"\s*:|\s*\[\s*"(\\.|[^"\\])*"\s*(,\s*"|\]\s*$)|\s*\[\s*\[\s*("|\d+\s*,)'
)


def format_of(source: Source, expect: Sequence[str]) -> str:
    if (given := source.options.format) is not None:
        if given not in FORMATS:
            raise ZscError(f"There is no format named {given!r}. Give one of {listed(FORMATS)}.")
        return given
    for signature, kind in _SIGNATURES.items():
        # A workbook is still one when it has been renamed to .csv.
        if source.start.startswith(signature) and source.suffix in ("", ".txt", ".csv", ".tsv", ".xls"):
            return kind
    if source.suffix in BY_SUFFIX:
        return BY_SUFFIX[source.suffix]
    if source.suffix not in ("", ".txt"):
        raise ZscError(
            f"Cannot read {source.name}: {source.suffix} is not a known format. "
            "Save it as .csv, .tsv, .xlsx, .json, .jsonl, .parquet, .sav or .txt.",
            source.offering(Remedy("If it is in one of those formats already, name that with $format.", format=...)),
        )
    return _format_by_content(source, expect)


def _format_by_content(source: Source, expect: Sequence[str]) -> str:
    """For a pipe, and for .txt, which is also what Excel calls its tab-separated text."""
    if _JSON_START.match("".join(islice(source.pieces(2**14), 20))):
        return "json"
    layout = find_layout(source, expect)
    if layout is None:
        return "lines"
    if _is_plainly_a_table(layout, piped=not source.suffix) or source.options.header_rows:
        if not layout.header.named:
            source.remark(
                f"zsc reads {source.name} as a table with the columns {listed(layout.names)}.",
                source.offering(AS_LINES),
            )
        return "csv"
    if source.options.holds == "texts" and _may_be_a_table(layout):
        raise ZscError(
            f"{source.name} could be a table or have a text on each line, since it begins with "
            f"{quoted(layout.separator.join(layout.names))}.",
            Remedy("If it is a table, add $format.", format="csv"),
            AS_LINES,
        )
    return "lines"


def _is_plainly_a_table(layout: Layout, *, piped: bool) -> bool:
    """The file may as well be a text a line, whose first line must not be lost as a header."""
    names, header = layout.names, layout.header
    if header.named and (layout.splits or header.position == 0) and not is_prose(names):
        return True
    if not layout.splits:
        return header.position == 0 and count_words(names[0]) <= 1 and names_a_text(names[0]) and bool(layout.body)
    if layout.agreement < 1:
        return False
    short_names = looks_like_names(names) and (piped or layout.separator == "\t")
    return header.named or short_names or (not is_prose(names) and header_evidence(names, layout.body) > 0)


def _may_be_a_table(layout: Layout) -> bool:
    if not layout.splits or layout.agreement <= 0.5:
        return False
    split = [row for row in layout.body if extent(row) > 1 and not is_prose(row)]
    short = all(count_words(name) <= 2 for name in layout.names)
    spaced_header = short and layout.agreement == 1 and header_evidence(layout.names, layout.body) > 0
    return spaced_header or (not is_prose(layout.names) and len(split) * 2 > len(layout.body))
