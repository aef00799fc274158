"""Keeping a stream on disk, so that several outputs can be made from one pass through the model."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Generic, TypeVar

T = TypeVar("T")

_ITEMS_A_BLOCK = 512


class Spool(Generic[T]):
    """Can be read any number of times, and reads its source once."""

    def __init__(self, source: Iterable[T], file: IO[bytes]) -> None:
        self._source, self._file = iter(source), file
        self._starts: list[int] = []

    def __iter__(self) -> Iterator[T]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)
        while block := list(islice(self._source, _ITEMS_A_BLOCK)):
            self._starts.append(self._file.seek(0, 2))
            pickle.dump(block, self._file)
            yield from block


@contextmanager
def spooled(source: Iterable[T]) -> Iterator[Spool[T]]:
    with tempfile.TemporaryFile() as file:
        yield Spool(source, file)
