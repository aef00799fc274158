"""Bytes that are the same each time they are read, or else an error.

A run reads its input several times. If the file were saved again in between, labels would land on the wrong rows.
"""

import io
import os
import sys
import threading
import zlib
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

from zsc.contract.errors import ZscError
from zsc.files.spool import scratch_file

STANDARD_INPUT = Path("-")
_BLOCK_BYTES = 2**17


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise ZscError("Standard input is closed. Pipe the texts in, or give a file's name in place of -.")
    return sys.stdin.buffer


class SteadyBytes:
    """A file, or a copy of a pipe. Each block is compared with what it held when it was first read."""

    def __init__(self, path: Path, name: str, piped: Iterable[bytes] | None = None) -> None:
        self._path, self._name = path, name
        self._checksums: dict[int, int] = {}
        self._copy: IO[bytes] | None = None
        self._lock = threading.Lock()
        with nullcontext(standard_input()) if path == STANDARD_INPUT else self._opened() as stream:
            if path == STANDARD_INPUT or not stream.seekable():
                self._copy = scratch_file(self)
                self._copy.writelines(piped or iter(partial(stream.read, _BLOCK_BYTES), b""))
            self.size = (self._copy or stream).seek(0, os.SEEK_END)
        # A later change of working folder must not lose the file.
        self._path = path.absolute()

    def open(self) -> IO[bytes]:
        """A stream with its own position. It holds no file open, so it need not be closed."""
        return io.BufferedReader(_Stream(self))

    def block(self, number: int) -> bytes:
        with self._lock, nullcontext(self._copy) if self._copy else self._opened() as stream:
            size = stream.seek(0, os.SEEK_END)
            stream.seek(number * _BLOCK_BYTES)
            data = stream.read(_BLOCK_BYTES)
        checksum = zlib.crc32(data)
        if size != self.size or self._checksums.setdefault(number, checksum) != checksum:
            raise ZscError(
                f"{self._name} changed while zsc was reading it, so the labels might not match its rows. "
                "Run zsc again, and do not save that file until the run has finished."
            )
        return data

    def _opened(self) -> IO[bytes]:
        try:
            return self._path.open("rb")
        except OSError as error:
            # Windows reports a folder as a lack of permission.
            cause = "it is a folder" if os.path.isdir(self._path) else error.strerror  # noqa: PTH112
            if self._checksums:
                raise ZscError(
                    f"{self._name} changed while zsc was reading it, and can no longer be opened: {cause}. "
                    "Run zsc again, and leave that file where it is until the run has finished."
                ) from error
            raise ZscError(f"Cannot read {self._name}: {cause}. Give the path of a file that you can open.") from error


class _Stream(io.RawIOBase):
    def __init__(self, content: SteadyBytes) -> None:
        self._content, self._position = content, 0
        self._number, self._block = -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._content.size)[whence]
        if position < 0:
            raise OSError("cannot seek to before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        number, start = divmod(self._position, _BLOCK_BYTES)
        if number != self._number:
            self._number, self._block = number, self._content.block(number)
        data = self._block[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
