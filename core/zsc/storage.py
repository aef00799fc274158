"""Saved models: a folder with one JSON file and one safetensors file."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter, ValidationError

from zsc.atomic import written_whole
from zsc.decisions import Rules
from zsc.errors import ZscError
from zsc.pipeline import Fitted
from zsc.protocols import ModelInfo
from zsc.task import Array, Label, Word

FORMAT = "zsc model"
FORMAT_VERSION = 1
_DESCRIPTION, _ARRAYS = "model.json", "arrays.safetensors"
# What file managers leave in a folder that they have shown.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Saved:
    """A fit, with the options that it was made under."""

    fitted: Fitted
    rules: Rules
    balanced: bool
    seed: int
    fit_rows: int
    text_columns: list[str]


@dataclass(frozen=True)
class _Description:
    """The content of model.json. In `states`, each array is null; `array_places` has the path to each."""

    format: str
    format_version: int
    recipe: dict[str, Any]
    labels: list[Label]
    words: dict[str, list[Word]]
    models: dict[str, dict[str, str]]
    known: dict[str, list[str]]
    rules: Rules
    balanced: bool
    seed: int
    fit_rows: int
    text_columns: list[str]
    states: list[dict[str, Any]]
    array_places: list[list[int | str]]
    arrays_sha256: str


def check_model_folder(folder: Path) -> None:
    """Refuse a place where saving would fail, or would replace anything but a saved model."""
    folder = folder.resolve()
    if not folder.parent.is_dir() or not os.access(folder.parent, os.W_OK):
        raise ZscError(
            f"Cannot save the model in {folder.parent}: it is no folder that you can write to. Choose another."
        )
    if not folder.exists():
        return
    content = {entry.name for entry in folder.iterdir()} - _LITTER if folder.is_dir() else {folder.name}
    ours = folder.is_dir() and content <= {_DESCRIPTION, _ARRAYS} and _says_it_is_ours(folder / _DESCRIPTION)
    if (content and not ours) or folder == Path.cwd():
        raise ZscError(f"{folder} exists and is not just a zsc model, so saving would destroy it. Choose a new folder.")


def save(saved: Saved, folder: Path) -> None:
    check_model_folder(folder)
    fitted = saved.fitted
    arrays: list[tuple[list[int | str], Array]] = []
    states = _without_arrays(fitted.states, [], arrays)
    with written_whole(folder) as draft:
        draft.mkdir()
        # safetensors writes an array's memory as it lies.
        tensors = safetensors.numpy.save(
            {str(index): np.asarray(array, order="C") for index, (_, array) in enumerate(arrays)}
        )
        (draft / _ARRAYS).write_bytes(tensors)
        description = _Description(
            format=FORMAT,
            format_version=FORMAT_VERSION,
            recipe=fitted.recipe,
            labels=fitted.labels,
            words=fitted.words,
            models={name: info._asdict() for name, info in fitted.models.items()},
            known=fitted.known,
            rules=saved.rules,
            balanced=saved.balanced,
            seed=saved.seed,
            fit_rows=saved.fit_rows,
            text_columns=saved.text_columns,
            states=states,
            array_places=[place for place, _ in arrays],
            arrays_sha256=hashlib.sha256(tensors).hexdigest(),
        )
        (draft / _DESCRIPTION).write_bytes(TypeAdapter(_Description).dump_json(description, indent=1) + b"\n")


def load(folder: Path) -> Saved:
    if not (folder / _DESCRIPTION).is_file():
        raise ZscError(f"{folder} is no saved model: it has no {_DESCRIPTION}. Give a folder made by --save.")
    try:
        content = json.loads((folder / _DESCRIPTION).read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise ZscError(
                f"The model {folder} is in format {content['format_version']}, newer than this zsc reads "
                f"({FORMAT_VERSION}). Upgrade zsc."
            )
        return _from_description(TypeAdapter(_Description).validate_python(content), (folder / _ARRAYS).read_bytes())
    except ZscError:
        raise
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        if isinstance(error, ValidationError):
            reason = f"{_DESCRIPTION} has no valid {error.errors()[0]['loc'][0]}"
        else:
            reason = f"{type(error).__name__}: {error}"
        raise ZscError(f"The model {folder} is damaged ({reason}). Restore it from a copy, or fit it again.") from error


def _from_description(described: _Description, tensors: bytes) -> Saved:
    if hashlib.sha256(tensors).hexdigest() != described.arrays_sha256:
        raise ValueError(f"{_ARRAYS} is not the file that was saved")
    arrays = safetensors.numpy.load(tensors)
    for index, (*path, last) in enumerate(described.array_places):
        holder: Any = described.states
        for step in path:
            holder = holder[step]
        holder[last] = arrays[str(index)]
    if len(described.states) != 1 + (described.recipe["clusterer"] != "none") or "extends" in described.recipe:
        raise ValueError("its recipe does not match what was learnt")
    models = {name: ModelInfo(**info) for name, info in described.models.items()}
    fitted = Fitted(
        described.recipe, described.labels, described.words, list(described.states), models, described.known
    )
    return Saved(
        fitted, described.rules, described.balanced, described.seed, described.fit_rows, described.text_columns
    )


def _without_arrays(value: Any, place: list[int | str], arrays: list[tuple[list[int | str], Array]]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append((place, value))
        return None
    if isinstance(value, dict):
        return {key: _without_arrays(item, [*place, key], arrays) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_arrays(item, [*place, index], arrays) for index, item in enumerate(value)]
    return value


def _says_it_is_ours(description: Path) -> bool:
    try:
        return bool(json.loads(description.read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError):
        return False
