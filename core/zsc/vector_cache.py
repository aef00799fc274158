"""Vectors on disk, in one SQLite file. Its transactions make it safe against a kill and against two runs at once."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from zsc.atomic import create_cache_folder
from zsc.errors import ZscError
from zsc.runtime import cache_dir
from zsc.task import Array

FILE = "vectors.sqlite"
_DEFAULT_LIMIT_GB = 4
_KEYS_A_QUERY = 500


class VectorCache:
    """The vectors of one encoder, under a digest of its signature and the text. No text is stored."""

    def __init__(self, signature: str) -> None:
        self._prefix = hashlib.sha256(signature.encode()).digest()

    def get(self, texts: Sequence[str]) -> dict[str, Array]:
        found = {}
        with _database() as database:
            for start in range(0, len(texts), _KEYS_A_QUERY):
                asked = {self._key(text): text for text in texts[start : start + _KEYS_A_QUERY]}
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(asked))})"
                for key, vector in database.execute(query, list(asked)):
                    found[asked[key]] = np.frombuffer(vector, "<f4")
        return found

    def put(self, texts: Sequence[str], vectors: Array) -> None:
        rows = [(self._key(text), vector.astype("<f4").tobytes()) for text, vector in zip(texts, vectors, strict=True)]
        limit = limit_bytes()
        with _database() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            oldest = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT 100)"
            while _bytes_used(database) > limit and database.execute(oldest).rowcount:
                pass

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16, key=self._prefix).digest()


def limit_bytes() -> float:
    given = os.environ.get("ZSC_CACHE_GB") or _DEFAULT_LIMIT_GB
    try:
        return float(given) * 1e9
    except ValueError as error:
        raise ZscError(f"ZSC_CACHE_GB is {given!r}. Set it to a number of gigabytes, such as 4.") from error


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """A connection of its own for each use, so threads need no lock. The block is one transaction."""
    create_cache_folder(cache_dir())
    try:
        with closing(sqlite3.connect(cache_dir() / FILE, timeout=120)) as database, database:
            database.execute("PRAGMA page_size = 16384")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE NOT NULL, vector BLOB NOT NULL)")
            yield database
    except sqlite3.Error as error:
        raise ZscError(
            f"Cannot use the vector cache {cache_dir() / FILE}: {error}.\n"
            "Empty it with `zsc cache clear`, move it with ZSC_CACHE_DIR, or go without by --no-cache."
        ) from error
