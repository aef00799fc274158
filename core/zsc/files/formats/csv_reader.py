"""Reading CSV and TSV: which separator, which header, then the rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import count_words, quoted
from zsc.files.formats.records import ONE_COLUMN, Record, declared_separator, records
from zsc.files.layout.first_row import has_header, titles_above
from zsc.files.layout.header import SAMPLE_ROWS, Header, extent, find_header, is_note, is_prose, numbered_names
from zsc.files.layout.header_checks import column
from zsc.files.layout.other_rows import is_total, reads_as_note
from zsc.files.source import Source
from zsc.files.table import Apart, Table

_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Layout:
    """One way to read a file's first records."""

    separator: str
    sample: list[list[str]]
    header: Header

    @cached_property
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
    def spaced(self) -> bool:
        """Whether a space follows each separator, and is no part of the cell."""
        return is_prose(self.names) and all(row[1].startswith(" ") for row in self.body if len(row) > 1)

    @property
    def merit(self) -> tuple[float, ...]:
        """Sorts the likelier layout last. Of equals, tabs are likelier, since no name holds one."""
        fit = self.header.named, self.splits, self.agreement, not is_prose(self.names)
        return *fit, -self.header.position, self.separator == "\t", len(self.names)

    def goes_on(self, row: list[str], before: list[str]) -> bool:
        """Whether the row seems to be the rest of a text that the line before it left unfinished."""
        width = len(self.names)
        is_cut, follows_cut = len(row) < width or is_prose(row), len(before) < width
        if not before or not (is_cut or follows_cut) or not count_words(row[0]) or is_total(row) or is_total(before):
            return False
        firsts, lasts = self._outer_columns
        if not firsts or not (follows_cut or median(map(count_words, lasts or [""])) > 1):
            return False
        if not median(map(count_words, firsts)):
            return is_cut
        # With no ids to go by, it must be the only row that begins in the middle of a sentence.
        return count_words(row[0]) > 2 and {cell for cell in (row[0], *firsts) if cell[0].islower()} == {row[0]}

    @cached_property
    def _outer_columns(self) -> tuple[list[str], list[str]]:
        whole = [row for row in self.body if len(row) >= len(self.names) and not is_prose(row)]
        return column(whole, 0), column(whole, len(self.names) - 1)


def find_layout(source: Source, expect: Sequence[str]) -> Layout | None:
    """The layout that fits best, or None if no record can be read."""
    declared = declared_separator(source)
    layouts = []
    for separator in declared or (ONE_COLUMN + ("\t" if source.options.format == "tsv" else _SEPARATORS)):
        sample: list[list[str]] = []
        # The wrong separator breaks quotes. Under the right one, reading the rows reports the fault.
        with suppress(ZscError):
            for line, cells, _, _ in islice(records(source, separator), SAMPLE_ROWS):
                sample.append([] if declared and line == 1 else cells)
        if header := find_header(sample, expect, source.options.header_rows):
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
    headed = has_header(source, source.name, layout.sample, layout.header)
    width = len(layout.names) if headed else max(map(len, [layout.names, *layout.body]))
    if width == 1 and (opening := re.search(f'[{_SEPARATORS}](?="[^"]*$)', layout.names[0])):
        # Not one column, but a header that an unclosed quote kept from being split.
        list(islice(records(source, opening[0]), layout.header.position + 1))
    row_names = headed and _has_row_names(source, layout)
    width += row_names
    separator = layout.separator if width > 1 else ONE_COLUMN

    def from_row(position: int) -> Iterator[Record]:
        return islice(records(source, separator, spaced=layout.spaced), position, None)

    # Excel does not split a .csv file at tabs, so they carry over only from a file that was named so.
    kept = separator != ONE_COLUMN and (separator != "\t" or source.suffix == ".csv")
    return Table(
        source.name,
        [""] * row_names + next(from_row(layout.header.position))[1] if headed else numbered_names(width),
        lambda: _rows(source, layout, width, from_row(layout.header.position + headed)),
        separator if kept else ",",
        titles_above(source, source.name, layout.sample, layout.header, width, expect),
        header_row=layout.header.position + headed,
        header_assumed=headed and not layout.header.named,
    )


def _rows(source: Source, layout: Layout, width: int, body: Iterator[Record]) -> Iterator[list[str]]:
    """Each row that is not blank, with a cell for each column."""
    # In one row alone, a surplus field that is blank still means that a separator in a text has shifted the cells.
    closing = bool(layout.body) and all(len(row) > width for row in layout.body)
    stray, blanks, remarked = None, 0, False
    before: list[str] = []
    second, is_calm = min(1, width - 1), False
    for line, cells, remark, joins_rows in body:
        # None of the checks below can object to a whole row that follows another.
        if is_calm and len(cells) == width and not remark and cells[second][:1] != " " and cells[0].strip():
            yield (before := cells)
            continue
        if joins_rows and source.options.format is None:
            raise ZscError(
                f"{remark}\nIf each is a row, remove that first quote.",
                Remedy("If they are one, add $format.", format="csv"),
            )
        if remark and not remarked:
            remarked = True
            source.remark(remark)
        # In a single column, a pair of quotes is how a row with no text is written.
        if not "".join(cells).strip() and (width > 1 or cells != [""]):
            blanks, is_calm = blanks + 1, False
            continue
        # Notes below the table look like the rest of a line too, but no record follows them.
        if not stray and layout.goes_on(cells, before):
            stray = ZscError(
                f"{source.name}, line {line}, is no whole row, and seems to go on from the line above: "
                f"{quoted(layout.separator.join(cells))}.\nPut a text that has line breaks in double quotes. "
                "If that line is a note, move it below the table, after an empty row."
            )
            if not (blanks or reads_as_note(cells)):
                raise stray
        elif stray and not (is_note(cells) or is_total(cells)):
            raise stray
        row = _fitted(source, layout, line, cells[:width] if closing and extent(cells) <= width else cells, width)
        yield Apart(row, blanks) if blanks else row
        before, blanks, is_calm = cells, 0, not stray and len(cells) >= width


def _fitted(source: Source, layout: Layout, line: int, cells: list[str], width: int) -> list[str]:
    if len(cells) > width:
        whole = layout.separator.join(cells)
        if not (is_prose(cells) and reads_as_note(cells)):
            raise ZscError(
                f"{source.name}, line {line}, has {len(cells)} fields where the header has {width}: {quoted(whole)}."
                f"\nPut a text that holds {layout.separator!r} in double quotes."
            )
        cells = [whole]
    return cells + [""] * (width - len(cells))


def _has_row_names(source: Source, layout: Layout) -> bool:
    """Whether each row begins with a number that the header has no cell for, as R's write.table writes it."""
    # Only quotes or tabs rule out that a separator in each text is what makes the rows longer.
    if not layout.splits or not (layout.separator == "\t" or next(source.lines(), "").startswith('"')):
        return False
    longer = all(len(row) == len(layout.names) + 1 and row[0].isdigit() for row in layout.body)
    distinct = len({row[0] for row in layout.body}) == len(layout.body) > 1
    return longer and distinct and any(row[-1] for row in layout.body) and not layout.header.position
