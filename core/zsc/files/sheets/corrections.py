"""What a person changed or confirmed in a column of zsc's own labels. An unchecked guess is never an example."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import folded, quoted
from zsc.files.fields import Field, text_of
from zsc.files.layout.label_cells import label_reader
from zsc.files.layout.names import answer_columns
from zsc.files.layout.other_rows import repeats_header
from zsc.files.layout.text_columns import text_fields_like
from zsc.files.sheets.answers import confidence_column, confidence_in
from zsc.files.sheets.own_answers import Guess, Verdict, verdicts
from zsc.files.table import Table
from zsc.files.texts import Texts, table_of
from zsc.runtime.console import notice, warn


class Corrections(NamedTuple):
    """Pairs of a text and its label."""

    changed: list[tuple[str, str]]
    confirmed: list[tuple[str, str]]
    guesses: int
    """How many labels are still as zsc gave them."""
    unknown: list[str]
    """The texts of the labelled rows that zsc has no record of."""

    def report(self, where: str) -> None:
        notice(
            f"From {where}, zsc learns the labels that were changed ({len(self.changed):,}) or confirmed "
            f"({len(self.confirmed):,})."
            + f" It leaves out its own guesses ({self.guesses:,}). To confirm one, set its confidence to 1."
            * bool(self.guesses)
        )
        if self.unknown:
            warn(
                f"In {where}, zsc leaves out the rows whose text or confidence is not as it wrote them "
                f"({len(self.unknown):,}), such as {quoted(self.unknown[0])}. "
                "If you checked one, set its confidence to 1."
            )


def corrections_in(table: Table, fields: Sequence[Field], labels: int, sentiment: bool = False) -> Corrections | None:
    """None if there is no telling a person's labels from zsc's."""
    if (confidences := _confidences(table, labels)) is None:
        return None
    read = label_reader(table, labels, sentiment)
    rows = [
        Guess(text, confidence_in(row[confidences]), read(row))
        for row in table.rows()
        if (text := text_of(row, fields)) and not repeats_header(table, row)
    ]
    # A person may have a column such as `label_confidence` too, with "high" or 4 in it.
    by_zsc = folded(table.columns[labels]).endswith("predicted") or any(0 < (row.confidence or 0) < 1 for row in rows)
    # zsc gives each guess a confidence below 1, so a row with 1 was an example already, or has been confirmed.
    confirmed = [(row.text, row.label) for row in rows if row.label and (row.confidence == 1 or not by_zsc)]
    guesses = [row for row in rows if by_zsc and row.confidence != 1 and (row.label or row.confidence)]
    found = list(zip(guesses, verdicts(guesses), strict=True))
    counts = Counter((verdict, bool(guess.label)) for guess, verdict in found)
    # A text alone does not show that a table is zsc's, since zsc may have labelled the same texts in another.
    telling = [verdict for guess, verdict in found if guess.confidence] or [verdict for _, verdict in found]
    if 2 * telling.count(Verdict.UNKNOWN) > len(telling):
        return None

    changed, kept, unknown = (
        [(guess.text, guess.label) for guess, own in found if guess.label and own == verdict]
        for verdict in (Verdict.CHANGED, Verdict.UNCHANGED, Verdict.UNKNOWN)
    )
    # Whoever clears most of the labels is keeping those that they checked.
    if counts[Verdict.CHANGED, False] >= len(kept):
        confirmed, kept = confirmed + kept, []
    return Corrections(changed, confirmed, len(kept), [text for text, _ in unknown])


def refuse_guesses(texts: Texts, name: str) -> None:
    """Refuse a column that is to be the truth, if it holds zsc's guesses under whatever name."""
    table = table_of(texts)
    labels = table.column(name)
    found = corrections_in(table, text_fields_like(table, texts.text_columns), labels)
    # Where zsc has no record of the output, only the name tells it from a person's labels with their confidences.
    if found.guesses if found else labels in answer_columns(table.columns) and "predicted" in folded(name):
        raise ZscError(
            f"The column {name!r} of {texts.name} holds zsc's own guesses, so it cannot say how often zsc is right.",
            Remedy("Give $label__column a column that a person filled in.", label__column=...),
            "Or check a sample of this file with `zsc audit`.",
        )


def looks_like_guesses(table: Table, labels: int) -> bool:
    """Whether the column has zsc's usual name, or confidences with more decimals than a person would give."""
    if folded(table.columns[labels]).endswith("predicted"):
        return True
    if (column := confidence_column(table, labels)) is None:
        return False
    confidences = (confidence_in(row[column]) or 0 for row in table.rows())
    return any(round(confidence, 4) != round(confidence, 2) for confidence in confidences)


def _confidences(table: Table, labels: int) -> int | None:
    """Labels that were renamed still have their confidences to the right of them, which no other column claims."""
    answers, beside = answer_columns(table.columns), labels + 1
    if labels in answers:
        return confidence_column(table, labels)
    if beside == len(table.columns) or beside in (confidence_column(table, at) for at in answers):
        return None
    has_guesses = (0 < (confidence_in(row[beside]) or 0) < 1 for row in table.rows())
    return beside if folded(table.columns[beside]).endswith("confidence") and any(has_guesses) else None
