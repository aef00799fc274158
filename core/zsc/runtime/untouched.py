"""Knowing a file that zsc wrote and that nobody has changed since, by the digest of its content.

The digest is kept in the user's state folder, which is no part of the cache. On Linux it is also kept in an attribute
of the file, because a container or a service often has no home folder that lasts. If both are lost, the file only
counts as changed, which loses nothing.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

_ATTRIBUTE = "user.zsc.sha256"


def digest(path: Path) -> str:
    """It is empty if there is no such file."""
    with suppress(FileNotFoundError), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def remember(path: Path) -> None:
    content = digest(path)
    with suppress(OSError):
        _marks().mkdir(0o700, parents=True, exist_ok=True)
        (_marks() / content).touch()
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(path, _ATTRIBUTE, content.encode())


def is_untouched(path: Path) -> bool:
    content = digest(path)
    if sys.platform == "linux":
        with suppress(OSError):
            if os.getxattr(path, _ATTRIBUTE) == content.encode():
                return True
    with suppress(OSError):
        return (_marks() / content).is_file()
    return False


def _marks() -> Path:
    return platformdirs.user_state_path("zsc") / "written"
