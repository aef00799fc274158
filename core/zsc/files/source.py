"""One input file: its bytes after any unpacking, and its text."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import IO, Any, Literal

import filetype  # type: ignore[import-untyped]

from zsc.contract.errors import Remedy, ZscError
from zsc.files import limits
from zsc.files.cells import listed
from zsc.files.fences import unfenced
from zsc.files.steady import STANDARD_INPUT, SteadyBytes
from zsc.runtime.console import notice, warn

# The mark of UTF-32 begins with that of UTF-16, so it comes first.
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_PACKED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zip")
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "xz": lzma.open, "bz2": bz2.open}
# zipfile raises RuntimeError for a password, and NotImplementedError, which is one, for a method that it lacks.
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class NoRowsError(ZscError):
    """The file is sound, but it has no records."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about a file. zsc works out whatever is None."""

    encoding: str | None = None
    sheet: str | None = None
    format: str | None = None
    header_rows: int | None = None
    # What the file holds. Only the file of texts has options for its format and its header.
    holds: Literal["texts", "labelled", "unlabelled", "labels", "examples", "answers", "checked"] = "texts"
    # That of an earlier file, which would silently garble this one if it is UTF-8.
    usual_encoding: str | None = None
    # The bytes of standard input, if some have been read already.
    piped: Iterable[bytes] | None = None

    def __post_init__(self) -> None:
        if self.header_rows is not None and (not isinstance(self.header_rows, Integral) or self.header_rows < 0):
            raise ZscError(f"The number of header rows is {self.header_rows!r}. Give a whole number, 0 or more.")


class Source:
    """A file that can be read any number of times. `name` is for messages, and `start` holds the first few bytes."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.options = path, options
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self._remarks: dict[str, Callable[[], None]] = {}
        self._speaking = False
        self._bytes = SteadyBytes(path, self.name, options.piped)

        self._unpack = _UNPACKERS.get(filetype.guess_extension(self._bytes.open()))
        self.suffix = (Path(path.stem) if path.suffix.lower() in _PACKED_SUFFIXES else path).suffix.lower()
        if path.suffix.lower() == ".zip":
            self._unpack = self._only_member
        with self.opened() as stream:
            self.start = stream.read(8)
        marks = {"\ufeff".encode(name): name for name in _MARKED_ENCODINGS}
        self._mark = next(filter(self.start.startswith, marks), b"")
        self.encoding = marks.get(self._mark, options.encoding or "utf-8")
        if options.usual_encoding and not (self._mark or options.encoding):
            try:
                deque(self.decoded(1 << 16), maxlen=0)
            except ZscError:
                self.encoding = options.usual_encoding

    def read_as(self, options: ReadOptions) -> "Source":
        """The same bytes under other options, for a trial reading whose remarks are never made."""
        trial = copy(self)
        trial.options, trial._remarks, trial._speaking = options, {}, False
        return trial

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        if self._unpack is None:
            yield self._bytes.open()
            return
        try:
            yield self._unpack(self._bytes.open())
        except _DAMAGE as error:
            raise ZscError(
                f"{self.name} cannot be unpacked, because it is damaged, is cut short or has a password. "
                "Copy it again, or unpack it yourself."
            ) from error

    def lines(self) -> Iterator[str]:
        """The decoded lines, with their ends as they are."""
        for number, line in enumerate(self.pieces(limits.CELL_CHARACTERS + 1), 1):
            if len(line) > limits.CELL_CHARACTERS:
                raise ZscError(
                    f"{self.name}, line {number}, is over the limit of {limits.CELL_CHARACTERS:,} characters. "
                    "Shorten or split that text."
                )
            yield line

    def pieces(self, characters: int) -> Iterator[str]:
        """The decoded lines, each cut into pieces of at most this many characters, without a fence around them."""
        return unfenced(self.decoded(characters), self.name)

    def decoded(self, characters: int) -> Iterator[str]:
        """The whole text, in pieces that end with a line or after this many characters."""
        ended = 0
        with (
            self.decoding(lambda: ended + 1),
            self.opened() as stream,
            io.TextIOWrapper(stream, self.encoding, newline="") as text,
        ):
            stream.read(len(self._mark))
            while piece := text.readline(characters):
                if not ended and piece.count("\0") * 4 > len(piece):
                    raise self._not_text(f"{self.name} is full of zero bytes, so it is damaged or", "utf-16-le")
                ended += piece[-1] in "\r\n"
                yield piece

    @contextmanager
    def decoding(self, line: Callable[[], int]) -> Iterator[None]:
        """Words the errors of decoding. `line` gives the number of the next line to be given out."""
        try:
            yield
        except LookupError as error:
            raise ZscError(
                f"There is no text encoding named {self.encoding!r}.",
                self.encoding_remedy("Give $encoding a name such as utf-8 or cp1252.", ...),
            ) from error
        except UnicodeError as error:
            # The decoder reads ahead of the lines given out.
            ahead = error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            raise self._not_text(f"{self.name}, line {line() + ahead},", "cp1252") from error

    def empty(self) -> ZscError:
        return NoRowsError(f"There is nothing in {self.name}: it is empty. Check that it was saved or sent whole.")

    def remark(self, message: str, *remedies: Remedy | str, warning: bool = False) -> None:
        """Say once how the file was understood. It is held back until `speak`, since a reading may only be a trial."""
        if message not in self._remarks:
            self._remarks[message] = partial(warn if warning else notice, message, *remedies)
            if self._speaking:
                self._remarks[message]()

    def speak(self) -> None:
        self._speaking = True
        for say in self._remarks.values():
            say()

    def offering(self, remedy: Remedy) -> Remedy | str:
        """The remedy if this is the file of texts, since its options reach no other."""
        return remedy if self.options.holds == "texts" else ""

    def encoding_remedy(self, sentence: str, encoding: object) -> Remedy:
        """Each further file that a command reads has an option of its own for its encoding."""
        holds = self.options.holds
        option = "encoding" if holds in ("texts", "labelled") else f"{holds}__encoding"
        return Remedy(sentence.replace("$encoding", f"${option}"), **{option: encoding})

    def _not_text(self, subject: str, likely: str) -> ZscError:
        return ZscError(
            f"{subject} is not {self.encoding} text. Save it as UTF-8, which Excel calls 'CSV UTF-8'.",
            self.encoding_remedy("Or name its encoding, as in $encoding.", likely),
        )

    def _only_member(self, stream: IO[bytes]) -> IO[bytes]:
        archive = zipfile.ZipFile(stream)
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise ZscError(
                f"{self.name} holds {len(names):,} files, and zsc reads an archive of one: {listed(names)}. "
                "Unpack it, and give one file or the folder."
            )
        self.suffix = Path(names[0]).suffix.lower()
        return archive.open(names[0])
