"""Deciding which column holds the texts: the one whose score is clearly the best. Otherwise zsc asks."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, count_words, listed
from zsc.files.fields import Field, find_field, sample_fields
from zsc.files.layout.header import WORDS_IN_A_TEXT, has_numbers
from zsc.files.layout.names import added_by_zsc, may_name_a_text, names_a_text, names_something_else, own_width
from zsc.files.table import Table

# A score counts words. A subject line is as much a text as a letter is, so those beyond a sentence add nothing.
_SENTENCE = 6
_CLEAR_LEAD = 4
_MOST_CHOICES = 10


class SeveralTextColumnsError(ZscError):
    """More than one column could hold the texts."""


class _Claim(NamedTuple):
    """A field that is not `plausible` can put the choice in doubt, but is never chosen."""

    score: float
    plausible: bool


def text_fields(table: Table, requested: Sequence[str] = ()) -> list[Field]:
    """The fields requested, or else the column `text`, or else the one that plainly holds texts."""
    if requested:
        return [_requested(table, name) for name in requested]
    sample = sample_fields(table)
    exact = table.matching("text")
    if named := [field for field in sample if field.column in exact and not field.path]:
        if len({table.columns[field.column] for field in named}) > 1:
            raise _unclear(table, named)
        return [_requested(table, "text")]
    own = added_by_zsc(table.columns)
    fields = [field for field in sample if field.column not in own]
    if len(fields) == own_width(table.columns) == 1:
        return fields

    claims = {field: claim for field in fields if (claim := _claim(field.name, sample[field]))}
    best = max((claim.score for claim in claims.values()), default=0)
    close = [field for field, claim in claims.items() if best - claim.score < _CLEAR_LEAD]
    if not any(claims[field].plausible for field in close):
        raise _unclear(table, [])
    if len(close) > 1:
        raise _unclear(table, close)
    return close


def _claim(name: str, cells: list[Any]) -> _Claim | None:
    """How much a field is like texts, by its name and by its first cells that are not blank. None if not at all."""
    for_name = 2 if names_a_text(name) else int(may_name_a_text(name))
    if not cells:
        # An optional comment can be blank for thousands of rows.
        return _Claim(2 * for_name, names_a_text(name)) if for_name else None
    words, texts = fmean(map(count_words, cells)), list(map(cell_text, cells))
    has_words = words > 0.5
    if not has_words and (not for_name or has_numbers(cells)):
        return None
    distinct = len(set(texts))
    constant = distinct == 1 < len(texts)
    # Texts as short as search queries still differ from row to row, as choices from a list do not.
    varied = distinct >= min(len(texts) / 2, _MOST_CHOICES) and not constant
    plausible = words >= WORDS_IN_A_TEXT or (has_words and (varied or names_a_text(name)))
    # Such a field says who or what a row is about, as a status or a firm's name does. Any other beats it.
    like_a_detail = not plausible or names_something_else(name) or sum(map(str.istitle, texts)) * 2 > len(texts)
    if not for_name and (constant or (like_a_detail and words < _SENTENCE)):
        return _Claim(-_CLEAR_LEAD, plausible)
    return _Claim(min(words, _SENTENCE) + for_name - (0 if varied else 1), plausible)


def text_fields_like(table: Table, names: Sequence[str]) -> list[Field]:
    """The fields that hold another table's texts, if this one has them all, or else its own text column."""
    return text_fields(table, names if all(find_field(table, name) for name in names) else ())


def no_texts(table: Table, fields: Sequence[Field]) -> ZscError:
    names = listed(field.name for field in fields)
    return ZscError(f"The column {names} of {table.name} is empty in every row.", _choose(table))


def _requested(table: Table, name: str) -> Field:
    if field := find_field(table, name):
        return field
    raise table.no_column(name, "text_columns", _choices(table))


def _unclear(table: Table, fields: Sequence[Field]) -> ZscError:
    cause = (
        f"Several columns of {table.name} could hold the texts: {listed(field.name for field in fields)}."
        if fields
        else f"No column of {table.name} is named 'text' or plainly holds texts."
    )
    headerless = Remedy("If that is not a header but the first record, add $header_rows.", header_rows=0)
    return (SeveralTextColumnsError if fields else ZscError)(
        cause, _choose(table), headerless if table.header_assumed else ""
    )


def _choose(table: Table) -> Remedy:
    return Remedy(f"Give $text_columns one or more of its columns: {listed(_choices(table))}.", text_columns=...)


def _choices(table: Table) -> list[str]:
    return [field.name for field in sample_fields(table)]
