"""Keeping a stream on disk, so that it can be read again without being worked out again or held in memory."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import IO, Generic, Self, TypeVar

T = TypeVar("T")

_ITEMS_A_BLOCK = 512


def scratch_file(owner: object) -> IO[bytes]:
    """A temporary file that lasts as long as its owner. It has no name, so even a killed run leaves nothing behind."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, file.close)
    return file


class Spool(Generic[T]):
    """Items that can be read any number of times. Their source is read once, and only as far as it is needed."""

    def __init__(self, source: Iterable[T]) -> None:
        self._source, self._file = iter(source), scratch_file(self)
        self._starts: list[int] = []
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[T]:
        for number in count():
            if not (block := self._block(number)):
                return
            yield from block

    def filled(self) -> Self:
        """Read the source to its end now."""
        for _ in self:
            pass
        return self

    def _block(self, number: int) -> list[T]:
        with self._lock:
            if number < len(self._starts):
                self._file.seek(self._starts[number])
                kept: list[T] = pickle.load(self._file)
                return kept
            if block := list(islice(self._source, _ITEMS_A_BLOCK)):
                self._starts.append(self._file.seek(0, 2))
                pickle.dump(block, self._file)
            return block
