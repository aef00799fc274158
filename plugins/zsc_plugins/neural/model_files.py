"""Which files make up a model, and which of them a folder lacks."""

import json
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import zsc

SMALL_FILES = ["*.json", "*.txt", "*.model"]
# In the order in which transformers prefers them. An index names the files that the weights are split over.
WEIGHT_FILES = [
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
]
_TOKENIZER_FILES = ["tokenizer.json", "tekken.json", "vocab.*", "*.model"]


class Module(NamedTuple):
    """One step of a sentence-transformers model, such as its pooling, and the folder that has the step's files."""

    type: str
    path: PurePosixPath

    @property
    def kind(self) -> str:
        return self.type.rpartition(".")[2]


def read_settings(file: Path, shape: type = dict) -> Any:
    """The content of a JSON file, or an empty `shape` if there is no such file."""
    try:
        content = json.loads(file.read_bytes()) if file.exists() else shape()
    except (ValueError, RecursionError) as error:
        raise damaged(file, str(error)) from error
    if not isinstance(content, shape):
        raise damaged(file, f"it should hold a JSON {'object' if shape is dict else 'list'}")
    return content


def damaged(file: Path, reason: str) -> zsc.ZscError:
    return zsc.ZscError(f"The model's file {file} is damaged ({reason}). {how_to_replace(file)}")


def how_to_replace(path: Path) -> str:
    """A file in the hub's cache is a link, so deleting only the file would bring the same content back."""
    for folder in path.parents:
        if folder.name == "snapshots" and folder.parent.name.startswith("models--"):
            return f"Delete the folder {folder.parent}, and zsc will download the model again."
    return "Copy the whole model again, with all its subfolders."


def modules_in(folder: Path) -> list[Module]:
    file = folder / "modules.json"
    try:
        return [Module(str(entry["type"]), PurePosixPath(entry.get("path", ""))) for entry in read_settings(file, list)]
    except (LookupError, TypeError) as error:
        raise damaged(file, "each module needs a type and a path") from error


def weight_files(folder: Path, place: PurePosixPath, exists: Callable[[str], bool]) -> list[str]:
    """The files with the weights of the module at `place`, in the first format that `exists`."""
    name = next((name for name in WEIGHT_FILES if exists(str(place / name))), WEIGHT_FILES[0])
    if not name.endswith(".index.json"):
        return [str(place / name)]
    shards = read_settings(folder / place / name).get("weight_map")
    if not shards or not isinstance(shards, dict):
        raise damaged(folder / place / name, "it has no weight_map")
    return sorted({str(place / str(shard)) for shard in shards.values()})


def missing_files(folder: Path, with_pooling: bool) -> list[str]:
    """The files that the model cannot run without, as far as those in the folder tell."""

    def exists(file: str) -> bool:
        return (folder / file).is_file()

    def missing_weights(place: PurePosixPath) -> list[str]:
        return [file for file in weight_files(folder, place, exists) if not exists(file)]

    missing = [] if exists("config.json") else ["config.json"]
    if not any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES):
        missing.append(_TOKENIZER_FILES[0])
    missing += missing_weights(PurePosixPath())
    for module in modules_in(folder) if with_pooling else []:
        if module.kind in ("Pooling", "Dense") and not exists(settings := str(module.path / "config.json")):
            missing.append(settings)
        if module.kind == "Dense":
            missing += missing_weights(module.path)
    return missing
