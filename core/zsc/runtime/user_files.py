"""The one way in which zsc writes among the user's files: it replaces only its own output, and adds to the rest."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from zsc.contract.errors import Remedy, ZscError
from zsc.runtime.atomic import written_whole
from zsc.runtime.untouched import digest, is_untouched, remember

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


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from writing the file. The lock lies beside it, where runs of any user or machine find it."""
    from filelock import FileLock

    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name[:50]}.zsc-lock"))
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
