"""Labels files that are plain lists, with a line for each class."""

import re
from collections.abc import Iterator
from itertools import islice

from zsc.contract.errors import ZscError
from zsc.contract.task import Label
from zsc.files.cells import count_words, folded, label_text, quoted
from zsc.files.sheets.label_levels import is_level
from zsc.files.sheets.label_sheets import CLASS_COLUMNS, FIELDS, PLAIN_HEADERS, names_the_classes
from zsc.files.source import Source
from zsc.model.labels.checking import MAX_LABELS

_TITLE_LINES = 10
_WORDS_IN_A_NAME = 2
_HEADING = re.compile(r"#+ +[^\W\d].*|.*:")
_BULLET = re.compile(r"[-*\u2022\u2013]\s+(.+)")
_IN_QUOTES = re.compile(r'"([^"]+)"|\'([^\']+)\'')
_NUMBERED = re.compile(r"\d+[.)]\s+(.+)")


def has_header(source: Source) -> bool:
    """Whether a text file is a table that was saved as text."""
    lines = [line.strip() for line in islice(source.lines(), _TITLE_LINES) if line.strip()]
    if lines and folded(lines[0]) in PLAIN_HEADERS and not any(map(_BULLET.fullmatch, lines)):
        return True
    for position, line in enumerate(lines):
        cells = [folded(cell).strip('"') for cell in re.split("[,;|\t]", line.removesuffix(","))]
        known = [cell for cell in cells if cell in (*CLASS_COLUMNS, *FIELDS) or names_the_classes(cell)]
        if len(cells) > 1 and all(map(is_level, cells[:2])):
            return True
        # "name, address" is a class with two names, but "name, description" and "label,notes" are headers.
        unspaced = "\t" in line or (position == 0 and ", " not in line)
        if len(cells) > 1 and (len(known) > 1 or "label" in known or (known and unspaced)):
            return True
    return False


def labels_in_lines(source: Source) -> Iterator[Label]:
    """A list may come from a document or a chat, with its heading, bullets or quotes."""
    lines = list(islice(_filled_lines(source), MAX_LABELS + 2))
    if len(lines) > 2 and _is_heading(lines[0]) and not all(map(_is_heading, lines[1:])):
        source.remark(f"{quoted(lines.pop(0))} is read as the heading of {source.name}, and not as a class.")
    elif lines and folded(lines[0]) in CLASS_COLUMNS:
        doubt = f"{quoted(lines[0])} in {source.name} is read as a class. If it is a header, change it to 'label'."
        source.remark(doubt, warning=True)
    lines = [line.removesuffix(",").rstrip() or line for line in lines]
    lines = _within(_IN_QUOTES, _within(_BULLET, lines))
    _check_is_a_list(source, lines[:_TITLE_LINES])
    # A number may be the class's code, so it stays in the output, but it is no part of the name.
    for label, spelt in zip(lines, _within(_NUMBERED, lines), strict=True):
        names = tuple(filter(None, map(label_text, spelt.split(","))))
        yield Label(label, () if names == (label,) else names)


def _filled_lines(source: Source) -> Iterator[str]:
    for number, line in enumerate(source.lines(), 1):
        # A word processor puts a tab after a bullet or a number.
        label = re.sub(r"^([-*\u2022\u2013]|\d+[.)])\t", r"\1 ", line.strip())
        if "\t" in label or re.match(r'\[\s*(["{]|$)|\{\s*("|$)', label):
            raise ZscError(
                f"{source.name}, line {number}, looks like a row of a table or like JSON: {quoted(label)}.\n"
                "Keep one class on each line, or add a header row that names the classes' column 'label'. "
                "Give a JSON file a name that ends in .json."
            )
        if label:
            yield label


def _is_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line)) or folded(line) in PLAIN_HEADERS or names_the_classes(line)


def _within(marks: re.Pattern[str], lines: list[str]) -> list[str]:
    """The lines without their marks, if each has them."""
    found = [match[match.lastindex or 0].strip() for match in map(marks.fullmatch, lines) if match]
    return found if len(found) == len(lines) and all(found) else lines


def _check_is_a_list(source: Source, lines: list[str]) -> None:
    """A class's names have commas between them, but the same separators in every line, with no space, mean a table."""
    if len(lines) == 1 and re.search("[,;|]", lines[0]):
        source.remark(
            f"{source.name} has one line, so it has one class. If those are several, give each a line of its own.",
            warning=True,
        )
    for separator in ",;|":
        rows = [re.split(f"[{separator}](?! )", line) for line in lines]
        if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
            continue
        message = (
            f"{source.name} looks like a table with no column 'label': {quoted(lines[0])}.\n"
            "Give it a header row such as label,description. If each line is one class, put a space after each "
            f"{separator!r}."
        )
        if all(row[0].isdigit() for row in rows[1:]) or any(count_words(row[-1]) > _WORDS_IN_A_NAME for row in rows):
            raise ZscError(message)
        source.remark(message, warning=True)
