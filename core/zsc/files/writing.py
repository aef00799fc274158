"""Writing a table with added columns: checked first, then whole or not at all."""

import codecs
import errno
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files.cells import folded, listed
from zsc.files.csv_writer import write_csv
from zsc.files.jsonl import write_jsonl
from zsc.files.source import STANDARD_INPUT
from zsc.files.table import Table
from zsc.runtime.atomic import written_whole
from zsc.runtime.console import notice

_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")


def added_names(source: Table, names: Iterable[str]) -> list[str]:
    """The names, all with as many `zsc_` prefixes as it takes for the source to have none of them."""
    added = list(names)
    while any(source.matching(name) for name in added):
        added = [f"zsc_{name}" for name in added]
    return added


def check_output(path: Path, inputs: Iterable[Path], *, table: Table | None = None) -> None:
    """Refuse a path that cannot or must not be written, and a format that cannot hold the table."""
    try:
        _check_path(path, inputs)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        raise ZscError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
    if table is not None and _extension(path) == ".xlsx":
        from zsc.files.xlsx_writer import check_fits_xlsx

        check_fits_xlsx(table)


def write_table(
    path: Path | None,
    source: Table,
    added: Mapping[str, type],
    rows: Iterable[Sequence[Any]],
    *,
    verbatim: bool = False,
) -> int:
    """Write rows that hold the source's cells, then the added ones. Return how many cells were neutralised.

    The extension picks the format. Without a path, CSV goes to standard output.
    """
    names = [*source.columns, *added]
    if path is None:
        sys.stdout.flush()
        lines = chain([names], rows)
        return write_csv(sys.stdout.buffer, lines, separator=source.separator, line_end="\n", verbatim=verbatim)

    extension = _extension(path)
    with written_whole(path) as draft:
        if extension in (".csv", ".tsv"):
            separator = "\t" if extension == ".tsv" else source.separator
            with draft.open("wb") as stream:
                # Without the mark, Excel reads the file in the system's code page.
                stream.write(codecs.BOM_UTF8)
                return write_csv(stream, chain([names], rows), separator=separator, line_end="\r\n", verbatim=verbatim)
        if extension == ".xlsx":
            from zsc.files.xlsx_writer import write_xlsx

            write_xlsx(draft, names, source, rows)
        elif extension == ".parquet":
            from zsc.files.parquet import write_parquet

            write_parquet(draft, _distinct(names, path), source, added, rows)
        else:
            write_jsonl(draft, _distinct(names, path), rows)
    return 0


def _check_path(path: Path, inputs: Iterable[Path]) -> None:
    # A link is written through, so its target is what counts.
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise ZscError(f"Cannot write {path}: there is no folder {target.parent}. Create it, or choose another path.")
    try:
        status = target.stat()
    except FileNotFoundError:
        pass
    else:
        if not target.is_file():
            what = "a folder" if target.is_dir() else "not an ordinary file"
            raise ZscError(f"Cannot write {path}: it is {what}. Give the name of a file.")
        if any(_is_same_file(status, other) for other in inputs):
            raise ZscError(f"Cannot write {path}: it is also an input, which would be lost. Choose another name.")
        # Fails if the file is read-only or, on Windows, open in Excel.
        target.open("r+b").close()
    tempfile.TemporaryDirectory(dir=target.parent, prefix=".zsc-").cleanup()


def _is_same_file(status: os.stat_result, path: Path) -> bool:
    try:
        return os.path.samestat(status, os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat())
    except OSError:
        return False


def _extension(path: Path) -> str:
    if path.suffix.lower() not in _EXTENSIONS:
        raise ZscError(f"Cannot tell a format from the name {path}. End it in .csv, .tsv, .xlsx, .jsonl or .parquet.")
    return path.suffix.lower()


def _distinct(names: Sequence[str], path: Path) -> list[str]:
    """Number the repeats, for formats whose readers would keep only one column of a name."""
    original = {folded(name) for name in names}
    distinct: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}_{number}" for number in count(2))
        if name in distinct:
            name = next(other for other in numbered if other not in distinct and folded(other) not in original)
        distinct[name] = None
    if renamed := [name for name in distinct if folded(name) not in original]:
        notice(f"Column names cannot repeat in {path}, so the repeats are named {listed(renamed)}.")
    return list(distinct)
