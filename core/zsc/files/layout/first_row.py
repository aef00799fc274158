"""Where a table begins: is its first row a header or a record, and is what stands above it a title?"""

import re
from collections.abc import Sequence
from typing import Any, Literal

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import cell_text, count_words, folded, quoted
from zsc.files.layout.header import (
    MOST_NOTES,
    ROWS_COMPARED,
    WORDS_IN_A_TEXT,
    Cells,
    Header,
    extent,
    has_numbers,
    is_metadata,
    is_note,
)
from zsc.files.layout.header_checks import (
    DIGITS,
    GAPS,
    ROWS_FOR_A_PATTERN,
    are_coded,
    column,
    count_subheaders,
    repeats,
)
from zsc.files.layout.names import (
    is_heading,
    is_name_of_texts,
    is_own_heading,
    is_prompt,
    may_name_a_text,
    names_a_text,
    names_something_else,
    speaks_of_oneself,
)
from zsc.files.layout.other_rows import is_total
from zsc.files.source import Source

_WORDS_IN_A_SENTENCE = 5
_SHORTEST_HASH = 7
_SENTENCE_END = re.compile(r"[.!?\u3002]\W*$")


def has_header(source: Source, name: str, rows: Sequence[Cells], header: Header) -> bool:
    """Whether the row at which the table begins is a header: it is, unless it is plainly a record."""
    options = source.options
    if options.header_rows is not None or header.named or options.holds != "texts":
        return options.header_rows != 0
    top, *below = (row for row in rows[header.position :] if extent(row))
    verdict = judge_first_row(top, below)
    if verdict == "header" and extent(top) == 1 and below and not is_name_of_texts(cell_text(top[0])):
        # No other column bears it out.
        source.remark(
            f"{quoted(top[0])} is read as the header of {name}, and gets no label.",
            Remedy("If it is a text, add $header_rows.", header_rows=0),
        )
    if verdict != "record":
        return True
    source.remark(
        f"Row {header.position + 1} of {name} is like the rows below it, so it is read as a record, and the columns "
        "are named column_1 and so on.",
        Remedy("If it is the header, add $header_rows.", header_rows=1),
    )
    return False


def titles_above(
    source: Source, name: str, rows: Sequence[Cells], header: Header, width: int, expect: Sequence[str]
) -> list[list[Any]]:
    """The rows above the table, from the first that holds something, each with a cell for each of its columns."""
    top, above = rows[header.position], rows[: header.position]
    if not (filled := [row for row in above if extent(row)]):
        return []
    if extent(top) == 1:
        set_apart = not extent(above[-1]) and len(filled) <= MOST_NOTES
        several = not set_apart and sum(not is_metadata(row) for row in filled) > 1
        doubtful = several or speaks_of_oneself(cell_text(filled[0][0]))
    else:
        whole = (row for row in filled if extent(row) == extent(top) and not is_note(row))
        doubtful = any(judge_first_row(row, rows[header.position + 1 :]) == "record" for row in whole)
    if doubtful and set(map(folded, expect)).isdisjoint(map(folded, top)):
        fix = "Or name a column of the true header with $text_columns, or add $header_rows if there is none."
        raise ZscError(
            f"Row {header.position + 1} of {name} looks like a header, but what stands above it, from "
            f"{quoted(filled[0][0])} on, may be records.\nPut the header in the first row.",
            source.offering(Remedy(fix, text_columns=..., header_rows=0)),
        )
    source.remark(
        f"The table in {name} begins in row {header.position + 1}. What stands above it is taken to be a title, and "
        "gets no label.",
        source.offering(Remedy("If every row is a record, add $header_rows.", header_rows=0)),
    )
    return [_fitted(row[: extent(row)], width) for row in above[above.index(filled[0]) :]]


def judge_first_row(top: Cells, below: Sequence[Cells]) -> Literal["header", "record", "doubt"]:
    """Whether the row names the columns or is one more record, going by the wordiest column and by the others."""
    others = (row for row in below[:ROWS_COMPARED] if not repeats(top, row) and not is_total(row))
    # Notes would hide that a column holds only ids.
    body = [row for row in others if extent(row) >= min(extent(top), 2)]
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
    if subheaders or weight > 0:
        return "header"
    # In a single column, a row that alone is no finished sentence is not plainly one more of them.
    unfinished = not beside and not _SENTENCE_END.search(first[-20:]) and _are_sentences(texts)
    return "record" if weight < 0 and not unfinished else "doubt"


def header_evidence(names: Sequence[str], body: Sequence[Cells], among: Sequence[int] | None = None) -> int:
    """How many more columns speak for the names being a header than for their being one more record."""
    return sum(_vote(names[at].strip(), column(body, at)) for at in (range(len(names)) if among is None else among))


def _weigh_text(first: str, texts: list[str]) -> int:
    """1 if the cell names the texts below it, 0 if it may, -1 if it reads as one of them, and -2 if it plainly does."""
    words = count_words(first)
    questions = sum(text.endswith("?") for text in texts)
    among_questions = first.endswith("?") and questions >= max(ROWS_FOR_A_PATTERN, len(texts) / 5)
    if not first or (among_questions and not is_prompt(first)):
        return -2 * speaks_of_oneself(first)
    if not words or not any(map(count_words, texts)) or is_heading(first) or is_own_heading(first):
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


def _are_sentences(texts: list[str]) -> bool:
    return sum(bool(_SENTENCE_END.search(text[-20:])) for text in texts) >= 0.9 * len(texts)


def _is_unlike(name: str, cells: list[str]) -> bool:
    """Whether the cells are a few choices that do not include the name, or are all longer than its one word."""
    few_choices = len(set(cells)) * ROWS_FOR_A_PATTERN <= len(cells)
    return bool(cells) and (few_choices or count_words(name) == 1 < min(map(count_words, cells)))


def _vote(name: str, cells: list[str]) -> int:
    if not name or not cells or folded(name) in GAPS:
        return 0
    if not are_coded(cells):
        known = count_words(name) < WORDS_IN_A_TEXT and (names_something_else(name) or names_a_text(name))
        return -1 if name in cells else int(known or is_heading(name))
    # A year may head a column of small numbers.
    if name.isdigit() and len(name) > max(map(len, cells)) + 1:
        return 0
    # Ids such as hashes differ in shape, but not in length.
    as_long = len(name) >= _SHORTEST_HASH and len(name) in map(len, cells) and are_coded([name])
    return -1 if as_long or has_numbers([name]) or "@" in name or _shape(name) in map(_shape, cells) else 1


def _fitted(row: Cells, width: int) -> list[Any]:
    """Cells beyond the last column join it."""
    if len(row) > width:
        return [*row[: width - 1], ",".join(map(cell_text, row[width - 1 :]))]
    return [*row, *[None] * (width - len(row))]


def _shape(text: str) -> str:
    return DIGITS.sub("0", text)
