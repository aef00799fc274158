"""A user's table, whatever its format."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

from zsc.contract.errors import Remedy, ZscError, did_you_mean
from zsc.files.cells import folded, is_blank, listed, quoted

CHOICES_SHEET = "Classes"


class Choices(NamedTuple):
    """A drop-down list for the last column. Unless it is `strict`, something else can be typed there too."""

    options: Sequence[str]
    strict: bool


class Codes(NamedTuple):
    """How a statistics program holds a column of labels. With `several` a row, it needs two more of zsc's columns."""

    numbers: Mapping[str, int]
    several: bool = False
    confidence: str = ""
    tones: str = ""


class Apart(list[Any]):
    """A row that has so many `blanks`, or blank rows, above it in the file."""

    def __init__(self, cells: Iterable[Any], blanks: int) -> None:
        super().__init__(cells)
        self.blanks = blanks


@dataclass(frozen=True)
class Table:
    """Named columns, and `rows()`, which reads the rows afresh at each call and gives one cell for each column."""

    name: str
    columns: list[str]
    rows: Callable[[], Iterator[list[Any]]]
    separator: str = ","
    # What stands above the header, blank rows included. It is written back, but gets no label.
    titles: Sequence[list[Any]] = ()
    # The same goes for the further rows of a header.
    subheaders: Sequence[list[Any]] = ()
    # And for totals and notes below the last record.
    footers: Sequence[list[Any]] = ()
    # True of CSV, TSV and xlsx, where the header is a row like any other.
    is_sheet: bool = False
    # The number that a spreadsheet shows beside the header, or beside the row above a table that has none.
    header_row: int = 0
    is_json_lines: bool = False
    # How many rows the file has, if its reader has counted them.
    length: int | None = None
    # True of SPSS, where no row is a title, a total or a note.
    only_records: bool = False
    # True if zsc took a row to be the header without being told, and it holds no name that zsc knows.
    header_assumed: bool = False
    path: Path | None = None
    # The worksheet, Parquet file or SPSS dictionary, from which a writer of that format copies what cells lack.
    origin: object = None
    # Which rows of the origin these are, unless they are all of them.
    positions: Sequence[int] | None = None

    def matching(self, name: str) -> list[int]:
        """The columns of this name, regardless of case and padding."""
        wanted = folded(name)
        return [index for index, column in enumerate(self.columns) if folded(column) == wanted]

    def column(self, name: str, option: str = "text_columns") -> int:
        """The one column of this name, which the user gave to `option`."""
        found = self.matching(name)
        if not found:
            raise self.no_column(name, option, self.columns)
        found = [index for index in found if self.columns[index] == name] or found
        if len(found) > 1:
            raise ZscError(f"{self.name} has {len(found)} columns named {quoted(name)}. Rename all but one of them.")
        return found[0]

    def no_column(self, name: str, option: str, choices: Sequence[str]) -> ZscError:
        return ZscError(
            f"{self.name} has no column {quoted(name)}.{did_you_mean(name, choices)}",
            Remedy(f"Give ${option} one of its columns: {listed(choices)}.", **{option: ...}),
        )

    def place(self, position: int) -> str:
        """Where a person finds one of the `rows`. In a sheet, titles, the header and blank rows count too."""
        return f"Row {self._numbers[len(self.subheaders) + position + 1]:,} of {self.name}"

    @cached_property
    def _numbers(self) -> Sequence[int]:
        steps = (1 + row.blanks if isinstance(row, Apart) else 1 for row in self.all_rows())
        return array("q", accumulate(steps, initial=self.header_row))

    def all_rows(self) -> Iterator[list[Any]]:
        """Every row below the header that is written back, whether or not it gets a label."""
        return chain(self.subheaders, self.rows(), self.footers)

    def laid_out(self, added: Sequence[str], cells: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
        """Every row of the output, with the `added` columns, for which `cells` has a list for each record."""
        blank = [None] * len(added)
        yield from ([*row, *blank] for row in self.titles)
        yield [*self.columns, *added]
        yield from ([*row, *blank] for row in self.subheaders)
        yield from ([*row, *new] for row, new in zip(self.rows(), cells, strict=True))
        for row in self.footers:
            # The blank row is how notes are known when the output is read.
            if isinstance(row, Apart):
                yield [None] * (len(row) + len(added))
            yield [*row, *blank]

    def below_header(self) -> "Table":
        """The table for a format that has neither blank rows nor a place above the header."""
        titles = [row for row in self.titles if not all(map(is_blank, row))]
        return replace(self, titles=(), subheaders=[*titles, *self.subheaders], footers=list(map(list, self.footers)))

    def only(self, positions: Sequence[int]) -> "Table":
        """The rows at these positions, in this order. They are held in memory."""
        wanted = set(positions)
        found = {position: row for position, row in enumerate(self.rows()) if position in wanted}
        rows = [found[position] for position in positions]
        original = [self.positions[at] if self.positions else at + len(self.subheaders) for at in positions]
        return replace(self, rows=lambda: iter(rows), titles=(), subheaders=(), footers=(), positions=original)
