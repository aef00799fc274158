"""Finding the rows of a checked sample in the file that they were drawn from."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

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


class _Row(NamedTuple):
    """A row of a sample. Its `cells` are those that the labelled file has too, and the text comes first."""

    number: int
    cells: tuple[str, ...]
    position: int | None
    label: str


class _Match(NamedTuple):
    """A sample's rows, and for each of them the `places` in one labelled file that are most like it."""

    rows: list[_Row]
    places: dict[tuple[str, ...], list[int]]
    length: int
    merit: tuple[int, int, int]


def checked_labels(
    waves: Sequence[Table], files: Sequence[Path], encoding: str | None, question: str, other_questions: Sequence[str]
) -> list[dict[int, str]]:
    """For each labelled file, the labels of its checked rows. A sample belongs to the file that it is most like."""
    options = ReadOptions(encoding, holds="checked")
    samples = [set_aside(open_table(file, options, [ROW_COLUMN, "label"]))[0] for file in files]
    for sample in samples:
        if (other := next(filter(sample.matching, other_questions), None)) and not sample.matching(question):
            raise ZscError(
                f"{sample.name} is a sample of the question {quoted(other)}, and these labels are for "
                f"{quoted(question)}. Check a sample of each question."
            )
    columns = list(map(_label_column, samples))
    found: list[dict[int, str]] = [{} for _ in waves]
    for turn, matches in enumerate(zip(*(_matches(wave, samples, columns) for wave in waves), strict=True)):
        sample, best = samples[turn], max(match.merit for match in matches)
        fitting = [at for at, match in enumerate(matches) if match.merit == best]
        at = turn if len(files) == len(waves) and turn in fitting else fitting[0]
        labels, located = found[at], list(_located(waves[at], sample, matches[at]))
        if len(fitting) > 1 and len(files) != len(waves):
            raise ZscError(
                f"{sample.name} fits {listed(waves[at].name for at in fitting)} equally well. Give one sample for each "
                "file, in the same order."
            )
        for position, label in located:
            if spelling_key(labels.get(position, label)) != spelling_key(label):
                raise ZscError(
                    f"{waves[at].place(position)} is checked twice, as {quoted(labels[position])} and as "
                    f"{quoted(label)}. Keep one of the two."
                )
            labels[position] = label
    return found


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


def _matches(labelled: Table, samples: Sequence[Table], label_columns: Sequence[int]) -> Iterator[_Match]:
    """A row is known by its text, since either file may have been sorted. Its other cells and then its number tell
    equal texts apart."""
    read = []
    # For each choice of columns, the file's rows that have one of the samples' texts.
    by_text: dict[tuple[int, ...], dict[str, dict[int, tuple[str, ...]]]] = {}
    for sample, label in zip(samples, label_columns, strict=True):
        own, theirs = zip(*_shared_columns(labelled, sample), strict=True)
        numbers = sample.matching(ROW_COLUMN)
        rows = [
            _Row(number, _keys(row, theirs), _position(row[numbers[-1]]) if numbers else None, label_text(row[label]))
            for number, row in enumerate(sample.rows(), 1)
            if not repeats_header(sample, row)
        ]
        by_text.setdefault(own, {}).update({row.cells[0]: {} for row in rows})
        read.append((own, rows))
    length = 0
    for length, cells in enumerate(labelled.rows() if samples else (), 1):
        for own, texts in by_text.items():
            if (text := _keys(cells, own[:1])[0]) in texts:
                texts[text][length - 1] = _keys(cells, own)
    for own, rows in read:
        alike = {row.cells: _most_alike(row.cells, by_text[own][row.cells[0]]) for row in rows}
        places = {cells: positions for cells, (_, positions) in alike.items()}
        marks = [(bool(places[row.cells]), alike[row.cells][0], row.position in places[row.cells]) for row in rows]
        texts_found, cells_found, in_place = map(sum, zip((0, 0, 0), *marks, strict=True))
        yield _Match(rows, places, length, (texts_found, cells_found, in_place))


def _located(labelled: Table, sample: Table, match: _Match) -> Iterator[tuple[int, str]]:
    rows, places, length, (texts_found, _, in_place) = match
    if not (filled := [row for row in rows if row.label]):
        raise ZscError(f"No row of {sample.name} is checked yet. Type each row's true label in its column 'label'.")
    if sample.matching(ROW_COLUMN) and len(filled) < len(rows):
        warn(
            f"{len(rows) - len(filled):,} of the {len(rows):,} rows in {sample.name} have no label, and are left out. "
            "The figures hold unless rows were skipped for a reason, such as being hard or sorted last."
        )
    # A spreadsheet rewrites a few texts, such as those that look like dates. Their numbers hold if the others' do.
    numbers_hold = in_place == texts_found and 2 * texts_found > len(rows)
    taken = {row.position for row in filled if row.position in places[row.cells]}
    for number, cells, position, label in filled:
        if position is not None and (position in places[cells] or (numbers_hold and position < length)):
            yield position, label
        elif places[cells]:
            taken.add(free := next((place for place in places[cells] if place not in taken), places[cells][0]))
            yield free, label
        else:
            raise ZscError(
                f"{sample.place(number - 1)} has a text that {labelled.name} lacks: {quoted(cells[0])}. "
                "Give the file that the sample was drawn from."
            )


def _most_alike(cells: tuple[str, ...], rows: Mapping[int, tuple[str, ...]]) -> tuple[int, list[int]]:
    """How many cells are equal at most, and where. Not all need be, since a spreadsheet may have rewritten dates."""
    equal = {position: sum(map(str.__eq__, cells, own)) for position, own in rows.items()}
    most = max(equal.values(), default=0)
    return most, [position for position, count in equal.items() if count == most]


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
