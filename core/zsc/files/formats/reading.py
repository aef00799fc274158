"""Opening a table in whichever format it comes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from zsc.contract.errors import Remedy, ZscError
from zsc.files import limits
from zsc.files.cells import literal_cells
from zsc.files.formats.csv_reader import read_csv
from zsc.files.formats.detection import BY_SUFFIX, format_of
from zsc.files.formats.folder import mail_in, read_files, read_folder
from zsc.files.formats.json_reader import read_json
from zsc.files.layout.other_rows import with_subheaders
from zsc.files.source import NoRowsError, ReadOptions, Source
from zsc.files.steady import STANDARD_INPUT
from zsc.files.table import Table
from zsc.runtime.console import notice

_DEFAULTS = ReadOptions()
_WITH_HEADER_ROWS = ("csv", "tsv", "xlsx")


def open_table(path: Path, options: ReadOptions = _DEFAULTS, expect: Sequence[str] = ()) -> Table:
    """The table in a file or a folder, or on standard input for `-`. The names in `expect` help to find the header."""
    table = _opened(path, options, expect)
    # Only in CSV and TSV does an apostrophe guard a formula. In any other format it is part of the text.
    is_csv = table.is_sheet and table.origin is None
    return table if is_csv else replace(table, rows=lambda: map(literal_cells, table.rows()))


def _opened(path: Path, options: ReadOptions, expect: Sequence[str]) -> Table:
    if path != STANDARD_INPUT and path.is_dir():
        if options.format or options.sheet or options.header_rows:
            raise ZscError(
                f"{path} is a folder, in which each file is one text.",
                Remedy("Leave out $format, $sheet and $header_rows.", format=..., sheet=..., header_rows=...),
            )
        return read_folder(path, options)
    if path.suffix.lower() == ".eml" and not options.format:
        return read_files(path, {path.name: path}, options)
    source = Source(path, options)
    if mail := as_mail(source):
        notice(f"zsc reads {source.name} as one e-mail: its subject and its body, and no attached files.")
        return Table(source.name, ["text"], lambda: iter([[mail]]), path=path)
    table = read_table(source, expect)
    source.speak()
    return table


def as_mail(source: Source) -> str | None:
    """A mailbox begins with "From ", and a list of subjects has no body. Neither is one e-mail."""
    may_be_mail = source.suffix in ("", ".txt") and not source.options.format and not source.start.startswith(b"From ")
    return mail if may_be_mail and (mail := mail_in(source)) and "\n" in mail else None


def sheet_titles(path: Path) -> list[str]:
    """The titles of a workbook's sheets. A file that is not named as a workbook has none."""
    if BY_SUFFIX.get(path.suffix.lower()) != "xlsx":
        return []
    from zsc.files.formats.xlsx.book import Book

    return [sheet.title for sheet in Book(Source(path, _DEFAULTS)).sheets]


def read_table(source: Source, expect: Sequence[str], *, may_be_empty: bool = False) -> Table:
    """Like `open_table`, but the source keeps its remarks until it is told to speak."""
    if not source.start:
        raise source.empty()
    options, kind = source.options, format_of(source, expect)
    if options.sheet is not None and kind != "xlsx":
        raise ZscError(
            f"{source.name} is not a workbook, so it has no sheet {options.sheet!r}.",
            Remedy("Leave out $sheet.", sheet=...),
        )

    table = finished(source, kind, _read(source, kind, expect))
    if not may_be_empty and next(table.rows(), None) is None:
        if kind not in (*_WITH_HEADER_ROWS, "parquet", "sav"):
            raise source.empty()
        raise NoRowsError(
            f"{table.name} has a header and no rows. Give a file with a header row and rows below it.",
            Remedy("If that row is a text, add $header_rows.", header_rows=0) if table.header_assumed else "",
        )
    return table


def finished(source: Source, kind: str, table: Table) -> Table:
    """What a format's reader gave, checked, and with the further rows of its header set apart."""
    options = source.options
    if len(table.columns) > limits.COLUMNS:
        raise ZscError(f"{table.name} has more than the limit of {limits.COLUMNS:,} columns. Leave some out.")
    assumed = table.header_assumed and options.header_rows is None and options.holds == "texts"
    table = replace(table, path=source.path, header_assumed=assumed, is_sheet=kind in _WITH_HEADER_ROWS)
    return with_subheaders(source, table)


def _read(source: Source, kind: str, expect: Sequence[str]) -> Table:
    if kind == "xlsx":
        from zsc.files.formats.xlsx.reader import read_xlsx

        return read_xlsx(source, expect)
    if kind == "parquet":
        from zsc.files.formats.parquet import read_parquet

        return read_parquet(source)
    if kind == "sav":
        from zsc.files.formats.spss.reader import read_sav

        return read_sav(source)
    if kind in ("json", "jsonl"):
        return read_json(source, expect)
    if kind in ("csv", "tsv"):
        return read_csv(source, expect)

    def lines() -> Iterator[list[str]]:
        return ([line.rstrip("\r\n")] for line in source.lines() if line.strip())

    return Table(source.name, ["text"], lambda: islice(lines(), source.options.header_rows, None))
