"""Keeping vectors in one SQLite file. Transactions protect it from a killed run and from two runs at once."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.task import Array
from zsc.runtime.atomic import create_cache_folder
from zsc.runtime.console import notice
from zsc.runtime.session import cache_dir

T = TypeVar("T")

FILE = "vectors.sqlite"
_DEFAULT_LIMIT_GB = 4
_KEYS_A_QUERY = 500
# When a vector was last used has a table of its own, so that noting a use does not write the vector again.
_TABLES = """
PRAGMA page_size = 16384;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE NOT NULL, vector BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, turn INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS uses_by_turn ON uses (turn);
INSERT OR IGNORE INTO uses SELECT key, 0 FROM vectors;
PRAGMA user_version = 1;
COMMIT;
"""


class VectorCache:
    """Files one encoder's vectors under a hash of the encoder's signature and the text. No text is stored."""

    def __init__(self, signature: str) -> None:
        self._prefix = hashlib.sha256(signature.encode()).digest()

    def get(self, texts: Sequence[str]) -> dict[str, Array]:
        def read(database: sqlite3.Connection) -> dict[str, Array]:
            found = {}
            for start in range(0, len(texts), _KEYS_A_QUERY):
                asked = {self._key(text): text for text in texts[start : start + _KEYS_A_QUERY]}
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(asked))})"
                for key, vector in database.execute(query, list(asked)):
                    found[asked[key]] = np.frombuffer(vector, "<f4")
            _note_uses(database, map(self._key, found))
            return found

        return _in_a_transaction(read)

    def put(self, texts: Sequence[str], vectors: Array) -> None:
        rows = [(self._key(text), vector.astype("<f4").tobytes()) for text, vector in zip(texts, vectors, strict=True)]
        limit = limit_bytes()

        def write(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            _note_uses(database, (key for key, _ in rows))
            least_used = "SELECT key FROM uses ORDER BY turn LIMIT 100"
            while _bytes_used(database) > limit and (keys := database.execute(least_used).fetchall()):
                database.executemany("DELETE FROM vectors WHERE key = ?", keys)
                database.executemany("DELETE FROM uses WHERE key = ?", keys)

        _in_a_transaction(write)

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


def _note_uses(database: sqlite3.Connection, keys: Iterable[bytes]) -> None:
    [(turn,)] = database.execute("SELECT coalesce(max(turn), 0) + 1 FROM uses")
    database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?)", ((key, turn) for key in keys))


def _in_a_transaction(work: Callable[[sqlite3.Connection], T], *, rebuilt: bool = False) -> T:
    """Each use has a connection of its own, so threads need no lock."""
    file = cache_dir() / FILE
    create_cache_folder(file.parent)
    try:
        with closing(sqlite3.connect(file, timeout=120)) as database, database:
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                database.executescript(_TABLES)
            return work(database)
    except sqlite3.Error as error:
        if rebuilt or error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise ZscError(
                f"Cannot use the vector cache {file}: {error}.\n"
                "Empty it with `zsc cache clear`, or move it with ZSC_CACHE_DIR.",
                Remedy("To go without it, add $cache.", cache=False),
            ) from error
    notice(f"The vector cache {file} is damaged, so zsc is building it again.")
    file.unlink(missing_ok=True)
    return _in_a_transaction(work, rebuilt=True)
