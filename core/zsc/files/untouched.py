"""Knowing a file that zsc wrote and that nobody has changed since, by a digest that is kept in the cache."""

import hashlib
from contextlib import suppress
from pathlib import Path

from zsc.runtime.session import cache_dir


def remember(path: Path) -> None:
    # Without the mark the file only counts as changed, which loses nothing.
    with suppress(OSError):
        mark = _mark(path)
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def is_untouched(path: Path) -> bool:
    try:
        return _mark(path).exists()
    except OSError:
        return False


def _mark(path: Path) -> Path:
    with path.open("rb") as stream:
        return cache_dir() / "review-files" / hashlib.file_digest(stream, "sha256").hexdigest()
