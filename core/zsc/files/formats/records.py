"""Splitting CSV and TSV text into records, and quoting a cell."""

import csv
import re
from collections.abc import Iterator
from typing import TypeAlias

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.layout.header import has_numbers
from zsc.files.source import Source

# The csv module needs some separator even for one column. This one is no character at all.
ONE_COLUMN = "\udfff"
_INCHES = re.compile(r'\d"')


Record: TypeAlias = tuple[int, list[str], str, bool]
"""Its first line, its cells, a remark on quotes that could be read in another way, and whether they join rows."""


def records(source: Source, separator: str, *, spaced: bool = False) -> Iterator[Record]:
    """`spaced` drops the spaces after a separator."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    lines: list[str] = []

    def remembered_lines() -> Iterator[str]:
        for line in source.lines():
            lines.append(line)
            yield line

    reader = csv.reader(remembered_lines(), delimiter=separator, skipinitialspace=spaced, strict=True)
    width = 1
    while True:
        error = None
        try:
            for cells in reader:
                if len(lines) > 1:
                    break
                if len(cells) > width:
                    width = len(cells)
                lines.clear()
                yield reader.line_num, cells, "", False
            else:
                return
        except csv.Error as broken:
            cells, error = [], broken
        yield from _settled(source, separator, width, lines, reader.line_num + 1 - len(lines), cells, error)
        lines.clear()


def _settled(
    source: Source, separator: str, width: int, lines: list[str], first: int, own: list[str], error: csv.Error | None
) -> list[Record]:
    """The records in lines whose quotes are broken or span several of them.

    Lists and TSV files are often written with no quoting, so a quote there may be just a part of the text.
    """
    plain = [line.rstrip("\r\n").split(separator) for line in lines]
    if len(lines) == 1 and separator in ("\t", ONE_COLUMN) and "expected after" in str(error):
        return [(first, plain[0], "", False)]
    place = f"Lines {first} to {first + len(lines) - 1} of {source.name}"
    if separator == "\t" and len(plain[0]) == len(plain[-1]) == width > 1:
        remark = f"{place} are each a whole row, so the quotes in them are read as part of the texts."
        return [(first + at, cells, remark * (len(lines) > 1), False) for at, cells in enumerate(plain)]
    if error:
        raise _broken_quote(source, first, error) from error

    whole = bool(_INCHES.search(lines[-1])) and all(len(cells) == width for cells in plain)
    remark = f"{place} are read as one row, because a quote opens on the first and closes on the last."
    unusual = separator == "\t" and any("\t" in cell for cell in own)
    joins_rows = whole and width > 1 and all(has_numbers(cells[:1]) for cells in plain)
    return [(first, own, remark * (whole or unusual), joins_rows)]


def csv_field(text: str, separator: str) -> str:
    """As the csv module quotes it, which takes several times as long over a text."""
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return f'"{text}"' if separator in text or "\n" in text or "\r" in text else text


def declared_separator(source: Source) -> str | None:
    """The separator given by a first line such as `sep=;`, which exports add for Excel."""
    declared = re.fullmatch(r'"?sep=([^\w"\r\n])"?[,;\t]*\s*', next(source.lines(), ""), re.IGNORECASE)
    return declared[1] if declared else None


def _broken_quote(source: Source, line: int, error: csv.Error) -> ZscError:
    if "field limit" in str(error):
        return ZscError(
            f"{source.name}, line {line}, has a quote that is not closed within the limit of "
            f"{limits.CELL_CHARACTERS:,} characters a cell. Close the quote, or shorten the text."
        )
    return ZscError(
        f"{source.name}, line {line}, has a quote that is not closed at the end of its field.\n"
        'Put the whole field in quotes and double those inside it, as in "a ""quoted"" word".'
    )
