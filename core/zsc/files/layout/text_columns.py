"""Deciding which column holds the texts, and asking when that is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import Any

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, count_words, is_blank, listed
from zsc.files.fields import Field, find_field, sample_fields
from zsc.files.layout.header import has_numbers
from zsc.files.layout.names import (
    added_by_zsc,
    asks_a_question,
    may_name_a_text,
    names_a_text,
    names_something_else,
    own_width,
)
from zsc.files.table import Table

_WORDS_IN_A_TEXT = 3
_WORDS_IN_A_SENTENCE = 6
_LATE_CELLS = 100


@dataclass(frozen=True)
class _Candidate:
    """A field, with a sample of its cells that are not blank."""

    field: Field
    cells: list[Any]

    @cached_property
    def words(self) -> float:
        return fmean(map(count_words, self.cells or [""]))

    @cached_property
    def distinct(self) -> int:
        return len(set(map(cell_text, self.cells)))

    @property
    def is_wordy(self) -> bool:
        return self.words >= _WORDS_IN_A_TEXT

    @property
    def is_wordless(self) -> bool:
        return bool(self.cells) and self.words <= 0.5

    @property
    def has_sentences(self) -> bool:
        return self.words >= _WORDS_IN_A_SENTENCE and self.distinct > 1

    @property
    def is_named_for_it(self) -> bool:
        return names_a_text(self.field.name) or may_name_a_text(self.field.name)

    @property
    def is_varied(self) -> bool:
        """Texts as short as search queries still differ from row to row, as a status does not."""
        return self.words > 0.5 and self.distinct * 2 > len(self.cells)

    @property
    def is_detail(self) -> bool:
        """Whether it says who or what a row is about, as names of people and firms do, or is the same in each row."""
        if self.words >= _WORDS_IN_A_SENTENCE:
            return False
        capitalised = sum(cell_text(cell).istitle() for cell in self.cells) * 2 > len(self.cells)
        unnamed = not may_name_a_text(self.field.name)
        return (
            names_something_else(self.field.name) or (unnamed and capitalised) or self.distinct == 1 < len(self.cells)
        )


def text_fields(table: Table, requested: Sequence[str] = ()) -> list[Field]:
    """The fields requested, or else the column `text`, or else the one that plainly holds texts."""
    if requested:
        return [_requested(table, name) for name in requested]
    sample = sample_fields(table)
    exact = set(table.matching("text"))
    if named := [field for field in sample if field.column in exact and not field.path]:
        if len({table.columns[field.column] for field in named}) > 1:
            raise _unclear(table, named)
        return [_requested(table, "text")]
    own = added_by_zsc(table.columns)
    candidates = [_Candidate(field, cells) for field, cells in sample.items() if field.column not in own]
    alone = len(candidates) == own_width(table.columns) == 1
    found = candidates if alone else _by_name(table, candidates) or _by_content(candidates)
    if len(found) != 1:
        raise _unclear(table, sorted((candidate.field for candidate in found), key=list(sample).index))
    return [found[0].field]


def text_fields_like(table: Table, names: Sequence[str]) -> list[Field]:
    """The fields that hold another table's texts, if this one has them all, or else its own text column."""
    return text_fields(table, names if all(find_field(table, name) for name in names) else ())


def no_texts(table: Table, fields: Sequence[Field]) -> ZscError:
    return ZscError(
        f"The column {listed(field.name for field in fields)} of {table.name} is empty in every row.",
        Remedy(
            f"If the texts are elsewhere, give $text_columns one of its columns: {listed(_choices(table))}.",
            text_columns=...,
        ),
    )


def _requested(table: Table, name: str) -> Field:
    if field := find_field(table, name):
        return field
    raise table.no_column(name, "text_columns", _choices(table))


def _by_name(table: Table, candidates: list[_Candidate]) -> list[_Candidate]:
    """The fields named like a text, with any other that has as good a claim."""
    named = [candidate for candidate in candidates if names_a_text(candidate.field.name)]
    if named and not any(candidate.cells for candidate in named):
        # An optional comment can be blank for thousands of rows.
        fields = [candidate.field for candidate in named]
        filled = (row for row in table.rows() if not all(is_blank(field.cell(row)) for field in fields))
        if not (rows := list(islice(filled, _LATE_CELLS))):
            raise no_texts(table, fields)
        named = [_Candidate(one, [one.cell(row) for row in rows if not is_blank(one.cell(row))]) for one in fields]
    others = [candidate for candidate in candidates if not names_a_text(candidate.field.name)]
    textual = [candidate for candidate in named if candidate.is_wordy or candidate.is_varied]
    if not textual and not any(other.is_wordy and not other.is_detail for other in others):
        textual = [candidate for candidate in named if candidate.words > 0.5]
    if not textual:
        return []
    # A word or two in the odd row is no rival to a column of sentences.
    most = max((len(candidate.cells) for candidate in textual if candidate.is_wordy), default=0)
    textual = [candidate for candidate in textual if candidate.is_wordy or len(candidate.cells) * 4 > most]
    return textual + [other for other in others if _rivals(other, textual)]


def _rivals(other: _Candidate, named: list[_Candidate]) -> bool:
    """The name may mislead: `Response` can be a choice from a list, and `Agent response` is not the customer's."""
    words = max(candidate.words for candidate in named)
    if other.is_wordy and (may_name_a_text(other.field.name) or other.words >= max(_WORDS_IN_A_SENTENCE, 2 * words)):
        return True
    if other.is_detail or names_something_else(other.field.name):
        return False
    freer = other.is_varied and other.distinct > 2 * max(candidate.distinct for candidate in named)
    return (other.has_sentences and other.words * 2 >= words) or (freer and other.words >= 2)


def _by_content(candidates: list[_Candidate]) -> list[_Candidate]:
    textual = [candidate for candidate in candidates if candidate.is_wordy or candidate.is_varied]
    plain = [candidate for candidate in textual if not candidate.is_detail]
    longest = max((candidate.words for candidate in plain), default=0)
    if not plain:
        # Names may be what the user wants sorted, but only where nothing else could have been meant.
        found = textual if all(one.is_wordy or one.is_varied or one.is_wordless for one in candidates) else []
    elif longest < _WORDS_IN_A_TEXT:
        found = plain
    else:
        found = [one for one in plain if one.is_wordy or one.words * 2 > longest or asks_a_question(one.field.name)]
    if len(found) == 1 and not (found[0].has_sentences or found[0].is_named_for_it):
        # Mere phrases do not outweigh a column that is named like a text, however little that holds.
        found += [one for one in candidates if one.is_named_for_it and not has_numbers(one.cells)]
        # Nor, if they are choices from a list, do they outweigh words that vary more.
        choices = 0 if found[0].is_varied else found[0].distinct
        freer = (one for one in candidates if 0 < choices < one.distinct and one.words > 0.5 and not one.is_detail)
        found += [one for one in freer if one not in found]
    return found


def _unclear(table: Table, fields: Sequence[Field]) -> ZscError:
    cause = (
        f"Several columns of {table.name} could hold the texts: {listed(field.name for field in fields)}."
        if fields
        else f"No column of {table.name} is named 'text' or plainly holds texts."
    )
    choose = Remedy(f"Give $text_columns one or more of its columns: {listed(_choices(table))}.", text_columns=...)
    headerless = Remedy("If that is not a header but the first record, add $header_rows.", header_rows=0)
    return ZscError(cause, choose, headerless if table.header_assumed else "")


def _choices(table: Table) -> list[str]:
    return [field.name for field in sample_fields(table)]
