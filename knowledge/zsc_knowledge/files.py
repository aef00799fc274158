"""Checking the user's data files, and recognising them by their content."""

import hashlib
import os
import re
from pathlib import Path

import zsc


def require_file(path: Path, option: str, wanted: str) -> Path:
    """The path, if it is a file that can be read. `wanted` says what `option` should point to."""
    if not path.is_file():
        raise zsc.ZscError(f"{option} is {path}, which is not a file. Set it to {wanted}.")
    if not os.access(path, os.R_OK):
        raise zsc.ZscError(f"{option} is {path}, which you may not read. Change its permissions, or use a copy.")
    return path


def content_digest(path: Path) -> str:
    """A digest of the file's bytes. The file is read through again only when it has been moved or written to."""

    def write_digest(draft: Path) -> None:
        with path.open("rb") as file:
            draft.write_text(hashlib.file_digest(file, "sha256").hexdigest()[:32])

    status = path.stat()
    # The change time catches a rewrite that restores the modification time, as `cp -p` does.
    stamp = repr((str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    name = f"knowledge/digests/{hashlib.sha256(stamp.encode()).hexdigest()[:32]}"
    return zsc.from_cache(name, write_digest, _read_digest)


def _read_digest(file: Path) -> str:
    if not re.fullmatch("[0-9a-f]{32}", digest := file.read_text()):
        raise ValueError("it holds no digest")
    return digest
