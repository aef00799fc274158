"""Splitting CSV and TSV text into records."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.source import Source

# The csv module needs some separator even for one column. This one is no character at all.
ONE_COLUMN = "\udfff"


class Record(NamedTuple):
    line: int
    cells: list[str]


def records(source: Source, separator: str, *, spaced: bool = False) -> Iterator[Record]:
    """Each record, with the line on which it starts. `spaced` drops the spaces after a separator."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    latest = ""

    def remembered_lines() -> Iterator[str]:
        nonlocal latest
        for line in source.lines():
            latest = line
            yield line

    reader = csv.reader(remembered_lines(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Lists and TSV files are often written with no quoting, so a text may just begin with a quotation.
            unquoted = separator in ("\t", ONE_COLUMN) and reader.line_num == line and "expected after" in str(error)
            if not unquoted:
                raise _broken_quote(source, line, error) from error
            cells = latest.rstrip("\r\n").split(separator)
        yield Record(line, cells)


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
