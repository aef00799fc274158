"""Reading a file or folder from zsc's cache, and making it again if it is damaged."""

import errno
import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias, TypeVar

from zsc.contract.errors import ZscError
from zsc.runtime.atomic import made_once
from zsc.runtime.console import notice
from zsc.runtime.session import cache_dir
from zsc.runtime.untouched import digest

T = TypeVar("T")
Stamps: TypeAlias = dict[str, list[int]]
"""Each file's size and times, which any write changes, under its path within the cache."""

# These say that the machine is short of something, and nothing about the file.
_SHORTAGES = (errno.EACCES, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


def from_cache(name: str, make: Callable[[Path], object], read: Callable[[Path], T]) -> T:
    """What `read` finds in `made_once(name, make)`. If that is damaged, a notice says so and it is made again.

    It counts as damaged if its content has changed since it was first read, or if `read` fails with anything but a
    `ZscError` or a shortage of memory.
    """
    record = cache_dir() / "checksums" / f"{name}.json"

    def make_anew(draft: Path) -> None:
        record.unlink(missing_ok=True)
        make(draft)

    target = made_once(name, make_anew)
    stamps = _stamps(target)
    try:
        if not (changed := _changed_file(stamps, record)):
            return read(target)
    except (ZscError, MemoryError, ImportError, Warning):
        raise
    except Exception as error:  # Each file format fails in its own way.
        if isinstance(error, OSError) and error.errno in _SHORTAGES:
            raise
        reason = str(error).strip().partition("\n")[0]
        _discard(target, stamps, f"{target} is damaged ({reason})")
    else:
        _discard(target, stamps, f"{changed} is damaged")
    target = made_once(name, make_anew)
    _changed_file(_stamps(target), record)
    return read(target)


def _stamps(target: Path) -> Stamps:
    stamps, cache = {}, cache_dir()
    for file in sorted(target.rglob("*")) if target.is_dir() else [target]:
        # Another run may be discarding it.
        with suppress(FileNotFoundError):
            status = file.stat()
            if file.is_file():
                stamps[file.relative_to(cache).as_posix()] = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return stamps


def _changed_file(stamps: Stamps, record: Path) -> Path | None:
    """A file that is not as the record has it. Where there is no record, one is made."""
    try:
        recorded = json.loads(record.read_bytes())
        # Some files take gigabytes, so they are read through only if something has touched them.
        if recorded["stamps"] == stamps:
            return None
        expected: dict[str, str] = dict(recorded["checksums"])
    except (OSError, ValueError, LookupError, TypeError):
        expected = {}
    checksums = {file: digest(cache_dir() / file) for file in stamps}
    for file, checksum in expected.items():
        if checksums.get(file) != checksum:
            return cache_dir() / file
    # A cache that cannot be written to is still of use.
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps({"stamps": stamps, "checksums": checksums}))
    return None


def _discard(target: Path, stamps: Stamps, damage: str) -> None:
    from filelock import FileLock

    try:
        with FileLock(f"{target}.lock"):
            # Another run may have mended it meanwhile.
            if target.exists() and _stamps(target) == stamps:
                notice(f"The cached file {damage}, so zsc is making it again.")
                shutil.rmtree(target) if target.is_dir() else target.unlink()
    except OSError as error:
        raise ZscError(
            f"The cached file {damage}, and zsc cannot replace it: {error.strerror}. "
            "Delete it, or set ZSC_CACHE_DIR to a folder you can write to."
        ) from error
