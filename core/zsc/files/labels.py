"""Labels files: a class a line, a TOML table a class, or a row a class."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import tomli_w

from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.task import Label
from zsc.files import limits
from zsc.files.cells import cell_text, folded, is_blank, label_text, listed, quoted
from zsc.files.reading import read_table
from zsc.files.source import ReadOptions, Source
from zsc.model.labels import MAX_LABELS
from zsc.runtime.atomic import written_whole
from zsc.runtime.console import notice

_FIELDS = ("names", "description", "words")
_ID_COLUMNS = ("label", "class", "category", "name", "id")
_TOML_EXAMPLE = 'Give each label a table, as in [sports] and then names = ["sport", "athletics"].'


def read_labels(path: Path, options: ReadOptions) -> list[Label]:
    """The labels as the file gives them, in its order."""
    # TOML is UTF-8 by definition, whatever the other files are in.
    source = Source(path, None if path.suffix.lower() == ".toml" else options.encoding)
    if source.path.stat().st_size > limits.LABELS_FILE_BYTES:
        raise ZscError(
            f"{source.name} is over the limit of {limits.LABELS_FILE_BYTES >> 20} MB for a labels file. "
            "Check that it is the list of classes, not the texts."
        )
    if source.suffix == ".toml":
        found = _from_toml(source)
    elif source.suffix in ("", ".txt") and not _has_header(source):
        found = _from_lines(source)
    else:
        found = _from_sheet(source, options.sheet)

    labels = list(islice(found, MAX_LABELS + 1))
    if not labels:
        raise source.empty()
    if len(labels) > MAX_LABELS:
        raise ZscError(
            f"{source.name} has more than the limit of {MAX_LABELS:,} labels. "
            "Check that it is the list of classes, not the texts."
        )
    return labels


def write_labels(path: Path, labels: Sequence[Label]) -> None:
    """As TOML."""
    tables = {label.id: {key: getattr(label, key) for key in _FIELDS if getattr(label, key)} for label in labels}
    with written_whole(path) as draft:
        draft.write_bytes(tomli_w.dumps(tables).encode())


def _has_header(source: Source) -> bool:
    """Whether a text file is a sheet that was saved as text."""
    lines = [line for line in islice(source.lines(), 10) if line.strip()]
    return any(
        folded(cell) == "label" and (position == 0 or "\t" in line.strip())
        for position, line in enumerate(lines)
        for cell in line.split("\t")
    )


def _from_lines(source: Source) -> Iterator[Label]:
    for line in source.lines():
        if label := line.strip():
            names = _pieces(label, ",")
            yield Label(label, () if names == (label,) else names)


def _from_toml(source: Source) -> Iterator[Label]:
    source.encoding_fix = "Save it as UTF-8."
    try:
        tables = tomllib.loads("".join(source.lines()))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ZscError(f"{source.name} is not valid TOML: {error}.\n{_TOML_EXAMPLE}") from error
    for label, table in tables.items():
        where = f"{source.name} gives {quoted(label)}"
        if not isinstance(table, dict):
            raise ZscError(f"{where} a value where a table belongs.\n{_TOML_EXAMPLE}")
        fields: dict[str, Any] = {}
        for key, value in table.items():
            _check_field(where, label, key, value)
            if fields.setdefault(folded(key), value) != value:
                raise ZscError(f"{where} the key {folded(key)!r} twice. Keep one.")
        yield _label(label.strip(), fields)


def _check_field(where: str, label: str, key: str, value: Any) -> None:
    if isinstance(value, dict):
        raise ZscError(f'{where} the inner table {quoted(key)}. Quote a label that has a dot: ["{label}.{key}"].')
    if folded(key) not in _FIELDS:
        raise ZscError(
            f"{where} the unknown key {quoted(key)}.{did_you_mean(key, _FIELDS)} The keys are {listed(_FIELDS)}."
        )
    takes_list = folded(key) != "description"
    if not all(isinstance(item, str) for item in (value if takes_list and isinstance(value, list) else [value])):
        raise ZscError(f"{where} the {key} {quoted(value)}. Write {'each as ' if takes_list else ''}text in quotes.")


def _from_sheet(source: Source, sheet: str | None) -> Iterator[Label]:
    table = read_table(source, sheet, [*_ID_COLUMNS, *_FIELDS])
    id_name = next((name for name in (*_ID_COLUMNS, "labels") if table.matching(name)), None)
    if id_name is None:
        raise ZscError(
            f"{table.name} has no column 'label'; its header holds {listed(table.columns)}.\n"
            "Add a header row that names the classes' column 'label'."
        )
    id_column = table.column(id_name, "--labels-file")
    columns = {key: table.column(key, "--labels-file") for key in _FIELDS if table.matching(key)}
    used = {id_column, *columns.values()}
    if unused := [name for index, name in enumerate(table.columns) if index not in used and name.strip()]:
        notice(f"Not using {listed(unused)} in {table.name}: beside the label, zsc reads {listed(_FIELDS)}.")

    for row in table.rows():
        fields = {key: row[column] for key, column in columns.items() if not is_blank(row[column])}
        if label := label_text(row[id_column]):
            yield _label(label, fields)
        elif fields:
            raise ZscError(
                f"{table.name} has a row with no label, beside {quoted(next(iter(fields.values())))}. "
                "Fill in its label, or delete the row."
            )


def _label(label: str, fields: dict[str, Any]) -> Label:
    names, words = (_pieces(fields.get(key), r"[,;|\r\n]") for key in ("names", "words"))
    return Label(label, names, cell_text(fields.get("description")).strip(), words)


def _pieces(value: Any, separators: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else re.split(separators, label_text(value))
    return tuple(filter(None, map(label_text, items)))
