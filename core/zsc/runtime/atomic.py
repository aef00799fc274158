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
_SECONDS_TO_TAKE_A_LOCK, _SECONDS_TO_RENAME = 3600, 5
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
        # No system renames one folder over another, so the old one steps aside first. See `finish_replacing`.
        old = target.rename(scratch / "old")
        try:
            draft.rename(target)
        except BaseException:
            old.rename(target)
            raise


def finish_replacing(folder: Path) -> None:
    """Call this before reading a folder. If its writer was killed after the old one stepped aside, the new moves in."""
    folder = folder.resolve()
    if not folder.exists():
        _clear_abandoned(folder.parent, wait=_SECONDS_TO_RENAME)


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


def _clear_abandoned(parent: Path, wait: float = 0) -> None:
    """Finish the work of runs that were killed while they replaced a folder, and remove their scratch folders."""
    from filelock import FileLock

    for scratch in parent.glob(".zsc-*"):
        # A lock that is held raises Timeout, which is an OSError.
        with suppress(OSError, NotImplementedError):
            content = {entry.name for entry in scratch.iterdir()}
            if not _SCRATCH_NAME.fullmatch(scratch.name) or not content <= {"lock", "new", "old"}:
                continue
            if not content >= {"lock", "new"} and time.time() - scratch.stat().st_mtime < _SECONDS_TO_TAKE_A_LOCK:
                continue
            with FileLock(scratch / "lock", timeout=wait * ("old" in content)):
                # The old folder steps aside only when the new one is whole.
                for draft in scratch.glob("new/*") if (scratch / "old").exists() else ():
                    if not (parent / draft.name).exists():
                        draft.rename(parent / draft.name)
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
    """The cache is private to its user, since what a text was about can be worked out from its vector."""
    try:
        cache_dir().mkdir(0o700, parents=True, exist_ok=True)
        # An earlier release left it open. Only its owner can close it.
        with suppress(OSError):
            cache_dir().chmod(0o700)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZscError(
            f"Cannot make the cache folder {folder}: {error.strerror}. Set ZSC_CACHE_DIR to a folder you can write to."
        ) from error
