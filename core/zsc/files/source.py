"""A file to read, or a copy of a pipe, and its lines."""

import codecs
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from zsc.contract.errors import ZscError
from zsc.files import limits

STANDARD_INPUT = Path("-")
_MARKED_ENCODINGS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


@dataclass(frozen=True)
class ReadOptions:
    """`encoding` is for text without a byte-order mark; `sheet` names a worksheet."""

    encoding: str | None = None
    sheet: str | None = None


class Source:
    """Bytes that can be read any number of times. `name` is for messages; `start` holds the first few."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self.suffix = path.suffix.lower()
        self.path = path
        self.encoding_fix = "Save it as UTF-8, or name its encoding, as in --encoding cp1252."
        if path == STANDARD_INPUT:
            self._spool(sys.stdin.buffer)
        with self._open() as stream:
            if not stream.seekable():
                self._spool(stream)
        with self._open() as stream:
            self.start = stream.read(8)
        marked = (name for mark, name in _MARKED_ENCODINGS.items() if self.start.startswith(mark))
        self._encoding = next(marked, encoding or "utf-8")

    def lines(self) -> Iterator[str]:
        """The decoded lines, with their ends as they are."""
        number = 0
        try:
            with self.path.open(encoding=self._encoding, newline="") as stream:
                while line := stream.readline(limits.CELL_CHARACTERS + 1):
                    number += 1
                    self._check(line, number)
                    yield line
        except LookupError as error:
            raise ZscError(
                f"There is no text encoding named {self._encoding!r}. Give --encoding a name such as utf-8 or cp1252."
            ) from error
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                # The decoder reads ahead of the lines given out.
                number += error.object.count(b"\n", 0, error.start)
            encoding = self._encoding.removesuffix("-sig")
            raise ZscError(f"{self.name}, line {number + 1}, is not {encoding} text. {self.encoding_fix}") from error

    def empty(self) -> ZscError:
        return ZscError(f"There is nothing in {self.name}: it is empty. Check that it was saved or sent whole.")

    def _check(self, line: str, number: int) -> None:
        if len(line) > limits.CELL_CHARACTERS:
            raise ZscError(
                f"{self.name}, line {number}, is over the limit of {limits.CELL_CHARACTERS:,} characters. "
                "Shorten or split that text."
            )
        if number == 1 and line.count("\0") * 4 > len(line):
            raise ZscError(
                f"{self.name} is full of zero bytes, so it is damaged or not {self._encoding} text. "
                "If it is UTF-16, pass --encoding utf-16-le or --encoding utf-16-be."
            )

    def _open(self) -> BinaryIO:
        try:
            return self.path.open("rb")
        except OSError as error:
            # Windows reports a folder as a lack of permission.
            cause = "it is a folder" if os.path.isdir(self.path) else error.strerror  # noqa: PTH112
            raise ZscError(f"Cannot read {self.name}: {cause}. Give the path of a file that you can open.") from error

    def _spool(self, stream: BinaryIO) -> None:
        handle, name = tempfile.mkstemp(prefix="zsc-")
        self.path = Path(name)
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        with os.fdopen(handle, "wb") as copy:
            shutil.copyfileobj(stream, copy)
