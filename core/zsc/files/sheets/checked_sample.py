"""Finding the rows of a checked sample in the file that they were drawn from."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import count_words, folded, label_text, listed, quoted
from zsc.files.formats.reading import open_table
from zsc.files.layout.names import answer_columns
from zsc.files.layout.other_rows import repeats_header, set_aside
from zsc.files.sheets.examples import reviewer_column
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.model.labels.spellings import spelling_key
from zsc.runtime.console import warn

ROW_COLUMN = "zsc_row"
_ROWS_COMPARED = 200


def checked_labels(labelled: Table, files: Sequence[Path], encoding: str | None) -> list[str | None]:
    labels: list[str | None] = [None] * sum(1 for _ in labelled.rows())
    options = ReadOptions(encoding, holds="checked")
    for file in files:
        sample, _ = set_aside(open_table(file, options, [ROW_COLUMN, "label"]))
        for position, label in _located(labelled, sample, _label_column(sample)):
            if spelling_key(labels[position] or label) != spelling_key(label):
                raise ZscError(
                    f"Row {position + 1:,} of {labelled.name} is checked twice, as {quoted(labels[position])} and as "
                    f"{quoted(label)}. Keep one of the two."
                )
            labels[position] = label
    return labels


def _label_column(sample: Table) -> int:
    draw = Remedy("Draw a sample for the audit with $draw, and fill in its column 'label'.", draw=150)
    runners_up = any(sample.matching(f"{sample.columns[at]}_2") for at in answer_columns(sample.columns))
    if runners_up and reviewer_column(sample) is not None and not sample.matching(ROW_COLUMN):
        raise ZscError(
            f"{sample.name} holds rows that zsc chose for review. They are not a random sample, so they would give "
            "wrong figures.",
            draw,
        )
    if not sample.matching("label"):
        raise ZscError(f"{sample.name} has no column 'label'; its columns are {listed(sample.columns)}.", draw)
    if not sample.matching(ROW_COLUMN):
        warn(f"{sample.name} was not drawn by zsc. The figures hold only if its rows were drawn at random.")
    return sample.column("label")


def _located(labelled: Table, sample: Table, label_column: int) -> Iterator[tuple[int, str]]:
    """A row is known by its text, since either file may have been sorted. Its other cells and then its number tell
    equal texts apart."""
    own, theirs = zip(*_shared_columns(labelled, sample), strict=True)
    numbers = sample.matching(ROW_COLUMN)
    rows = [
        (_keys(row, theirs), _position(row[numbers[-1]]) if numbers else None, label_text(row[label_column]))
        for row in sample.rows()
        if not repeats_header(sample, row)
    ]
    if not (filled := [row for row in rows if row[2]]):
        raise ZscError(f"No row of {sample.name} is checked yet. Type each row's true label in its column 'label'.")
    if numbers and len(filled) < len(rows):
        warn(
            f"{len(rows) - len(filled):,} of the {len(rows):,} rows in {sample.name} have no label, and are left out. "
            "The figures hold unless rows were skipped for a reason, such as being hard or sorted last."
        )
    by_text: dict[str, dict[int, tuple[str, ...]]] = {cells[0]: {} for cells, _, _ in rows}
    count = 0
    for count, row in enumerate(labelled.rows(), 1):
        if (text := _keys(row, own[:1])[0]) in by_text:
            by_text[text][count - 1] = _keys(row, own)
    places = {cells: _most_alike(cells, by_text[cells[0]]) for cells, _, _ in rows}
    # A spreadsheet rewrites a few texts, such as those that look like dates. Their numbers hold if the others' do.
    found = [position in places[cells] for cells, position, _ in rows if places[cells]]
    numbers_hold = all(found) and 2 * len(found) > len(rows)
    taken = {position for cells, position, _ in filled if position in places[cells]}
    for cells, position, label in filled:
        if position is not None and (position in places[cells] or (numbers_hold and position < count)):
            yield position, label
        elif places[cells]:
            taken.add(free := next((place for place in places[cells] if place not in taken), places[cells][0]))
            yield free, label
        else:
            raise ZscError(
                f"{sample.name} has a text that {labelled.name} lacks: {quoted(cells[0])}. "
                "Give the file that the sample was drawn from."
            )


def _most_alike(cells: tuple[str, ...], rows: Mapping[int, tuple[str, ...]]) -> list[int]:
    """Not all cells need be equal, since a spreadsheet may have rewritten the dates."""
    equal = {position: sum(map(str.__eq__, cells, own)) for position, own in rows.items()}
    most = max(equal.values(), default=0)
    return [position for position, count in equal.items() if count == most]


def _shared_columns(labelled: Table, sample: Table) -> list[tuple[int, int]]:
    """The columns that both tables have. The one with the most words comes first."""
    rows = list(islice(sample.rows(), _ROWS_COMPARED))
    shared = [(own[0], at) for at, name in enumerate(sample.columns) if (own := labelled.matching(name))]
    if not shared:
        raise ZscError(
            f"{sample.name} has none of the columns of {labelled.name}, so its rows cannot be found there. "
            "Give the file that the sample was drawn from, and leave the sample's headings as they are."
        )
    return sorted(shared, key=lambda pair: -sum(map(count_words, {label_text(row[pair[1]]) for row in rows})))


def _keys(row: Sequence[object], columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(folded(label_text(row[column])) for column in columns)


def _position(cell: object) -> int | None:
    number = label_text(cell).removesuffix(".0")
    return int(number) - 1 if number.isdecimal() and int(number) else None
