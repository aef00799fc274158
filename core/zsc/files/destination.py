"""Refusing a path that cannot be written, or whose content must not be lost."""

import errno
import os
from collections.abc import Iterable
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.files.formats.folder import TEXT_SUFFIXES
from zsc.files.steady import STANDARD_INPUT, standard_input
from zsc.runtime.atomic import scratch_folder
from zsc.runtime.user_files import check_replaceable


def check_destination(path: Path, inputs: Iterable[Path | None], *, overwrite: bool = False) -> None:
    """Call this before the work starts. Even with `overwrite`, an input is never replaced."""
    try:
        _check(path, filter(None, inputs))
        if not overwrite:
            check_replaceable(path)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        raise ZscError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error


def _check(path: Path, inputs: Iterable[Path]) -> None:
    # A link is written through, so its target is what counts.
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise ZscError(f"Cannot write {path}: there is no folder {target.parent}. Create it, or choose another path.")
    try:
        status = target.stat()
    except FileNotFoundError:
        pass
    else:
        if not target.is_file():
            what = "a folder" if target.is_dir() else "not an ordinary file"
            raise ZscError(f"Cannot write {path}: it is {what}. Give the name of a file.")
        if any(_is_read_from(other, target, status) for other in inputs):
            raise ZscError(f"Cannot write {path}: it is also an input, which would be lost. Choose another name.")
        # Fails if the file is read-only or, on Windows, open in Excel.
        target.open("r+b").close()
    with scratch_folder(target.parent):
        pass


def _is_read_from(source: Path, target: Path, status: os.stat_result) -> bool:
    try:
        if source == STANDARD_INPUT:
            return os.path.samestat(status, os.fstat(standard_input().fileno()))
        if source.is_dir():
            return target.suffix.lower() in TEXT_SUFFIXES and target.is_relative_to(source.resolve())
        return os.path.samestat(status, source.stat())
    except (OSError, ValueError):
        return False
