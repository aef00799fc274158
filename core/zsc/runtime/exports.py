"""Knowing an export when one is opened, and what the small environment that it installs goes without."""

import json
import zlib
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


def open_export(folder: Path) -> Export | None:
    """None for an ordinary saved model. The models of several questions share the export that is around them."""
    folder = folder.resolve()
    root = folder.parent if (folder.parent / QUESTIONS).is_file() else folder
    if not (root / MANIFEST).exists():
        if (root / NETWORKS).is_dir() and (folder / DESCRIPTION).is_file():
            raise _damaged(root, MANIFEST)
        return None
    try:
        manifest = json.loads((root / MANIFEST).read_bytes())
        checksums, digest = dict(manifest["checksums"]), manifest["digests"][folder.relative_to(root).as_posix()]
    except (ValueError, LookupError, TypeError) as error:
        raise _damaged(root, MANIFEST) from error
    for name, expected in checksums.items():
        # The card, the Dockerfile and the like are the user's to change.
        if (name.startswith(f"{NETWORKS}/") or name.endswith(DESCRIPTION)) and checksum(root / name) != expected:
            raise _damaged(root, name)
    return Export(root / NETWORKS, digest)


def checksum(file: Path) -> int | None:
    """CRC-32, since every start reads all the networks through. It is None if there is no such file."""
    if not file.is_file():
        return None
    total = 0
    with file.open("rb") as stream:
        while block := stream.read(2**18):
            total = zlib.crc32(block, total)
    return total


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
