"""Comparing a header with the rows below it: is it really a record, and does it go on for more rows?"""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from zsc.contract.errors import ZscError
from zsc.files.cells import cell_text, count_words, folded, is_blank, quoted
from zsc.files.header import MOST_NOTES, Header, Row, extent, has_numbers, is_metadata, looks_like_names
from zsc.files.names import (
    is_heading,
    is_name_of_texts,
    is_prompt,
    is_question_code,
    may_name_a_text,
    names_a_text,
    names_something_else,
    speaks_of_oneself,
)
from zsc.files.source import Source

Verdict: TypeAlias = Literal["header", "record", "doubt"]

ROWS_COMPARED = 30
_WORDS_IN_A_SENTENCE = 5
_WORDS_IN_A_TEXT = 3
_ROWS_FOR_A_PATTERN = 3
_CODED = re.compile(r"[\d@]")
_DIGITS = re.compile(r"\d+")
_RULE = re.compile(r":?-{2,}:?")
_BRACKETED = re.compile(r"[(\[][^()\[\]]{1,20}[)\]]")
_GAPS = {"n/a", "na", "#n/a", "nan", "null", "none", "-", "?"}
_QUALTRICS_IDS = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_OPEN_QUESTION = "open-ended response"


def has_header(source: Source, name: str, rows: Sequence[Row], header: Header) -> bool:
    """Whether the row at which the table begins is a header: it is, unless it is plainly a record."""
    options = source.options
    if options.header_rows is not None or header.named or not options.takes_flags:
        return options.header_rows != 0
    top, *below = (row for row in rows[header.position :] if extent(row))
    if judge_first_row(top, below) != "record":
        return True
    source.remark(
        f"Row {header.position + 1} of {name} is like the rows below it, so it is read as a record, and the columns "
        "are named column_1 and so on. If it is the header, add --header-rows 1."
    )
    return False


def titles_above(
    source: Source, name: str, rows: Sequence[Row], header: Header, width: int, expect: Sequence[str]
) -> list[list[Any]]:
    """The rows above the table, from the first that holds something, each with a cell for each of its columns."""
    top, above = rows[header.position], rows[: header.position]
    if not (filled := [row for row in above if extent(row)]):
        return []
    set_apart = not extent(above[-1]) and len(filled) <= MOST_NOTES
    confirmed = len(top) > 1 or not set(map(folded, expect)).isdisjoint(map(folded, top))
    if not (set_apart or confirmed) and sum(not is_metadata(row) for row in filled) > 1:
        fix = (
            f"If it is the header, give --text-column {quoted(top[0])}. Otherwise give --text-column "
            f"{quoted(filled[0][0])} if that is the header, or add --no-header if there is none."
        )
        raise ZscError(
            f"Row {header.position + 1} of {name} looks like a header, but the {len(filled)} rows above it may be "
            f"texts.\nIf they are a title, delete them.{source.offering(fix)}"
        )
    source.remark(
        f"The table in {name} begins in row {header.position + 1}. What stands above it is taken to be a title, and "
        f"gets no label.{source.offering('If every row is a record, add --no-header.')}"
    )
    return [_fitted(row[: extent(row)], width) for row in above[above.index(filled[0]) :]]


def judge_first_row(top: Row, below: Sequence[Row]) -> Verdict:
    """Whether the row names the columns or is one more record, going by the wordiest column and by the others."""
    body = [row for row in below[:ROWS_COMPARED] if not repeats(top, row)]
    names = [cell_text(name).strip() for name in top]
    subheaders = count_subheaders(names, [_fitted(row, len(top)) for row in body])
    if not (body := body[subheaders:]):
        return "header"
    wordiest, *beside = sorted(range(len(top)), key=lambda at: -sum(map(count_words, column(body, at))))
    first, texts = names[wordiest], column(body, wordiest)
    coded = [at for at in beside if are_coded(column(body, at))]
    if is_name_of_texts(first) or header_evidence(names, body, coded) > 0:
        return "header"
    if (votes := header_evidence(names, body, beside)) < 0:
        return "header" if has_numbers([first]) and not are_coded(texts) else "record"
    unlike = first and any(_is_unlike(names[at], column(body, at)) for at in beside)
    weight = _weigh_text(first, texts) + (2 if votes else bool(unlike))
    return "header" if subheaders or weight > 0 else "record" if weight < 0 else "doubt"


def header_evidence(names: Sequence[str], body: Sequence[Row], among: Sequence[int] | None = None) -> int:
    """How many more columns speak for the names being a header than for their being one more record."""
    return sum(_vote(names[at].strip(), column(body, at)) for at in (range(len(names)) if among is None else among))


def repeats(names: Row, row: Row) -> bool:
    """Whether the row is the header again. A joined file may bring its own byte-order mark."""
    return len(names) > 1 and row[1:] == names[1:] and cell_text(row[0]).strip('\ufeff"') == names[0]


def count_subheaders(names: Sequence[str], body: Sequence[Row]) -> int:
    """How many of the first rows belong to the header, as they do in what survey tools export."""
    for position, row in enumerate(body[:2]):
        texts = [cell_text(cell) for cell in row if not is_blank(cell)]
        if texts and sum(bool(_QUALTRICS_IDS.match(text)) for text in texts) * 2 > len(texts):
            return position + 1
    if len(body) < 2 or has_numbers(body[0]):
        return 0
    first, *later = body
    if _OPEN_QUESTION in map(folded, first):
        return 1
    if len(names) < 2:
        return 0
    return int(_restates_the_names(names, first, later) or _names_the_choices(names, first, later))


def holds_units(body: Sequence[Row]) -> bool:
    """Whether the first row only gives units such as `$` or `(kg)` for columns of numbers, or is a rule of dashes."""
    if len(body) < 2:
        return False
    first, *later = body
    filled = {at: cell_text(cell).strip() for at, cell in enumerate(first) if not is_blank(cell)}
    if len(filled) > 1 and all(map(_RULE.fullmatch, filled.values())):
        return True
    numeric = [at for at in range(len(first)) if are_coded(column(later, at))]
    units = [
        at for at in numeric if at in filled and not _DIGITS.search(filled[at]) and folded(filled[at]) not in _GAPS
    ]
    return bool(units) and all(at in units or _BRACKETED.fullmatch(text) for at, text in filled.items())


def _weigh_text(first: str, texts: list[str]) -> int:
    """1 if the cell names the texts below it, 0 if it may, -1 if it reads as one of them, and -2 if it plainly does."""
    words = count_words(first)
    questions = sum(text.endswith("?") for text in texts)
    among_questions = first.endswith("?") and questions >= max(_ROWS_FOR_A_PATTERN, len(texts) / 5)
    if not first or (among_questions and not is_prompt(first)):
        return -2 * speaks_of_oneself(first)
    if not words or not any(map(count_words, texts)) or is_heading(first):
        return 1
    if words > 1 and (first.endswith((".", "!", "\u3002")) or speaks_of_oneself(first) or first in texts):
        return -2
    if names_a_text(first) or may_name_a_text(first):
        return 1
    if words > 2:
        return -1 if words >= _WORDS_IN_A_SENTENCE else 0
    # A word or two is a name, unless the texts are as short and are written in the same way.
    alike = sum(text[:1].isupper() == first[0].isupper() and count_words(text) <= words for text in texts)
    return int(alike * 2 <= len(texts) or names_something_else(first))


def _is_unlike(name: str, cells: list[str]) -> bool:
    """Whether the cells are a few choices that do not include the name, or are all longer than its one word."""
    few_choices = len(set(cells)) * _ROWS_FOR_A_PATTERN <= len(cells)
    return bool(cells) and (few_choices or count_words(name) == 1 < min(map(count_words, cells)))


def _vote(name: str, cells: list[str]) -> int:
    if not name or not cells or folded(name) in _GAPS:
        return 0
    if not are_coded(cells):
        known = count_words(name) < _WORDS_IN_A_TEXT and (names_something_else(name) or names_a_text(name))
        return -1 if name in cells else int(known or is_heading(name))
    # A year may head a column of small numbers.
    if name.isdigit() and len(name) > max(map(len, cells)) + 1:
        return 0
    return -1 if has_numbers([name]) or "@" in name or _shape(name) in map(_shape, cells) else 1


def _fitted(row: Row, width: int) -> list[Any]:
    """Cells beyond the last column join it."""
    if len(row) > width:
        return [*row[: width - 1], ",".join(map(cell_text, row[width - 1 :]))]
    return [*row, *[None] * (width - len(row))]


def _restates_the_names(names: Sequence[str], first: Row, later: Sequence[Row]) -> bool:
    """Whether the row says 'Start Date' under 'StartDate', or describes every column of numbers in words."""
    coded = [at for at in range(len(names)) if are_coded(column(later, at))]
    repeated = [at for at, name in enumerate(names) if _squeezed(name) and _squeezed(name) == _squeezed(first[at])]
    if len(repeated) > 1 or set(repeated) & set(coded):
        return True
    # Where the columns have codes such as Q1, a row that lacks an id has the questions.
    has_ids = 0 in coded and not is_question_code(names[0]) and len(column(later, 0)) == len(later)
    if any(map(is_question_code, names)) and (repeated or (has_ids and not _CODED.search(cell_text(first[0])))):
        return True
    asked = [at for at in coded if is_question_code(names[at]) and cell_text(first[at]).rstrip().endswith("?")]
    if any(count_words(first[at]) >= _WORDS_IN_A_TEXT for at in asked):
        return True
    described = {folded(first[at]) for at in coded if count_words(first[at]) > 1}
    return len(later) >= _ROWS_FOR_A_PATTERN and len(described) > 1 and not any(is_blank(first[at]) for at in coded)


def _names_the_choices(names: Sequence[str], first: Row, later: Sequence[Row]) -> bool:
    """Whether the row lacks the id that every record has, and names the kinds or the choices of the questions."""
    if not is_blank(first[0]) or any(is_blank(row[0]) for row in later):
        return False
    # A question with several choices is named over the first of them alone.
    choices = [at for at in range(1, len(names)) if not names[at].strip()]
    named = bool(choices) and not any(is_blank(first[at]) for at in choices) and are_coded(column(later, 0))
    # pandas repeats the name of a group of columns over each of them.
    grouped = not names[0].strip() and len(set(names)) < len(names) and looks_like_names(first)
    return named or grouped or "response" in map(folded, first)


def column(rows: Sequence[Row], at: int) -> list[str]:
    return [cell_text(row[at]).strip() for row in rows if at < len(row) and not is_blank(row[at])]


def are_coded(cells: list[str]) -> bool:
    """Whether they are numbers, dates, ids or addresses."""
    coded = sum(bool(_CODED.search(cell)) and count_words(cell) < _WORDS_IN_A_TEXT for cell in cells)
    return bool(cells) and coded >= 0.9 * len(cells)


def _shape(text: str) -> str:
    return _DIGITS.sub("0", text)


def _squeezed(cell: object) -> str:
    return "".join(filter(str.isalnum, folded(cell)))
