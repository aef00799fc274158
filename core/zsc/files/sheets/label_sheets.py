"""Labels files that are tables, with a row for each class."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files.cells import folded, is_blank, label_text, listed, quoted
from zsc.files.formats.detection import BY_SUFFIX
from zsc.files.formats.reading import read_table
from zsc.files.sheets.label_levels import joined_levels, level_columns
from zsc.files.source import Source
from zsc.files.table import Table
from zsc.model.labels.checking import MAX_LABELS

FIELDS = ("names", "description", "words", "texts")
# No class is likely to have one of these names, so a line that holds just one is a header.
PLAIN_HEADERS = ("label", "labels", "classes", "category", "categories", "topic", "topics", "theme", "themes")
# The classes are in the first of these columns that a table has.
CLASS_COLUMNS = tuple(
    dict.fromkeys(("label", "class", "category", "name", "id", *PLAIN_HEADERS, "intent", "tag", "code"))
)
_HEADERS = (*CLASS_COLUMNS, *FIELDS, "parent", "level 1")
_TITLE_ROWS = 5
_NAMES_THE_CLASSES = re.compile(r"(label|class|category|topic|theme|intent|tag)[ _.-]?(names?|text|title)")
_CODE = re.compile(r"[^\W\d]{0,3}[-_ ]?\d[\d._-]*|[A-Za-z]")


def names_the_classes(name: str) -> bool:
    """True of `Category name` and `label_text`."""
    return bool(_NAMES_THE_CLASSES.fullmatch(folded(name)))


def labels_in_sheet(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each class, with those of its fields that are filled in."""
    if (bare := _bare_list(source)) is not None:
        yield from ((label, {}) for label in bare)
        return
    table = read_table(source, _HEADERS)
    rows = list(islice(table.rows(), MAX_LABELS + 1))
    columns = {key: table.column(key) for key in FIELDS if table.matching(key)}
    with_words = [at for at in range(len(table.columns)) if at not in columns.values() and _has_words(rows, at)]
    headers = {at: table.columns[at] for at in with_words}
    classes = [at for at, name in headers.items() if folded(name) in CLASS_COLUMNS or names_the_classes(name)]
    if levels := level_columns(table, rows, with_words, classes):
        names = " > ".join(quoted(table.columns[column]) for column in levels)
        source.remark(f"The classes of {table.name} are read as the hierarchy {names}.")
        yield from ((label, _filled(row, columns)) for label, row in joined_levels(rows, levels))
        return
    if "names" not in columns and (meanings := _names_of_codes(table, rows)) is not None:
        columns["names"] = meanings
    class_column = _class_column(table, rows, columns)
    used = {class_column, *columns.values()}
    if unused := [name for index, name in enumerate(table.columns) if index not in used and name.strip()]:
        source.remark(
            f"The classes are the column {quoted(table.columns[class_column])} of {table.name}. zsc does not use "
            f"{listed(unused)}, since beside the classes it reads only {listed(FIELDS)}."
        )
    if table.is_sheet and len(table.columns) == 1 and not table.matching("label"):
        source.remark(f"{quoted(table.columns[0])} is read as the header of {table.name}, and not as a class.")
    for row in table.rows():
        fields = _filled(row, columns)
        if label := label_text(row[class_column]):
            yield label, fields
        elif fields:
            raise ZscError(
                f"{table.name} has a row with no label, beside {quoted(next(iter(fields.values())))}. "
                "Fill in its label, or delete the row."
            )


def _filled(row: list[Any], columns: dict[str, int]) -> dict[str, Any]:
    return {key: row[column] for key, column in columns.items() if not is_blank(row[column])}


def _bare_list(source: Source) -> list[str] | None:
    """The classes of a sheet that has only one column or only one row, and so needs no header."""
    if BY_SUFFIX.get(source.suffix) not in ("csv", "tsv", "xlsx"):
        return None
    with suppress(ZscError):
        headed = read_table(source.read_as(source.options), _HEADERS)
        if len(headed.columns) > 1 and any(map(headed.matching, _HEADERS)):
            return None
    table = read_table(source.read_as(replace(source.options, header_rows=0)), CLASS_COLUMNS)
    rows = [[label_text(cell) for cell in row if not is_blank(cell)] for row in islice(table.rows(), MAX_LABELS + 2)]
    rows = [row for row in rows if row]
    if len(rows) == 1 and not any(folded(cell) in CLASS_COLUMNS for cell in rows[0]):
        return rows[0]
    if len(table.columns) > 1 or not rows:
        return None
    cells = [row[0] for row in rows]
    if folded(cells[0]) in CLASS_COLUMNS or any(folded(cell) in PLAIN_HEADERS for cell in cells[:_TITLE_ROWS]):
        return None
    # pandas calls a column with no name 0.
    if names_the_classes(cells[0]) or (cells[0] == "0" and len(cells) > 1 and not _CODE.fullmatch(cells[1])):
        return None
    source.remark(
        f"{table.name} has no header that zsc knows, so its first row, {quoted(cells[0])}, is a class too. "
        "If it is a header, change it to 'label'.",
        warning=not set(re.split(r"[\W_]+", folded(cells[0]))).isdisjoint(PLAIN_HEADERS),
    )
    return cells


def _class_column(table: Table, rows: list[list[Any]], fields: dict[str, int]) -> int:
    """A column of codes such as 1, 2 and 3 holds the classes only if the table says what the codes mean."""
    has_words = partial(_has_words, rows)
    named = [table.column(name) for name in CLASS_COLUMNS if table.matching(name)]
    named += [at for at, name in enumerate(table.columns) if names_the_classes(name)]
    if len(table.columns) == 1:
        return 0
    # pandas and R put the rows' numbers in a column with no name.
    if not named and len(table.columns) == 2 and not table.columns[0].strip() and rows and not has_words(0):
        return 1
    if not named:
        raise ZscError(
            f"{table.name} has no column 'label'; its header holds {listed(table.columns)}.\n"
            "Add a header row that names the classes' column 'label'."
        )
    first = named[0]
    is_id = folded(table.columns[first]) in ("id", "code")
    abbreviated = is_id and len(named) > 1 and all(label_text(row[first]).isupper() for row in rows)
    if (has_words(first) and not abbreviated) or "names" in fields:
        return first
    others = [at for at in range(len(table.columns)) if at != first and at not in fields.values() and has_words(at)]
    likeliest = [at for at in named if at in others][:1] or others
    if len(likeliest) == 1 and is_id and (likeliest[0] in named or not fields):
        return likeliest[0]
    if others and (is_id or not fields):
        raise ZscError(
            f"The column {quoted(table.columns[first])} of {table.name} holds codes, which do not say what a class is "
            f"about.\nOf {listed(table.columns[at] for at in others)}, rename the one with the classes' names to "
            "'names'. The output will then have the codes."
        )
    return first


def _names_of_codes(table: Table, rows: list[list[Any]]) -> int | None:
    """The column that says what the codes in `label` mean, as `label_text` does in a published data set."""
    codes = table.matching("label")
    found = [at for at, name in enumerate(table.columns) if folded(name) == "name" or names_the_classes(name)]
    return found[0] if codes and len(found) == 1 and not _has_words(rows, codes[0]) else None


def _has_words(rows: list[list[Any]], column: int) -> bool:
    return any(not is_blank(row[column]) and not _CODE.fullmatch(label_text(row[column])) for row in rows)
