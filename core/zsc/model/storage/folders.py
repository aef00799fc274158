"""Saved models: a folder with one JSON file and one safetensors file."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import safetensors.numpy
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from zsc.contract.errors import ZscError
from zsc.contract.task import Array
from zsc.model.model import Model, check_format
from zsc.runtime.atomic import finish_replacing, written_whole
from zsc.runtime.model_folder import ARRAYS, DESCRIPTION, QUESTIONS, check_model_folder

Place: TypeAlias = list[int | str]


def save(model: Model, folder: Path) -> None:
    check_model_folder(folder)
    check_parts_are_named(model)
    with written_whole(folder) as draft:
        draft.mkdir()
        write(model, draft)


def check_parts_are_named(model: Model) -> None:
    for name, part in model.recipe.objects.items():
        raise ZscError(
            f"The part {type(part).__name__} ({name}) came as an object, which a saved model could not find again. "
            "Offer its class in a plugin, or pickle the classifier."
        )


def write(model: Model, folder: Path) -> None:
    """In model.json each array is null, and `array_places` has the path to each."""
    arrays: list[tuple[Place, Array]] = []
    content = model.content() | {"states": _without_arrays(model.states, [], arrays)}
    # safetensors writes an array's memory as it lies.
    tensors = safetensors.numpy.save({str(at): np.asarray(array, order="C") for at, (_, array) in enumerate(arrays)})
    content |= {"array_places": [place for place, _ in arrays], "arrays_sha256": hashlib.sha256(tensors).hexdigest()}
    content = json.loads(json.dumps(content, default=as_json))
    content["sha256"] = _digest(content)
    (folder / ARRAYS).write_bytes(tensors)
    text = json.dumps(content, indent=1, ensure_ascii=False)
    (folder / DESCRIPTION).write_bytes(f"{text}\n".encode(errors="backslashreplace"))


def load(folder: Path, plugins: tuple[Path, ...] = ()) -> Model:
    finish_replacing(folder)
    if (folder / QUESTIONS).is_file() and (each := sorted(str(one.parent) for one in folder.glob(f"*/{DESCRIPTION}"))):
        raise ZscError(f"{folder} holds a model for each of its questions. Give one of them: {', '.join(each)}.")
    if not (folder / DESCRIPTION).is_file():
        raise ZscError(f"{folder} is no saved model: it has no {DESCRIPTION}. Give a folder in which zsc saved one.")
    try:
        content = json.loads((folder / DESCRIPTION).read_bytes())
        check_format(content)
        if not _is_as_saved(content):
            raise ValueError("it is not as it was saved")
        _put_arrays_back(content, (folder / ARRAYS).read_bytes())
        return Model.from_content(content, plugins=plugins)
    except ZscError:
        raise
    except ValidationError as error:
        raise damaged(folder, f"it has no valid {error.errors()[0]['loc'][0]}") from error
    except KeyError as error:
        raise damaged(folder, f"it has no valid {error.args[0]}") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(folder, str(error)) from error


def damaged(folder: Path, reason: str) -> ZscError:
    return ZscError(
        f"The model in {folder / DESCRIPTION} is damaged ({reason}). Restore the folder from a copy, or fit it again."
    )


def _is_as_saved(content: dict[str, Any]) -> bool:
    """Format 1 has no digest, and format 2 has one of only what was learnt."""
    if "sha256" in content or content["format_version"] > 2:
        return bool(content.pop("sha256") == _digest(content))
    learnt = [len(content["labels"]), content["states"], content["array_places"]]
    return bool(content["format_version"] == 1 or content["states_sha256"] == _digest(learnt))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _without_arrays(value: Any, place: Place, arrays: list[tuple[Place, Array]]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append((place, value))
        return None
    if isinstance(value, Mapping):
        return {key: _without_arrays(item, [*place, key], arrays) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_arrays(item, [*place, index], arrays) for index, item in enumerate(value)]
    return value


def _put_arrays_back(content: Mapping[str, Any], tensors: bytes) -> None:
    if hashlib.sha256(tensors).hexdigest() != content["arrays_sha256"]:
        raise ValueError(f"{ARRAYS} is not the file that was saved")
    arrays = safetensors.numpy.load(tensors)
    for index, (*path, last) in enumerate(content["array_places"]):
        holder = content["states"]
        for step in path:
            holder = holder[step]
        holder[last] = arrays[str(index)]


def as_json(value: Any) -> Any:
    """A plugin's option can have any type that pydantic reads, such as a date or an enum."""
    return value.item() if isinstance(value, np.generic) else to_jsonable_python(value)
