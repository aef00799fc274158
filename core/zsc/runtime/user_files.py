"""The one way in which zsc writes among the user's files: it replaces only its own output, and adds to the rest."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from zsc.contract.errors import Remedy, ZscError
from zsc.runtime.atomic import written_whole
from zsc.runtime.untouched import digest, is_untouched, remember

Stamp: TypeAlias = tuple[int, ...]

SECONDS_TO_SAVE = 0.3
"""How long an editor is given to finish saving a file."""


def check_replaceable(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not is_untouched(path):
        raise ZscError(
            f"{path} has been edited, or zsc does not know it as its own output, so zsc will not replace it.\n"
            "Choose another name.",
            Remedy("To replace it all the same, add $overwrite.", overwrite=True),
        )


def check_report_path(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise ZscError(f"Cannot write the report {path}, because a report is a web page. End its name in .html.")
    if not overwrite:
        check_replaceable(path)


@contextmanager
def replacing(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a path at which to make the file. It takes the place of `path` only if nobody's work is lost by that."""
    with ExitStack() as until_replaced, written_whole(path) as draft:
        yield draft
        remember(draft)
        until_replaced.enter_context(locked(path))
        # A person may have saved the file since the check before the work.
        if not overwrite:
            check_replaceable(path)


def amend(path: Path, write: Callable[[Path], None]) -> None:
    """Let `write(draft)` make a changed copy of the file. It is called again if somebody saves the file meanwhile.

    The result never counts as zsc's own output, so nothing replaces it unasked.
    """
    with locked(path):
        while True:
            before = digest(path)
            try:
                with written_whole(path) as draft:
                    write(draft)
                    if digest(path) != before:
                        raise ZscError(f"{path} changed while zsc was adding to it. Run zsc again.")
                return
            except ZscError:
                # A file that is half saved cannot be read either.
                time.sleep(SECONDS_TO_SAVE)
                if digest(path) == before:
                    raise


def append(path: Path, data: bytes) -> Stamp:
    """Add to the end of a `locked` file, all or nothing. After a kill, that holds once `drop_torn_end` has run."""
    try:
        with path.open("r+b") as stream:
            _beside(path, "adding").write_bytes(b"%d\n%b" % (stream.seek(0, os.SEEK_END), data))
            stream.write(data)
            stream.flush()
            # Before the wait for the disk, during which an editor may save.
            written = stamp(stream.fileno())
            os.fsync(stream.fileno())
            return written
    finally:
        drop_torn_end(path)


def drop_torn_end(path: Path) -> None:
    """Take out what a kill or a full disk left of an `append`. Half a row would spoil the whole table."""
    intent = _beside(path, "adding")
    with suppress(FileNotFoundError):
        start, _, data = intent.read_bytes().partition(b"\n")
        if data and int(start) < path.stat().st_size < int(start) + len(data):
            with path.open("r+b") as stream:
                stream.seek(int(start))
                if data.startswith(stream.read()):
                    stream.truncate(int(start))
    intent.unlink(missing_ok=True)


def stamp(file: Path | int) -> Stamp:
    """It changes whenever the file is saved, and is empty if there is none."""
    with suppress(FileNotFoundError):
        status = os.stat(file)  # noqa: PTH116  (pathlib takes no open file)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from writing the file. The lock lies beside it, where runs of any user or machine find it."""
    from filelock import FileLock

    lock = FileLock(_beside(path, "lock"))
    # Some network drives have no locks.
    with suppress(OSError, NotImplementedError):
        lock.acquire()
    try:
        yield
    finally:
        # While it is still held, so that a waiting run takes a new one. On Windows, releasing it removes it.
        if os.name != "nt":
            with suppress(OSError):
                Path(lock.lock_file).unlink()
        lock.release()


def _beside(path: Path, what: str) -> Path:
    target = path.resolve()
    return target.with_name(f".{target.name[:50]}.zsc-{what}")
