"""The revision of a model in a local folder: a digest of its files."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PurePosixPath

from zsc_plugins.neural.model_files import SMALL_FILES, modules_in, weight_files

# Saved models hold digests, so neither these patterns nor their order may change.
_WEIGHTS = ["*model.safetensors", "model-*.safetensors", "*pytorch_model*.bin"]
_DIGESTED = [*SMALL_FILES, *_WEIGHTS]
# What transformers and sentence-transformers may read. Notes, scores and logs that lie beside these do not count.
_OWN = [
    "*config*",
    "*token*",
    "*vocab*",
    "*merges*",
    "modules.json",
    "tekken.json",
    "*.index.json",
    "*.model",
    *_WEIGHTS,
]


def local_revision(folder: Path, pinned: str | None) -> str:
    """A model saved by release 1.0 is `pinned` to a digest that took in stray files too, and that one is accepted."""
    places = {folder, *(folder / module.path for module in modules_in(folder))}
    own = [
        file
        for pattern in _DIGESTED
        for file in sorted(file for place in places for file in place.glob(pattern))
        if not file.name.startswith(".") and any(map(file.match, _OWN))
    ]
    shards = weight_files(folder, PurePosixPath(), lambda file: (folder / file).exists())
    revision = _digest([*own, *(folder / shard for shard in shards if folder / shard not in own)])
    if pinned in (None, revision):
        return revision
    everything = [file for pattern in _DIGESTED for file in sorted(folder.rglob(pattern))]
    visible = [file for file in everything if not any(part[0] == "." for part in file.relative_to(folder).parts)]
    return pinned if pinned in (_digest(everything), _digest(visible)) else revision


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in filter(Path.is_file, files):
        status = file.stat()
        # The change time catches a replacement that restores the modification time, as `cp -p` does.
        digest.update(_file_digest(file.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return digest.hexdigest()[:40]


@lru_cache(maxsize=4096)
def _file_digest(file: Path, *_stamp: int) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
