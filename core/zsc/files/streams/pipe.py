"""Standard input as a `Source`, before it has ended."""

import codecs
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from zsc.files import limits
from zsc.files.source import ReadOptions, Source
from zsc.files.steady import STANDARD_INPUT, standard_input
from zsc.files.streams.arrivals import MOMENT, Arrivals

_BLOCK_BYTES, _HEAD_BYTES, _BLOCKS_AHEAD = 2**16, 2**20, 4
_MOST_BYTES_A_CHARACTER = 4


class Pipe(Source):
    """The `head` is the lines that came at once, which show the layout. Until it is `live`, a reading ends there."""

    def __init__(self, options: ReadOptions) -> None:
        self._blocks, self._read, self.live = Arrivals(_blocks(standard_input()), _BLOCKS_AHEAD), b"", False
        lines = options.header_rows or 1
        while not self._blocks.ended and self._read.count(b"\n") < lines and len(self._read) < limits.CELL_CHARACTERS:
            self._read += b"".join(self._blocks.take())
        end = time.monotonic() + MOMENT
        while not self._blocks.ended and len(self._read) < _HEAD_BYTES and (left := end - time.monotonic()) > 0:
            self._read += b"".join(self._blocks.take(left))
        self.is_whole = self._blocks.ended
        self.head = self._read if self.is_whole else self._read[: self._read.rfind(b"\n") + 1]
        super().__init__(STANDARD_INPUT, replace(options, piped=[self.head], usual_encoding=None))
        self._usual = None if self._mark or options.encoding else options.usual_encoding

    @property
    def is_text(self) -> bool:
        """Whether a line can be decoded as soon as it has come, as it cannot be if it is packed or in UTF-16."""
        return not (self._unpack or b"\0" in self.head) and self._mark in (b"", codecs.BOM_UTF8)

    def blocks(self) -> Iterator[bytes]:
        """All the bytes, which can be read only once."""
        return chain([self._read], chain.from_iterable(self._blocks))

    def decoded(self, characters: int) -> Iterator[str]:
        """Each line is decoded by itself, so that a bad one does not cost those before it."""
        number = 0
        with self.decoding(lambda: number):
            for number, line in enumerate(self._lines(), 1):
                try:
                    yield (line if number > 1 else line.removeprefix(self._mark)).decode(self.encoding)
                except UnicodeError:
                    if not self._usual:
                        if self.live or number == 1:
                            raise
                        return
                    self.encoding, self._usual = self._usual, None
                    yield line.decode(self.encoding)

    def _lines(self) -> Iterator[bytes]:
        begun = bytearray()
        for block in self.blocks() if self.live else [self.head]:
            begun += block
            # A line that is far too long is given out, to be refused.
            is_too_long = len(begun) > _MOST_BYTES_A_CHARACTER * limits.CELL_CHARACTERS
            if is_too_long or b"\n" in block or b"\r" in block:
                *lines, last = bytes(begun).splitlines(keepends=True)
                begun = bytearray(b"" if is_too_long or last.endswith(b"\n") else last)
                yield from lines if begun else [*lines, last]
        if begun:
            yield bytes(begun)


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    # Python aborts at its exit if a thread is waiting inside the buffer.
    read = getattr(stream, "raw", stream).read
    while (block := read(_BLOCK_BYTES)) != b"":
        if block is None:
            # The parent process has set the pipe not to block.
            time.sleep(MOMENT / 10)
        else:
            yield block
