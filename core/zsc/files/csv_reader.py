"""Reading CSV and TSV: which separator, which header, then the rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from zsc.contract.errors import ZscError
from zsc.files.cells import quoted
from zsc.files.header import SAMPLE_ROWS, Header, extent, find_header, first_row, is_prose, numbered_names, report_title
from zsc.files.records import ONE_COLUMN, Record, declared_separator, records
from zsc.files.source import Source
from zsc.files.spool import without_gaps
from zsc.files.stray_rows import doubt_short_row, watched
from zsc.files.table import Table

_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Layout:
    """One way to read a file's first records."""

    separator: str
    sample: list[list[str]]
    header: Header

    @property
    def names(self) -> list[str]:
        return self.sample[self.header.position]

    @property
    def body(self) -> list[list[str]]:
        return [row for row in self.sample[self.header.position + 1 :] if extent(row)]

    @property
    def agreement(self) -> float:
        """The share of rows that are as wide as the header, give or take a closing separator."""
        fitting = [extent(row) <= len(self.names) and len(row) >= extent(self.names) for row in self.body]
        return sum(fitting) / len(fitting) if fitting else 0

    @property
    def splits(self) -> bool:
        """Whether the separator parts columns, and is not just a comma in the one column's name."""
        return len(self.names) > 1 and (self.header.named or self.agreement > 0.5 or not is_prose(self.names))

    @property
    def merit(self) -> tuple[float, ...]:
        """Sorts the likelier layout last. Of equals, tabs are likelier, since no name holds one."""
        fit = self.header.named, self.splits, self.agreement, not is_prose(self.names)
        return *fit, -self.header.position, self.separator == "\t", len(self.names)


def find_layout(source: Source, expect: Sequence[str]) -> Layout | None:
    """The layout that fits best, or None if no record can be read."""
    declared = declared_separator(source)
    layouts = []
    for separator in declared or (ONE_COLUMN + ("\t" if source.options.format == "tsv" else _SEPARATORS)):
        sample: list[list[str]] = []
        # The wrong separator breaks quotes. Under the right one, reading the rows reports the fault.
        with suppress(ZscError):
            for record in islice(records(source, separator), SAMPLE_ROWS):
                sample.append([] if declared and record.line == 1 else record.cells)
        if header := first_row(sample) if source.options.header_rows == 0 else find_header(sample, expect):
            layout = Layout(separator, sample, header)
            if layout.splits or separator in (declared, ONE_COLUMN):
                layouts.append(layout)

    return max(layouts, key=lambda layout: layout.merit, default=None)


def read_csv(source: Source, expect: Sequence[str]) -> Table:
    layout = find_layout(source, expect)
    if layout is None:
        # A broken quote in the header is the better message, if there is one.
        list(islice(records(source, ONE_COLUMN), SAMPLE_ROWS))
        if any(line.strip(f"{_SEPARATORS} \r\n") for line in islice(source.lines(), SAMPLE_ROWS, None)):
            raise ZscError(f"The first {SAMPLE_ROWS} rows of {source.name} are empty. Put the table at the top.")
        raise source.empty()
    has_header = source.options.header_rows != 0
    if has_header:
        report_title(source, source.name, layout.sample, layout.header)

    width = len(layout.names) if has_header else max(map(len, [layout.names, *layout.body]))
    if width == 1 and (opening := re.search(f'[{_SEPARATORS}](?="[^"]*$)', layout.names[0])):
        # Not one column, but a header that an unclosed quote kept from being split.
        list(islice(records(source, opening[0]), layout.header.position + 1))
    row_names = has_header and _has_row_names(source, layout)
    width += row_names
    separator = layout.separator if width > 1 else ONE_COLUMN
    spaced = is_prose(layout.names) and all(row[1].startswith(" ") for row in layout.body if len(row) > 1)
    # In one row alone, a surplus field that is blank still means that a separator in a text has shifted the cells.
    closing_separators = all(len(row) > width for row in layout.body)

    top = "header" if has_header else "first row"

    def from_header() -> Iterator[Record]:
        return islice(records(source, separator, spaced=spaced), layout.header.position, None)

    def rows() -> Iterator[list[str] | None]:
        doubted = False
        before: list[str] = []
        for line, cells, doubt in islice(from_header(), has_header, None):
            if doubt and not doubted:
                doubted = True
                source.remark(doubt, warning=True)
            # In a single column, a pair of quotes is how a row with no text is written.
            if not "".join(cells).strip() and (width > 1 or cells != [""]):
                before = []
                yield None
                continue
            if (extent(cells) if closing_separators else len(cells)) > width:
                raise ZscError(
                    f"{source.name}, line {line}, has {len(cells)} fields where the {top} has {width}: "
                    f"{quoted(separator.join(cells))}.\nPut a text that holds {separator!r} in double quotes."
                )
            if len(cells) < width and not doubted:
                doubted = doubt_short_row(source, line, cells, before)
            before = cells
            yield cells[:width] + [""] * (width - len(cells))

    # Excel does not split a .csv file at tabs, so they carry over only from a file that was named so.
    kept = separator != ONE_COLUMN and (separator != "\t" or source.suffix == ".csv")
    names = [""] * row_names + next(from_header()).cells if has_header else numbered_names(width)
    assumed = not layout.header.named
    filled = without_gaps(lambda: watched(source, rows()))
    return Table(source.name, names, filled, separator if kept else ",", header_assumed=assumed)


def _has_row_names(source: Source, layout: Layout) -> bool:
    """Whether each row begins with a number that the header has no cell for, as R's write.table writes it."""
    # Only quotes or tabs rule out that a separator in each text is what makes the rows longer.
    if not layout.splits or not (layout.separator == "\t" or next(source.lines(), "").startswith('"')):
        return False
    longer = all(len(row) == len(layout.names) + 1 and row[0].isdigit() for row in layout.body)
    distinct = len({row[0] for row in layout.body}) == len(layout.body) > 1
    return longer and distinct and any(row[-1] for row in layout.body) and not layout.header.position
