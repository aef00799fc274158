"""Finding a model's files: in a local folder, in the hub's cache, or by downloading them."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import zsc

_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ["*model.safetensors", "model-*.safetensors"], ["*pytorch_model*.bin"]
_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*"]
_TOKENIZER_FILES = ["tokenizer.json", "vocab.*", "*.model"]


@dataclass(frozen=True)
class Checkpoint:
    """A model on disk. The revision is the hub's commit, or a digest of a local folder's files."""

    name: str
    folder: Path
    revision: str

    def settings(self, file: str) -> Any:
        """The content of one of the model's JSON files; empty if it has no such file."""
        path = self.folder / file
        try:
            return json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError as error:
            raise zsc.ZscError(f"{path} is damaged ({error}). Fetch the model {self.name} again.") from error

    def derived(self, what: str, make: Callable[[Path], object]) -> Path:
        """Something that `make` works out from this model, once a machine."""
        return zsc.made_once(f"models/{self.revision}/{what}", make)


def find_checkpoint(model: Path | str, revision: str | None, *, with_pooling: bool = False) -> Checkpoint:
    folder = Path(model)
    if isinstance(model, str) and not folder.is_dir():
        return _from_hub(model, revision, with_pooling)
    if not (folder / "config.json").exists():
        raise zsc.ZscError(f"{folder} holds no model: it has no config.json. Give a model's folder or its hub name.")
    files = [file for pattern in _SMALL_FILES + _WEIGHTS[0] + _WEIGHTS[1] for file in sorted(folder.rglob(pattern))]
    return Checkpoint(str(model), folder, _digest(tuple((file, file.stat().st_mtime_ns) for file in files)))


@cache
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    digest = hashlib.sha256()
    for file, _modified in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:40]


@zsc.loaded_once
def _from_hub(name: str, revision: str | None, with_pooling: bool) -> Checkpoint:
    try:
        folder = _on_disk(name, revision, with_pooling) or _download(name, revision)
    except Exception as error:  # The hub's client raises its own errors, and those of its HTTP library.
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise zsc.ZscError(
            f"Cannot fetch the model {name!r}: {reason}\n"
            "Check the name and the network, or copy the model to a folder and give that as the option `model`."
        ) from error
    return Checkpoint(name, folder, folder.name)


def _on_disk(name: str, revision: str | None, with_pooling: bool) -> Path | None:
    """The model's folder in the hub's cache, if it is whole. This never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    # A copy that transformers fetched lacks the pooling settings, and must not pass for a model that has none.
    if with_pooling and not ((folder / "modules.json").exists() or _download_mark(folder).exists()):
        return None
    return folder if _has(folder, _TOKENIZER_FILES) and _has_weights(folder) else None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    zsc.notice(f"Downloading the model {name} from Hugging Face. This happens once.")
    # The weights come last, so that a folder which has them is whole.
    for patterns in (_SMALL_FILES, *_WEIGHTS):
        folder = Path(
            snapshot_download(name, revision=revision, allow_patterns=patterns, ignore_patterns=_OTHER_FORMATS)
        )
        if patterns is not _SMALL_FILES and _has_weights(folder):
            break
    else:
        raise FileNotFoundError("it has no safetensors or PyTorch weights.")
    _download_mark(folder).mkdir(parents=True, exist_ok=True)
    return folder


def _download_mark(snapshot: Path) -> Path:
    """Exists once zsc has fetched all of a snapshot. It lies in the hub's cache, and moves with the models."""
    return snapshot.parents[1] / ".zsc" / snapshot.name


def _has_weights(folder: Path) -> bool:
    for index in folder.glob("*.index.json"):
        if all((folder / shard).exists() for shard in json.loads(index.read_bytes())["weight_map"].values()):
            return True
    return _has(folder, ["model.safetensors", "pytorch_model.bin"])


def _has(folder: Path, patterns: list[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)
