"""The coders' sheets, lined up row by row, and the sheet of their disputes."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from zsc.contract.errors import ZscError
from zsc.files.cells import folded, label_text, listed, quoted
from zsc.files.destination import check_destination
from zsc.files.fields import text_of
from zsc.files.formats.reading import open_table
from zsc.files.formats.writing import check_format, write_table
from zsc.files.layout.other_rows import repeats_header, set_aside, without_totals
from zsc.files.layout.text_columns import text_fields
from zsc.files.sheets.examples import reviewer_column
from zsc.files.source import ReadOptions
from zsc.files.table import Choices, Table
from zsc.files.texts import names_in
from zsc.model.labels.spellings import spelling_key, without_point_zero
from zsc.model.texts import normalised
from zsc.runtime.console import warn

if TYPE_CHECKING:
    from zsc.analysis.agreement import Agreement


class _Sheet(NamedTuple):
    """`keys` has the texts without what an editor may change. `ids` has the columns that differ in every row."""

    texts: list[str]
    keys: list[str]
    labels: list[str]
    ids: dict[str, list[str]]


def read_coders(
    *files: Path | str, text_columns: str | Sequence[str] = (), sheet: str | None = None, encoding: str | None = None
) -> tuple[list[str], dict[str, list[str | None]]]:
    """The texts in the coders' sheets, and each coder's answers to them, as `agree` takes them.

    A coder is named after the file. Rows are matched by their texts, and repeats of a text by any column of ids that
    the sheets share, or else in order. `encoding` is for the files that are not UTF-8.
    """
    paths = list(map(Path, files))
    if len(paths) < 2:
        raise ZscError("Agreement takes two sheets or more. Give one for each coder, with the columns text and label.")
    options = ReadOptions(sheet=sheet, holds="labelled", usual_encoding=encoding)
    sheets = [_read(path, names_in(text_columns), options) for path in paths]
    for one, other in combinations(paths, 2):
        if one.exists() and other.exists() and one.samefile(other):
            raise ZscError(f"{one} and {other} are the same file. Give each coder's sheet once.")
    column = _id_column(sheets)
    if column is None:
        _check_repeats(sheets)
    texts, answers = dict[tuple[str, object], str](), []
    for own in sheets:
        rows = list(zip(own.keys, _turns(own.keys) if column is None else own.ids[column], strict=True))
        texts |= {row: text for row, text in zip(rows, own.texts, strict=True) if row not in texts}
        answers.append(dict(zip(rows, own.labels, strict=True)))
    lined_up = ([own.get(row) or None for row in texts] for own in answers)
    return list(texts.values()), dict(zip(_names(paths), lined_up, strict=True))


def write_disputed(texts: Sequence[str], agreement: "Agreement", file: Path | str, *, overwrite: bool = False) -> None:
    """Write the disputed rows with each coder's answer. With `label` filled in, it is a file of examples."""
    path, disputed = Path(file), agreement.disputed
    table = Table(path.name, ["text"], lambda: ([texts[row]] for row in disputed))
    added: dict[str, type] = dict.fromkeys([*(f"by {coder}" for coder in agreement.coders), "label"], str)
    check_destination(path, [], overwrite=overwrite)
    check_format(path, table, len(added), some_rows=True)
    cells = ([*map(answers.get, agreement.coders), None] for answers in disputed.values())
    write_table(path, table, added, cells, choices=Choices(sorted(agreement.labels), strict=False), overwrite=overwrite)


def _read(path: Path, text_columns: Sequence[str], options: ReadOptions) -> _Sheet:
    table, _ = set_aside(open_table(path, options, ["label", *text_columns]))
    if not table.matching("label"):
        raise ZscError(
            f"{table.name} has no column 'label'; its columns are {listed(table.columns)}. "
            "Give that name to the column of the coder's answers."
        )
    labels, fields = reviewer_column(table) or table.column("label"), text_fields(table, text_columns)
    rows = [row for row in without_totals(table.rows(), labels) if text_of(row, fields)]
    rows = [row for row in rows if not repeats_header(table, row)]
    texts = [text_of(row, fields) for row in rows]
    others = set(range(len(table.columns))) - {labels, *(field.column for field in fields)}
    cells = {folded(table.columns[at]): [without_point_zero(label_text(row[at])) for row in rows] for at in others}
    ids = {name: own for name, own in cells.items() if len(set(own) - {""}) == len(rows)}
    keys = [" ".join(normalised(text).split()) for text in texts]
    return _Sheet(texts, keys, [label_text(row[labels]) for row in rows], ids)


def _id_column(sheets: Sequence[_Sheet]) -> str | None:
    """A column in which each value goes with one text, in every sheet. A coder's own numbering or clock is not one."""
    shared_texts = sum(len(set(sheet.keys)) for sheet in sheets) - len(set().union(*(own.keys for own in sheets)))
    for name in sorted(set.intersection(*(set(sheet.ids) for sheet in sheets))):
        pairs = [pair for sheet in sheets for pair in zip(sheet.ids[name], sheet.keys, strict=True)]
        if len(dict(pairs)) == len(set(pairs)) and 2 * (len(pairs) - len(set(pairs))) > shared_texts:
            return name
    return None


def _turns(keys: Sequence[str]) -> list[int]:
    """For each row, how many times its text has come so far."""
    seen, turns = Counter[str](), []
    for key in keys:
        seen[key] += 1
        turns.append(seen[key])
    return turns


def _check_repeats(sheets: Sequence[_Sheet]) -> None:
    """The pairing of repeats is in doubt only if the sheets differ, and a coder did not answer them all alike."""
    if all(sheet.keys == sheets[0].keys for sheet in sheets):
        return
    holders = Counter(key for sheet in sheets for key in set(sheet.keys))
    for sheet in sheets:
        answers = Counter(
            key for key, _ in dict.fromkeys(zip(sheet.keys, map(spelling_key, sheet.labels), strict=True))
        )
        if text := next((key for key, count in answers.items() if count > 1 and holders[key] > 1), None):
            warn(
                f"A sheet repeats texts such as {quoted(text)} with different answers, and the sheets' rows differ, so "
                "the repeats are paired in order. To pair them exactly, give every sheet a column of the rows' ids."
            )
            return


def _names(paths: Sequence[Path]) -> list[str]:
    """The files' names, with as much of their paths as tells them apart."""
    if len({folded(path.stem) for path in paths}) == len(paths):
        return [path.stem for path in paths]
    whole = list(map(os.path.abspath, paths))
    return [Path(path).relative_to(os.path.commonpath(whole)).as_posix() for path in whole]
