"""Writing a file or folder whole or not at all."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.runtime.session import cache_dir

_SCRATCH_NAME = re.compile(r"\.zsc-[a-z0-9_]{8}")
_SECONDS_TO_TAKE_A_LOCK = 3600
# On Windows, a private folder's permissions stay with the file that is moved out of it.
_SCRATCH_MODE = 0o777 if os.name == "nt" else 0o700


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder. It takes the target's place only if the block ends well."""
    target = target.resolve()
    with scratch_folder(target.parent) as scratch:
        draft = scratch / "new" / target.name
        yield draft
        if target.exists() and target.is_dir() == draft.is_dir():
            shutil.copymode(target, draft)
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)
            return
        # No system renames one folder over another, so the old one steps aside first.
        old = target.rename(scratch / "old")
        try:
            draft.rename(target)
        except BaseException:
            old.rename(target)
            raise


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder with an empty folder `new` in it. It is locked while in use, so a later run can clear it."""
    from filelock import FileLock

    _clear_abandoned(parent)
    # Not from tempfile, which on Windows tries name after name in a folder that it may not write to.
    scratch = parent / f".zsc-{secrets.token_hex(4)}"
    scratch.mkdir(_SCRATCH_MODE)
    lock = FileLock(scratch / "lock", thread_local=False)
    try:
        # Some network drives have no locks.
        with suppress(OSError, NotImplementedError):
            lock.acquire()
        (scratch / "new").mkdir()
        yield scratch
    finally:
        lock.release()
        shutil.rmtree(scratch, ignore_errors=True)


def _clear_abandoned(parent: Path) -> None:
    """Remove the scratch folders of runs that were killed. One that holds `old` has the only copy of a user's model."""
    from filelock import FileLock

    for scratch in parent.glob(".zsc-*"):
        # A lock that is held raises Timeout, which is an OSError.
        with suppress(OSError, NotImplementedError):
            content = {entry.name for entry in scratch.iterdir()}
            if not _SCRATCH_NAME.fullmatch(scratch.name) or not content <= {"lock", "new"}:
                continue
            if content != {"lock", "new"} and time.time() - scratch.stat().st_mtime < _SECONDS_TO_TAKE_A_LOCK:
                continue
            with FileLock(scratch / "lock", timeout=0):
                pass
            shutil.rmtree(scratch)


def made_once(name: str, make: Callable[[Path], object]) -> Path:
    """The file or folder `name` in zsc's cache, which `make(path)` first writes if it is not there.

    A killed run leaves nothing half-written under that name, and of two runs at once, one waits for the other.
    """
    from filelock import FileLock

    target = cache_dir() / name
    if not target.exists():
        create_cache_folder(target.parent)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                with written_whole(target) as draft:
                    make(draft)
    return target


def create_cache_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZscError(
            f"Cannot make the cache folder {folder}: {error.strerror}. Set ZSC_CACHE_DIR to a folder you can write to."
        ) from error
