"""`zsc.tabulate_files`: the table of one labelled file, or of several that are waves."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice
from math import isnan
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import hypergeom

from zsc.analysis.estimates.checked_rows import labels_in, topics_of
from zsc.analysis.estimates.columns import numbers_of
from zsc.analysis.estimates.inference import USUAL_CONFIDENCE
from zsc.contract.errors import Remedy, ZscError
from zsc.contract.sentiment import paired
from zsc.contract.task import Array
from zsc.files.cells import Coded, folded, label_text, quoted
from zsc.files.fields import Field, sample_fields, text_of
from zsc.files.formats.reading import open_table
from zsc.files.layout.text_columns import text_fields
from zsc.files.sheets.answers import confidence_in
from zsc.files.sheets.labelled_file import Labels, checked_in
from zsc.files.sheets.own_answers import Guess, verdicts
from zsc.files.source import ReadOptions
from zsc.runtime.console import warn
from zsc.tables.comparing import WAVES
from zsc.tables.origin import Origin, Quotation
from zsc.tables.tabulation import CROSS, Tabulation, tabulated

_PASSAGE_COLUMNS = "row", "label", "passage", "sentiment", "confidence"
_NOT_BY_CHANCE = 0.01
_ROWS_TRIED = 20


def tabulate_files(
    *files: Path | str,
    column: str | None = None,
    checked: Sequence[Path | str] = (),
    by: Sequence[str] = (),
    weight: str | None = None,
    score: str | None = None,
    census: bool = False,
    period: str = "month",
    passages: Sequence[Path | str] = (),
    text_columns: Sequence[str] = (),
    same_classes: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    checked_encoding: str | None = None,
) -> Tabulation:
    """Do what `tabulate` does, for files that zsc labelled. Several files are waves, under the breakdown "file".

    Args:
        column: The column of labels, if the files have several.
        checked: Samples that a person has filled in. zsc finds the file that each was drawn from.
        by: The columns to break the shares down by. "site+file" also compares the waves within each site.
        weight: The column of survey weights.
        score: The column of ratings.
        passages: For each file, its table of passages, from which the quotations are taken.
        text_columns: The columns to quote, if zsc cannot tell which it labelled.
        same_classes: Say that the waves have the same classes, even if one wave lacks a common class.
    """
    paths, samples, quotes = (list(map(Path, _listed(one))) for one in (files, checked, passages))
    if not paths or len({path.resolve() for path in paths}) < len(paths):
        raise ZscError("Give one labelled file, or one for each wave, and none of them twice.")
    waves = _Waves([Labels(path, column, sheet, encoding, option="column") for path in paths], paths)
    parts = [waves.parts_of(name) for name in _listed(by)]
    headings = list(dict.fromkeys([WAVES] * (len(paths) > 1) + list(chain(*parts))))
    numbers = {kind: name for kind, name in (("weight", weight), ("score", score)) if name is not None}
    cells = waves.cells([*(("by", name) for name in headings), *numbers.items()])
    predicted = [own.predicted for own in waves.files]
    if not same_classes:
        _check_classes(waves.files, predicted)
    given: dict[str, Any] = {}
    # Labels from elsewhere have no confidence. They all get the same, and a row without a label is blank.
    given["confidence"] = [
        sure
        for own, labels in zip(waves.files, predicted, strict=True)
        for sure in (own.confidence if own.has_confidence else [USUAL_CONFIDENCE if one else None for one in labels])
    ]
    counted = np.array([sure is not None for sure in given["confidence"]], bool)
    for kind, own_cells in zip(numbers, cells[len(headings) :], strict=True):
        given[kind] = waves.numbers(kind, own_cells, counted)
        counted &= given.get("weight", 1) != 0
    given["checked"] = list(chain(*checked_in(waves.files, samples, checked_encoding)))
    origin = Origin(
        waves.columns,
        partial(waves.rows, {name: given[kind] for kind, name in numbers.items()}),
        partial(waves.texts, _listed(text_columns)),
        list(_passages(waves, quotes, predicted)),
        waves.place,
        ", ".join(waves.names) if len(paths) < 4 else f"{waves.names[0]} to {waves.names[-1]}",
        [*paths, *samples, *quotes],
    )
    groups, cross = dict(zip(headings, cells, strict=False)), [own for own in parts if len(own) > 1]
    names = {"weight": weight or "", "score": score or ""}
    return tabulated(origin, list(chain(*predicted)), given, groups, names, cross, period, census)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path) else list(given)


class _Waves:
    """Several files as one. Their columns are matched by name."""

    def __init__(self, files: list[Labels], paths: list[Path]) -> None:
        self.files = files
        self.names = [path.name if len({one.name for one in paths}) == len(paths) else str(path) for path in paths]
        self.starts = [0, *accumulate(own.length for own in files)]
        self._keys = [_column_keys(own.table.columns) for own in files]
        named = [zip(keys, own.table.columns, strict=True) for keys, own in zip(self._keys, files, strict=True)]
        self._columns = dict(chain(*named))
        self.columns = [WAVES] * (len(files) > 1) + list(self._columns.values())

    def parts_of(self, name: str) -> list[str]:
        parts = [name] if self.files[0].table.matching(name) else [part.strip() for part in name.split(CROSS)]
        return [WAVES if folded(part) == WAVES else part for part in parts]

    def cells(self, wanted: list[tuple[str, str]]) -> list[list[str]]:
        """The cells of each of these columns, which are given with the option that named them."""
        found: list[list[str]] = [[] for _ in wanted]
        for name, own in zip(self.names, self.files, strict=True):
            is_wave = len(self.files) > 1 or not own.table.matching(WAVES)
            columns = {one: own.table.column(one[1], one[0]) for one in wanted if one != ("by", WAVES) or not is_wave}
            read = dict(zip(columns, own.cells(*columns.values()), strict=True))
            read |= {one: own.numbers(column) for one, column in columns.items() if one[0] != "by"}
            for one, cells in zip(wanted, found, strict=True):
                cells += read[one] if one in read else [name] * own.length
        return found

    def numbers(self, kind: str, cells: list[str], counted: Array) -> Array:
        """Each file may have a decimal mark of its own. A row that is not `counted` gets NaN."""
        found = np.full(len(cells), np.nan)
        for own, start in zip(self.files, self.starts, strict=False):
            kept = np.flatnonzero(counted[start : start + own.length])
            found[start + kept] = numbers_of(cells[start : start + own.length], kind, own.length, kept, own.place)
        return found

    def place(self, position: int) -> str:
        wave = bisect_right(self.starts, position) - 1
        return self.files[wave].place(position - self.starts[wave])

    def rows(self, numbers: dict[str, Array]) -> Iterator[list[Any]]:
        """The columns in `numbers` get the values that were counted, since a spreadsheet cannot add up "1,5"."""
        for name, keys, own, start in zip(self.names, self._keys, self.files, self.starts, strict=False):
            wave, places = [name] * (len(self.files) > 1), {key: at for at, key in enumerate(keys)}
            order = [places.get(key) for key in self._columns]
            read = {own.table.column(column): values.tolist() for column, values in numbers.items()}
            for position, row in enumerate(map(list, own.table.rows()), start):
                for at, values in read.items():
                    if not (isnan(values[position]) or isinstance(row[at], Coded)):
                        row[at] = values[position]
                yield wave + [None if at is None else row[at] for at in order]

    def texts(self, requested: Sequence[str]) -> Iterator[str]:
        try:
            fields = [text_fields(own.table, requested) if requested else _labelled(own) for own in self.files]
        except ZscError:
            if requested:
                raise
            remedy = Remedy("Name it with $text_columns.", text_columns=...)
            warn("The table has no quotations, because zsc cannot tell which column it labelled.", remedy)
            return
        for own, chosen in zip(self.files, fields, strict=True):
            yield from (text_of(row, chosen) for row in own.table.rows())


def _column_keys(columns: Sequence[str]) -> list[tuple[str, int]]:
    names = list(map(folded, columns))
    return [(name, names[:at].count(name)) for at, name in enumerate(names)]


def _labelled(file: Labels) -> list[Field]:
    """The column that the labels are named after, that zsc remembers labelling, or that plainly holds texts."""
    if file.question:
        return text_fields(file.table, [file.question])
    if file.has_confidence:
        answered = (pair for pair in zip(file.table.rows(), file.confidence, strict=True) if pair[1] is not None)
        rows, fields = list(islice(answered, _ROWS_TRIED)), list(sample_fields(file.table))
        found = iter(verdicts([Guess(text_of(row, [field]), sure, "") for field in fields for row, sure in rows]))
        if known := [field for field in fields if all(list(islice(found, len(rows))))]:
            return known[:1]
    return text_fields(file.table)


def _check_classes(files: list[Labels], predicted: list[list[str]]) -> None:
    """A file does not list its classes. But a common class is not absent from a whole wave by chance."""
    if len(files) < 2:
        return
    answers = {cell: topics_of(own) for cell, own in labels_in(chain(*predicted)).items()}
    counts = [Counter(topic for cell in cells for topic in answers[cell]) for cells in predicted]
    sizes, totals = [sum(map(bool, cells)) for cells in predicted], sum(counts, Counter[str]())
    for file, own, size in zip(files, counts, sizes, strict=True):
        if not size:
            raise ZscError(f"No row of {file.table.name} has a label. Leave that wave out.")
        for topic in (topic for topic, _ in totals.most_common() if topic not in own):
            chance = hypergeom.pmf(0, sum(sizes), totals[topic], size) * len(totals) * len(files)
            wave = next(at for at, other in enumerate(counts) if topic in other)
            row = next(at for at, cell in enumerate(predicted[wave]) if topic in answers[cell])
            if chance < _NOT_BY_CHANCE or all(count == totals[one] for one, count in own.items()):
                raise ZscError(
                    f"The waves have different classes. {files[wave].place(row)} has {quoted(topic)}, which no row of "
                    f"{file.table.name} has. Label every wave with the same model, so that they can be compared.",
                    Remedy("If you did, add $same_classes.", same_classes=True),
                )


def _passages(waves: _Waves, files: list[Path], predicted: list[list[str]]) -> Iterator[Quotation]:
    if files and len(files) != len(waves.files):
        raise ZscError("Give one table of passages for each labelled file, in the same order.")
    for file, wave, start, cells in zip(files, waves.files, waves.starts, predicted, strict=False):
        table = open_table(file, ReadOptions(holds="labelled"), _PASSAGE_COLUMNS)
        if not all(map(table.matching, _PASSAGE_COLUMNS[:3])):
            raise ZscError(f"{table.name} is no table of passages: it lacks the column 'row', 'label' or 'passage'.")
        columns, labels = list(map(table.matching, _PASSAGE_COLUMNS)), labels_in(cells)
        for at, row in enumerate(table.rows()):
            number, topic, text, tone, sure = (label_text(row[found[0]]) if found else "" for found in columns)
            position = int(number) - 1 if number.isdecimal() else -1
            if not (0 <= position < len(cells) and topic in topics_of(labels[cells[position]])):
                raise ZscError(
                    f"{table.place(at)} gives row {number} of {wave.table.name} the label {quoted(topic)}, "
                    "which it does not have. Give the passages of the same run, and leave its rows in their order."
                )
            yield Quotation(start + position, paired(topic, tone), confidence_in(sure) or 0, text)
