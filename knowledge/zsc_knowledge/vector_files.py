"""Reading word2vec and fastText files with gensim, a block at a time."""

import gzip
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import Any

import zsc

ROWS_AT_ONCE = 10_000
FASTTEXT_MAGIC = struct.pack("<i", 793712314)
LONGEST_HEADER = 100


class DamagedVectorsError(Exception):
    """What is wrong with a file of vectors. The fix depends on where the file came from, so the caller adds it."""


def read_blocks(path: Path, language: str, scratch: Path) -> Iterator[tuple[list[str], zsc.Array]]:
    """The file's terms and their vectors. Of ConceptNet's `/c/<language>/<term>` rows, only one language's are read."""
    prefix = f"/c/{language}/"
    with _damage_reported():
        for block in _binary_blocks(path) if _is_binary(path) else _text_blocks(path, prefix, scratch):
            rows = {
                key.removeprefix(prefix): row
                for key, row in block.key_to_index.items()
                if key.startswith(prefix) or not key.startswith("/c/")
            }
            terms, numbers = list(rows), list(rows.values())
            for start in range(0, len(rows), ROWS_AT_ONCE):
                yield terms[start : start + ROWS_AT_ONCE], block.vectors[numbers[start : start + ROWS_AT_ONCE]]


def verify(path: Path) -> None:
    """Raise `DamagedVectorsError` unless the file holds the rows that its header promises."""
    with _damage_reported():
        for _ in _binary_blocks(path) if _is_binary(path) else _text_rows(path):
            pass


def _is_binary(path: Path) -> bool:
    return path.name.endswith((".bin", ".bin.gz"))


def _open(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (EOFError, ValueError, gzip.BadGzipFile, struct.error, zlib.error) as error:
        raise DamagedVectorsError(str(error).rstrip(".?")) from error


def _binary_blocks(path: Path) -> Iterator[Any]:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with _open(path) as file:
        is_fasttext = file.read(len(FASTTEXT_MAGIC)) == FASTTEXT_MAGIC
    if not is_fasttext:
        yield KeyedVectors.load_word2vec_format(str(path), binary=True)
        return
    try:
        yield load_facebook_vectors(str(path))
    except (AssertionError, NotImplementedError) as error:  # gensim's words for a cut, or a quantised, model
        raise DamagedVectorsError(str(error)) from error


def _text_blocks(path: Path, prefix: str, scratch: Path) -> Iterator[Any]:
    from gensim.models import KeyedVectors

    # Given the whole multilingual file, gensim would hold 11 GB and show no progress.
    wanted = prefix.encode()
    rows = (row for row in _text_rows(path) if row.startswith(wanted) or not row.startswith(b"/c/"))
    while block := list(islice(rows, ROWS_AT_ONCE)):
        header = b"%d %d" % (len(block), block[0].count(b" "))
        scratch.write_bytes(b"\n".join([header, *block]))
        yield KeyedVectors.load_word2vec_format(str(scratch))


def _text_rows(path: Path) -> Iterator[bytes]:
    with _open(path) as file:
        first_line = file.readline(LONGEST_HEADER)
        header = re.fullmatch(rb"([1-9]\d*) ([1-9]\d*)\s*", first_line)
        if not header:
            raise DamagedVectorsError(f"it starts with {first_line[:30]!r}, not with a header such as '516782 300'")
        promised, dimensions = int(header[1]), int(header[2])

        found = 0
        with zsc.progress(f"Reading {path.name}", promised) as advance:
            for found, row in enumerate(filter(None, map(bytes.rstrip, file)), 1):
                if (numbers := row.count(b" ")) != dimensions:
                    raise DamagedVectorsError(f"row {found:,} has {numbers} numbers, but the header says {dimensions}")
                yield row
                advance(1)
        if found != promised:
            raise DamagedVectorsError(f"it has {found:,} rows, but the header says {promised:,}")
