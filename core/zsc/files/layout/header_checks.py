"""Comparing a header with the rows below it: does it go on for more rows?"""

import re
from collections.abc import Sequence

from zsc.files.cells import cell_text, count_words, folded, is_blank
from zsc.files.layout.header import WORDS_IN_A_TEXT, Cells, has_numbers, looks_like_names
from zsc.files.layout.names import is_name_of_texts, is_question_code

ROWS_FOR_A_PATTERN = 3
_CODED = re.compile(r"[\d@]")
DIGITS = re.compile(r"\d+")
_RULE = re.compile(r":?-{2,}:?")
_BRACKETED = re.compile(r"[(\[][^()\[\]]{1,20}[)\]]")
GAPS = {"n/a", "na", "#n/a", "nan", "null", "none", "-", "?"}
_QUALTRICS_IDS = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_OPEN_QUESTION = "open-ended response"


def repeats(names: Cells, row: Cells) -> bool:
    """Whether the row is the header again. A joined file may bring its own byte-order mark."""
    return len(names) > 1 and row[1:] == names[1:] and cell_text(row[0]).strip('\ufeff"') == names[0]


def count_subheaders(names: Sequence[str], body: Sequence[Cells]) -> int:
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


def holds_units(body: Sequence[Cells]) -> bool:
    """Whether the first row only gives units such as `$` or `(kg)` for columns of numbers, or is a rule of dashes."""
    if len(body) < 2:
        return False
    first, *later = body
    filled = {at: cell_text(cell).strip() for at, cell in enumerate(first) if not is_blank(cell)}
    if len(filled) > 1 and all(map(_RULE.fullmatch, filled.values())):
        return True
    numeric = [at for at in range(len(first)) if are_coded(column(later, at))]
    units = [at for at in numeric if at in filled and not DIGITS.search(filled[at]) and folded(filled[at]) not in GAPS]
    return bool(units) and all(at in units or _BRACKETED.fullmatch(text) for at, text in filled.items())


def _restates_the_names(names: Sequence[str], first: Cells, later: Sequence[Cells]) -> bool:
    """Whether the row says 'Start Date' under 'StartDate', or names every column of numbers in words."""
    coded = [at for at in range(len(names)) if are_coded(column(later, at))]
    repeated = [at for at, name in enumerate(names) if _squeezed(name) and _squeezed(name) == _squeezed(first[at])]
    if len(repeated) > 1 or set(repeated) & set(coded):
        return True
    # Where the columns have codes such as Q1, a row that lacks an id has the questions.
    has_ids = 0 in coded and not is_question_code(names[0]) and len(column(later, 0)) == len(later)
    if any(map(is_question_code, names)) and (repeated or (has_ids and not _CODED.search(cell_text(first[0])))):
        return True
    asked = [at for at in coded if is_question_code(names[at]) and cell_text(first[at]).rstrip().endswith("?")]
    if any(count_words(first[at]) >= WORDS_IN_A_TEXT for at in asked):
        return True
    if any(map(is_name_of_texts, map(cell_text, first))) and coded and all(count_words(first[at]) for at in coded):
        return True
    described = {folded(first[at]) for at in coded if count_words(first[at]) > 1}
    return len(later) >= ROWS_FOR_A_PATTERN and len(described) > 1 and not any(is_blank(first[at]) for at in coded)


def _names_the_choices(names: Sequence[str], first: Cells, later: Sequence[Cells]) -> bool:
    """Whether the row lacks the id that every record has, and names the kinds or the choices of the questions."""
    if not is_blank(first[0]) or any(is_blank(row[0]) for row in later):
        return False
    # A question with several choices is named over the first of them alone.
    choices = [at for at in range(1, len(names)) if not names[at].strip()]
    named = bool(choices) and not any(is_blank(first[at]) for at in choices) and are_coded(column(later, 0))
    # pandas repeats the name of a group of columns over each of them.
    grouped = not names[0].strip() and len(set(names)) < len(names) and looks_like_names(first)
    return named or grouped or "response" in map(folded, first)


def column(rows: Sequence[Cells], at: int) -> list[str]:
    return [cell_text(row[at]).strip() for row in rows if at < len(row) and not is_blank(row[at])]


def are_coded(cells: list[str]) -> bool:
    """Whether they are numbers, dates, ids or addresses."""
    coded = sum(bool(_CODED.search(cell)) and count_words(cell) < WORDS_IN_A_TEXT for cell in cells)
    return bool(cells) and coded >= 0.9 * len(cells)


def _squeezed(cell: object) -> str:
    return "".join(filter(str.isalnum, folded(cell)))
