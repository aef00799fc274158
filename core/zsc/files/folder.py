"""Reading a folder in which each file is one text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import listed
from zsc.files.source import ReadOptions, Source
from zsc.files.spool import Spool
from zsc.files.table import Table
from zsc.runtime.console import warn

TEXT_SUFFIXES = (".txt", ".text", ".md", ".eml", ".html", ".htm", "")
_DIGITS = re.compile(r"(\d+)")


def read_folder(folder: Path, options: ReadOptions) -> Table:
    """The column `file` has each file's path within the folder. The texts are read once, so they cannot change."""
    names = sorted(_file_names(folder), key=_natural_order)
    texts = [name for name in names if Path(name).suffix.lower() in TEXT_SUFFIXES]
    kinds = f"zsc reads the files that end in {', '.join(filter(None, TEXT_SUFFIXES))} or have no extension"
    if not texts:
        raise ZscError(
            f"{folder} is a folder with no text files. In a folder, {kinds}, each as one text. "
            "To read a table, give the path of its file."
        )
    if others := [name for name in names if Path(name).suffix.lower() not in TEXT_SUFFIXES]:
        warn(f"Some files in {folder} get no label, because {kinds}: {listed(others)}.")
    rows = Spool([name, _text(folder / name, options)] for name in texts).filled()
    return Table(str(folder), ["file", "text"], rows.__iter__, path=folder)


def _file_names(folder: Path) -> Iterator[str]:
    """Hidden files and folders belong to the system, not to the user."""

    def refuse(error: OSError) -> None:
        raise ZscError(f"Cannot read {error.filename}: {error.strerror}. Give a folder that you can open.") from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        yield from (path.relative_to(folder).as_posix() for path in paths if path.is_file())


def _natural_order(name: str) -> list[str]:
    """So that 2.txt comes before 10.txt."""
    return [*(piece.zfill(20) if piece.isdigit() else piece.casefold() for piece in _DIGITS.split(name)), name]


def _text(path: Path, options: ReadOptions) -> str:
    lines, length = [], 0
    for line in Source(path, options).decoded(limits.CELL_CHARACTERS):
        lines.append(line)
        if (length := length + len(line)) > limits.CELL_CHARACTERS:
            raise ZscError(f"{path} is over the limit of {limits.CELL_CHARACTERS:,} characters. Shorten or split it.")
    return "".join(lines).rstrip("\r\n")
