"""Labels files: a line for each class, a TOML table for each, or a row for each."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import tomli_w

from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.task import Label
from zsc.files import limits
from zsc.files.cells import cell_text, folded, label_text, listed, quoted
from zsc.files.destination import check_destination
from zsc.files.formats.json_reader import json_records
from zsc.files.sheets.label_lines import has_header, labels_in_lines
from zsc.files.sheets.label_sheets import CLASS_COLUMNS, FIELDS, labels_in_sheet
from zsc.files.source import ReadOptions, Source
from zsc.model.labels.checking import MAX_LABELS
from zsc.runtime.user_files import replacing

_TOML_EXAMPLE = 'Give each label a table, as in [sports] and then names = ["sport", "athletics"].'
_NOT_THE_TEXTS = "Check that it is the list of classes, and not the texts."


def read_labels(file: Path | str, *, sheet: str | None = None, encoding: str | None = None) -> list[Label]:
    """The classes in a labels file, in its order. `sheet` names a worksheet, and text is UTF-8 by default."""
    source = Source(Path(file), ReadOptions(encoding, sheet, holds="labels"))
    with source.opened() as stream:
        if len(stream.read(limits.LABELS_FILE_BYTES + 1)) > limits.LABELS_FILE_BYTES:
            raise ZscError(
                f"{source.name} is over the limit of {limits.LABELS_FILE_BYTES >> 20} MB for a labels file. "
                f"{_NOT_THE_TEXTS}"
            )
    is_text = source.suffix in ("", ".txt")
    if source.suffix == ".toml":
        found = _from_tables(source, _toml_tables(source))
    elif source.suffix == ".json" and (tables := _json_tables(source)):
        found = _from_tables(source, tables)
    elif is_text and not has_header(source):
        found = labels_in_lines(source)
    else:
        if is_text:
            source = source.read_as(replace(source.options, format="csv"))
        found = (_label(label, fields) for label, fields in labels_in_sheet(source))

    labels = list(islice(found, MAX_LABELS + 1))
    if not labels:
        raise source.empty()
    if len(labels) > MAX_LABELS:
        raise ZscError(f"{source.name} has more than the limit of {MAX_LABELS:,} labels. {_NOT_THE_TEXTS}")
    source.speak()
    return labels


def write_labels(labels: Iterable[Label | str], file: Path | str, *, overwrite: bool = False) -> None:
    """Write the classes as a TOML file that `read_labels` reads. Only `overwrite` replaces a file that was edited."""
    check_labels_path(Path(file), [], overwrite=overwrite)
    given = [Label(label) if isinstance(label, str) else label for label in labels]
    tables = {label.id: {key: getattr(label, key) for key in FIELDS if getattr(label, key)} for label in given}
    with replacing(Path(file), overwrite=overwrite) as draft:
        draft.write_bytes(tomli_w.dumps(tables).encode(errors="replace"))


def check_labels_path(path: Path, inputs: Iterable[Path], *, overwrite: bool) -> None:
    if path.suffix.lower() != ".toml":
        raise ZscError(f"zsc writes a labels file as TOML, so name it {path.stem}.toml.")
    check_destination(path, inputs, overwrite=overwrite)


def _toml_tables(source: Source) -> dict[str, Any]:
    text = "".join(source.lines())
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ZscError(f"{source.name} is not valid TOML: {error}.\n{_TOML_EXAMPLE}") from error


def _json_tables(source: Source) -> dict[str, Any] | None:
    """The classes of a file that is one object, as in {"sports": {"words": [...]}} or {"labels": ["sports"]}."""
    records = list(islice(json_records(source), 2))
    if len(records) != 1:
        return None
    values = list(records[0].values())
    if len(values) == 1 and isinstance(values[0], list) and all(isinstance(item, str) for item in values[0]):
        return {label: {} for label in values[0]}
    if all(isinstance(value, dict) for value in values):
        return records[0]
    if len(values) < 2 or any(folded(key) in (*CLASS_COLUMNS, *FIELDS) for key in records[0]):
        return None
    return {label: _table_for(label, value) for label, value in records[0].items()}


def _table_for(label: str, value: Any) -> Any:
    """What a value says of its key, as in {"0": "sports"}, {"sports": 0} or {"sports": ["goal", "league"]}."""
    if isinstance(value, str | list) and label.isdigit():
        return {"names": value}
    if isinstance(value, str | list):
        return {"description" if isinstance(value, str) else "words": value}
    return value if isinstance(value, dict) else {}


def _from_tables(source: Source, tables: dict[str, Any]) -> Iterator[Label]:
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
    if folded(key) not in FIELDS:
        raise ZscError(
            f"{where} the unknown key {quoted(key)}.{did_you_mean(key, FIELDS)} The keys are {listed(FIELDS)}."
        )
    takes_list = folded(key) != "description"
    if not all(isinstance(item, str) for item in (value if takes_list and isinstance(value, list) else [value])):
        raise ZscError(f"{where} the {key} {quoted(value)}. Write {'each as ' if takes_list else ''}text in quotes.")


def _label(label: str, fields: dict[str, Any]) -> Label:
    names, words = (_pieces(fields.get(key), r"[,;|\r\n]") for key in ("names", "words"))
    # A text has commas of its own.
    texts = _pieces(fields.get("texts"), r"[|\r\n]")
    return Label(label, names, cell_text(fields.get("description")).strip(), words, texts)


def _pieces(value: Any, separators: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else re.split(separators, label_text(value))
    return tuple(filter(None, map(label_text, items)))
