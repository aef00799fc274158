"""Writing a file or folder whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.runtime.session import cache_dir


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder. It takes the target's place only if the block ends well."""
    target = target.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".zsc-", ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch, "new", target.name)
        draft.parent.mkdir()
        yield draft
        if target.exists() and target.is_dir() == draft.is_dir():
            shutil.copymode(target, draft)
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)
            return
        # No system renames one folder over another, so the old one steps aside first.
        old = target.rename(Path(scratch, "old"))
        try:
            draft.rename(target)
        except BaseException:
            old.rename(target)
            raise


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
