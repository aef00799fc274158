"""Reading word2vec and fastText files."""

import gzip
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from pathlib import Path

import numpy as np

import zsc

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
LONGEST_HEADER = 100
# What reading a faulty file raises. The fix depends on where the file came from, so the caller words the message.
DAMAGE = (EOFError, ValueError, gzip.BadGzipFile, struct.error, zlib.error)


def read_vectors(path: Path, language: str) -> Iterator[tuple[str, zsc.Array]]:
    """The file's terms and their vectors. Of ConceptNet's `/c/<language>/<term>` rows, only one language's are read."""
    prefix = f"/c/{language}/"
    for key, numbers in rows_in(path):
        if key.startswith(prefix) or not key.startswith("/c/"):
            vector = np.array(numbers.split(" "), np.float32) if isinstance(numbers, str) else numbers
            if not np.isfinite(vector).all():
                raise ValueError("some of its numbers are infinite or NaN")
            yield key.removeprefix(prefix), vector


def rows_in(path: Path) -> Iterator[tuple[str, zsc.Array | str]]:
    """Each key and its numbers, which in a text file are not parsed yet."""
    return _binary_rows(path) if path.name.endswith((".bin", ".bin.gz")) else _text_rows(path)


def _open(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def _binary_rows(path: Path) -> Iterator[tuple[str, zsc.Array]]:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with _open(path) as file:
        is_fasttext = file.read(len(FASTTEXT_MAGIC)) == FASTTEXT_MAGIC
    read = load_facebook_vectors if is_fasttext else partial(KeyedVectors.load_word2vec_format, binary=True)
    try:
        model = read(str(path))
    except (AssertionError, NotImplementedError) as error:  # gensim's words for a cut, or a quantised, model
        raise ValueError(str(error)) from error
    return ((key, model.vectors[row]) for key, row in model.key_to_index.items())


def _text_rows(path: Path) -> Iterator[tuple[str, str]]:
    """Given the whole multilingual file, gensim would hold 11 GB and show no progress."""
    with _open(path) as file:
        first_line = file.readline(LONGEST_HEADER)
        header = re.fullmatch(rb"([1-9]\d*) ([1-9]\d*)\s*", first_line)
        if not header:
            raise ValueError(f"it starts with {first_line[:30]!r}, not with a header such as '516782 300'")
        promised, dimensions = int(header[1]), int(header[2])

        found = 0
        with zsc.progress(f"Reading {path.name}", promised) as advance:
            for found, row in enumerate(filter(None, map(bytes.rstrip, file)), 1):
                if (numbers := row.count(b" ")) != dimensions:
                    raise ValueError(f"row {found:,} has {numbers} numbers, but the header says {dimensions}")
                key, _, vector = row.decode().partition(" ")
                yield key, vector
                advance(1)
        if found != promised:
            raise ValueError(f"it has {found:,} rows, but the header says {promised:,}")
