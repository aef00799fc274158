"""Taking from a source whatever it has ready, without waiting for more."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, Generic, TypeVar

T = TypeVar("T")

MOMENT = 0.1
"""The seconds within which a program that is not waiting for an answer goes on writing."""
_END = object()


class Arrivals(Generic[T]):
    """A thread reads the source, and keeps about `most` items ahead. An error comes after the items before it."""

    def __init__(self, source: Iterable[T], most: int) -> None:
        self.ended = False
        self.error: Exception | None = None
        self._items: SimpleQueue[Any] = SimpleQueue()
        self._taken = Event()
        Thread(target=copy_context().run, args=(self._read, source, most), daemon=True).start()

    def __iter__(self) -> Iterator[list[T]]:
        while not self.ended:
            if items := self.take():
                yield items
        if self.error:
            raise self.error

    def take(self, seconds: float = 1) -> list[T]:
        """All that has come. The wait for the first has an end, since on Windows Ctrl-C cannot break it."""
        items = []
        with suppress(Empty):
            items.append(self._items.get(timeout=seconds))
        items += [self._items.get() for _ in range(self._items.qsize())]
        self._taken.set()
        if items and items[-1] is _END:
            self.ended = True
            items.pop()
        return items

    def _read(self, source: Iterable[T], most: int) -> None:
        try:
            for item in source:
                self._items.put(item)
                while self._items.qsize() >= most:
                    self._taken.wait()
                    self._taken.clear()
        except Exception as error:
            self.error = error
        finally:
            self._items.put(_END)
