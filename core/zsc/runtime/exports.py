"""Knowing an export when one is opened, and what the small environment that it installs goes without."""

import json
import mmap
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from zsc.contract.errors import ZscError
from zsc.runtime.model_folder import DESCRIPTION, QUESTIONS

MANIFEST, NETWORKS = "export.json", "networks"
_FORMATS = {"pyarrow": ("Parquet files", "pyarrow")} | dict.fromkeys(
    ("pyreadstat", "pandas"), ("SPSS files", "pyreadstat pandas")
)


class Export(NamedTuple):
    """`networks` is the folder that its parts filled, and `digest` is that of the model which it was made from."""

    networks: Path
    digest: str
    idle_plugins: frozenset[tuple[str, str]]


@contextmanager
def opening(folder: Path) -> Iterator[Export | None]:
    """It gives None for an ordinary saved model. While the block runs, another core checks an export's files."""
    folder = folder.resolve()
    # The models of several questions share the export that is around them.
    root = folder.parent if (folder.parent / QUESTIONS).is_file() else folder
    if not (root / MANIFEST).exists():
        if (root / NETWORKS).is_dir() and (folder / DESCRIPTION).is_file():
            raise _damaged(root, MANIFEST)
        yield None
        return
    try:
        manifest = json.loads((root / MANIFEST).read_bytes())
        checksums, digest = dict(manifest["checksums"]), manifest["digests"][folder.relative_to(root).as_posix()]
        idle = frozenset((name, manifest["version"]) for name in manifest["idle_plugins"])
    except (ValueError, LookupError, TypeError) as error:
        raise _damaged(root, MANIFEST) from error
    # The card, the Dockerfile and the like are the user's to change.
    names = [name for name in checksums if name.startswith(f"{NETWORKS}/") or name.endswith(DESCRIPTION)]
    with ThreadPoolExecutor(1) as thread:
        found = thread.map(checksum, [root / name for name in names])
        try:
            yield Export(root / NETWORKS, digest, idle)
        finally:
            # This is also the cause of any error in the block.
            for name, own in zip(names, found, strict=True):
                if own != checksums[name]:
                    raise _damaged(root, name)


def checksum(file: Path) -> int | None:
    """CRC-32, since every start reads all the networks through. It is None if there is no such file."""
    if not file.is_file():
        return None
    if not file.stat().st_size:
        return 0
    # In one call, so that the thread need not wait for its turn between blocks.
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return zlib.crc32(content)


def is_light() -> bool:
    """Whether this is an export's environment, which cannot fit a model."""
    return not (find_spec("sklearn") and find_spec("torch"))


def lacking(library: str | None) -> str:
    """Why a library cannot be imported in an export's environment, and what to do."""
    library = (library or "").partition(".")[0]
    if library in _FORMATS:
        kind, packages = _FORMATS[library]
        return f"{kind} need a library that an export does not install. Add it with `pip install {packages}`."
    return f"This needs the library {library}, which an export does not install. Use the full zsc for it."


def _damaged(root: Path, name: str) -> ZscError:
    return ZscError(
        f"The export in {root} is damaged: {name} is missing or has changed. Copy the whole folder again, or export "
        "the model again."
    )
