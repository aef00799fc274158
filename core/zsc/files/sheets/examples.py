"""Tables of texts whose labels are known, among them zsc's own output after a person has corrected it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.sentiment import TONES
from zsc.contract.task import Label
from zsc.files.cells import folded, is_blank, label_text, listed, quoted
from zsc.files.fields import Field, text_of
from zsc.files.layout.label_cells import label_reader
from zsc.files.layout.names import added_by_zsc, answer_columns
from zsc.files.layout.other_rows import repeats_header, set_aside, without_totals
from zsc.files.layout.text_columns import text_fields_like
from zsc.files.sheets.corrections import Corrections, corrections_in, looks_like_guesses
from zsc.files.sheets.headerless import open_output
from zsc.files.source import ReadOptions
from zsc.files.table import Table
from zsc.files.texts import names_in
from zsc.model.labels.checking import SEPARATOR, split_labels
from zsc.model.labels.spellings import spelling_key, usual_spellings, without_point_zero
from zsc.runtime.console import notice

_OPTION = "examples__label_column"
_TONE = re.compile(rf"\s*=\s*(?:{'|'.join(TONES)})", re.IGNORECASE)


def read_examples(
    file: Path | str,
    text_columns: str | Sequence[str] = (),
    *,
    label_column: str | None = None,
    output_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    sentiment: bool = False,
    questions: Sequence[str] = (),
) -> list[tuple[str, str]]:
    """Each text of a table with its label as it was typed. A row that lacks either is skipped.

    Args:
        file: A table with a column `label`, or a file that zsc labelled. Of that, only the labels that you
            changed or confirmed count.
        text_columns: Where the texts are, if the table has these columns. Otherwise zsc finds the text column.
        label_column: Where the labels are, for a table that leaves this in doubt.
        output_column: The name under which zsc wrote its labels, if that was not `predicted`.
        sheet: The title of the worksheet to read.
        encoding: The encoding of a text file that is not UTF-8.
        sentiment: Give the labels the tones in any column `sentiment` that goes with them.
        questions: The columns of all of a survey's questions, of which `text_columns` names one. A table that has
            only the others' labels gives no examples.
    """
    columns = names_in(text_columns)
    expect = [label_column or "label", output_column or "predicted", *columns]
    options = ReadOptions(encoding, sheet, holds="examples")
    table, _ = set_aside(open_output(Path(file), options, expect, output_column))
    if len(questions) > 1:
        if table.matching(own := f"{columns[0]}_label") and not label_column:
            label_column = own
        elif not _is_about(table, columns[0], questions, label_column, output_column):
            return []
    labels = table.column(label_column, _OPTION) if label_column else _label_column(table, output_column)
    fields = text_fields_like(table, columns)
    if any(field.column == labels for field in fields):
        raise ZscError(
            f"The column {quoted(table.columns[labels])} of {table.name} is both the texts and the labels. "
            "Name the texts' column 'text'.",
            _remedy("Or give $column another column."),
        )
    answers, found = answer_columns(table.columns), corrections_in(table, fields, labels, sentiment)
    named = label_column or labels in table.matching("label")
    if found or looks_like_guesses(table, labels) or (labels in answers and not named):
        untouched = len(questions) > 1 and found and not (found.changed or found.confirmed or found.unknown)
        return [] if untouched else _corrected(table, labels, found)
    rows = (row for row in without_totals(table.rows(), labels) if not repeats_header(table, row))
    read = label_reader(table, labels, sentiment)
    pairs = ((text_of(row, fields), read(row)) for row in rows)
    examples = [(text, label) for text, label in pairs if text and label]
    if not answers or label_column or labels == answers[-1]:
        return examples
    return _typed_over(table, fields, labels, dict(examples), sentiment) + examples


def classes_in(cells: Sequence[str], *, several: bool, sentiment: bool = False) -> list[Label]:
    """The labels that the cells name, each in its usual spelling."""
    several = several or sentiment
    counts = Counter(_TONE.sub("", cell) if sentiment else cell for cell in cells if cell)
    whole = set(map(spelling_key, counts))
    has_bars = any(SEPARATOR in cell for cell in counts)
    sign = SEPARATOR if has_bars else next((one for one in "#;," if _joins_labels(one, counts, whole)), SEPARATOR)

    def names_in_cell(cell: str) -> list[str]:
        pieces = split_labels(cell) if cell.startswith("[") or sign == SEPARATOR else _cut(cell, sign)
        # Without `several`, a cell that plainly has two labels must meet the error that says so, and be no class.
        return pieces if several or cell.startswith("[") or whole.issuperset(map(spelling_key, pieces)) else [cell]

    names = {cell: list(map(without_point_zero, names_in_cell(cell))) for cell in counts}
    usual = usual_spellings(name for cell in counts.elements() for name in names[cell])
    return [Label(name) for name in sorted(set(usual.values()))]


def reviewer_column(table: Table) -> int | None:
    """The column `label` if it follows zsc's answers, as it does in a review file."""
    answers, labels = answer_columns(table.columns), table.matching("label")
    return labels[-1] if answers and labels and labels[-1] > answers[-1] else None


def _remedy(sentence: str) -> Remedy:
    return Remedy(sentence.replace("$column", f"${_OPTION}"), examples__label_column=...)


def _is_about(
    table: Table, question: str, questions: Sequence[str], label_column: str | None, output_column: str | None
) -> bool:
    """A table that has none of the questions' columns is about them all."""
    present = [one for one in questions if table.matching(one)]
    answers = [folded(table.columns[at]) for at in answer_columns(table.columns)]
    if len(present) < 2:
        return present in ([], [question])
    if label_column:
        if named := [one for one in present if folded(label_column).startswith(f"{folded(one)}_")]:
            return max(named, key=len) == question
    elif reviewer_column(table) is None and (answers or any(table.matching(f"{one}_label") for one in present)):
        return folded(output_column) in answers
    elif answers and (len(answers) == 1 or table.matching(f"{answers[-1]}_2")):
        return folded(output_column) == answers[-1]
    raise ZscError(
        f"{table.name} has the questions {listed(present)}, and does not say which its labels are for. "
        f"Name their column after the question, as in {quoted(f'{present[0]}_label')}."
    )


def _label_column(table: Table, output_column: str | None) -> int:
    if (reviewer := reviewer_column(table)) is not None:
        return reviewer
    answers = answer_columns(table.columns)
    if output_column and (named := [at for at in answers if folded(table.columns[at]) == folded(output_column)]):
        return named[0]
    if table.matching("label"):
        own = table.column("label")
        if not answers or own in answers or not all(is_blank(row[own]) for row in table.rows()):
            return own
    if output_column and table.matching(output_column):
        return table.column(output_column)
    usual = [at for at in answers if folded(table.columns[at]).endswith("predicted")]
    if len(found := usual or answers) == 1:
        return found[0]
    if found:
        raise ZscError(
            f"{table.name} has several columns of zsc's labels: {listed(table.columns[at] for at in answers)}.",
            _remedy("Give $column the one that you corrected."),
        )
    raise ZscError(
        f"{table.name} has no column 'label'; its columns are {listed(table.columns)}.\n"
        "Give it a header row that names the columns 'text' and 'label'.",
        _remedy("Or give $column the column of labels."),
    )


def _corrected(table: Table, labels: int, found: Corrections | None) -> list[tuple[str, str]]:
    where = f"the column {quoted(table.columns[labels])} of {table.name}"
    if found and (found.changed or found.confirmed):
        found.report(where)
        return found.confirmed + found.changed
    cause = f"No label in {where} has been changed, and zsc does not learn from its own guesses."
    if found is None or found.unknown:
        cause = (
            f"zsc cannot tell which labels in {where} you changed, and must not learn from its own guesses. It knows "
            "only the outputs that it remembers in its cache, with their texts and confidences unchanged."
        )
    own = added_by_zsc(table.columns)
    added = [name for at, name in enumerate(table.columns) if at > labels and at not in own and name.strip()]
    raise ZscError(
        cause,
        _remedy("Copy the labels that you have checked into a new column, and name it with $column."),
        f"If they are in {quoted(added[-1])}, name that." if added else "A last column 'label' is found by itself.",
    )


def _typed_over(
    table: Table, fields: Sequence[Field], labels: int, known: Collection[str], sentiment: bool
) -> list[tuple[str, str]]:
    """The corrections that were made in zsc's own column of a table that also has a column `label`."""
    column = answer_columns(table.columns)[-1]
    name = table.columns[column]
    found = corrections_in(table, fields, column, sentiment)
    changed = found.changed if found else []
    # zsc never gives one label as both its first and its second choice, so a person has typed that.
    for second in table.matching(f"{name}_2"):
        same = (row for row in table.rows() if not is_blank(row[column]) and folded(row[column]) == folded(row[second]))
        changed += [(text_of(row, fields), label_text(row[column])) for row in same]
    if labels != reviewer_column(table):
        if changed:
            raise ZscError(
                f"{table.name} has labels in its column 'label', and corrections in {quoted(name)}.",
                _remedy("Give $column the one to learn from."),
            )
        notice(f"The examples in {table.name} take their labels from its column 'label', not from {quoted(name)}.")
    if changed := [pair for pair in dict.fromkeys(changed) if pair[0] not in known]:
        notice(f"zsc also learns the labels that were changed in {quoted(name)} of {table.name} ({len(changed):,}).")
    return changed


def _joins_labels(sign: str, cells: Collection[str], whole: set[str]) -> bool:
    """Whether something that stands beside the sign in one cell is all of another."""
    joined = (pieces for cell in cells if len(pieces := _cut(cell, sign)) > 1)
    return any(spelling_key(piece) in whole for pieces in joined for piece in pieces)


def _cut(cell: str, sign: str) -> list[str]:
    """A sign that no other label follows is part of a name, as in C#."""
    return [piece.strip() for piece in re.split(f"{sign}(?=\\s*[^\\s#;,])", cell) if piece.strip()]
