"""All that the user has said in a workspace, in one SQLite file. A change is on disk when its call returns."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from zsc.contract.errors import ZscError

FILE = "workspace.sqlite"
FORMAT_VERSION = 2
# Classes are never deleted and answers name them by number, so no change to the classes can lose an answer.
_TABLES = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE classes (
    number INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL, words TEXT NOT NULL, texts TEXT NOT NULL,
    place INTEGER NOT NULL, merged_into INTEGER, removed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE answers (
    number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, row INTEGER, text TEXT NOT NULL, classes TEXT NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
TAUGHT, CHAT, CHECKED = "taught", "chat", "checked"


def workspaces_folder() -> Path:
    chosen = os.environ.get("ZSC_WORKSPACES_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("zsc") / "workspaces"


class StoredAnswer(NamedTuple):
    """`kind` is TAUGHT, CHAT or CHECKED. An answer with no `classes` is a text that was skipped."""

    number: int
    kind: str
    row: int | None
    text: str
    classes: tuple[int, ...]


class Store:
    def __init__(self, folder: Path) -> None:
        self._lock, self._file = threading.RLock(), folder / FILE
        self._database = sqlite3.connect(self._file, check_same_thread=False)
        self._depth = 0
        try:
            if (version := self.version) > FORMAT_VERSION:
                raise ZscError(f"The workspace is in format {version}, which is newer than this zsc. Upgrade zsc.")
            if not version:
                self._database.executescript(_TABLES)
        except BaseException:
            self.close()
            raise

    @property
    def version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    @contextmanager
    def together(self) -> Iterator[None]:
        """Keep either all the changes in the block or none, with no other thread's in between."""
        with self._lock:
            self._depth += 1
            try:
                yield
                if self._depth == 1:
                    self._database.commit()
            except BaseException as error:
                self._database.rollback()
                if isinstance(error, sqlite3.DatabaseError):
                    raise ZscError(f"Cannot use {self._file}: {error}. Check that the disk has room.") from error
                raise
            finally:
                self._depth -= 1

    def run(self, statement: str, *values: Any) -> list[Any]:
        with self.together():
            return self._database.execute(statement, values).fetchall()

    def get(self, name: str, default: Any = None) -> Any:
        found = self.run("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    def put(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def answers(self, kind: str) -> list[StoredAnswer]:
        """The oldest comes first."""
        every = self.run("SELECT number, kind, row, text, classes FROM answers WHERE kind = ? ORDER BY number", kind)
        return [StoredAnswer._make([*own, tuple(json.loads(classes))]) for *own, classes in every]

    def last_answer(self, kind: str) -> int | None:
        number: int | None = self.run("SELECT max(number) FROM answers WHERE kind = ?", kind)[0][0]
        return number

    def add_answer(self, kind: str, row: int | None, text: str, classes: list[int]) -> int:
        statement = "INSERT INTO answers (kind, row, text, classes) VALUES (?, ?, ?, ?)"
        with self.together():
            self.run(statement, kind, row, text, json.dumps(classes))
            return int(self.run("SELECT last_insert_rowid()")[0][0])

    def repeated_answer(self, kind: str, row: int, text: str, classes: list[int]) -> int | None:
        """The number of the latest answer, if it is this very one. Kept twice, it would outlast an Undo."""
        statement = "SELECT number FROM answers WHERE number = ? AND row = ? AND text = ? AND classes = ?"
        found = self.run(statement, self.last_answer(kind), row, text, json.dumps(classes))
        return int(found[0][0]) if found else None

    def remove_answer(self, kind: str, number: int) -> str:
        """Return the text that it was given for."""
        with self.together():
            if not (found := self.run("SELECT text FROM answers WHERE kind = ? AND number = ?", kind, number)):
                raise ZscError("That answer has been undone already, perhaps in another tab.")
            self.run("DELETE FROM answers WHERE number = ?", number)
        return str(found[0][0])

    def remove_answers(self, kind: str) -> None:
        self.run("DELETE FROM answers WHERE kind = ?", kind)

    def take_over(self, earlier: "Store") -> None:
        """Start from another store's classes and answers. Its checks were drawn from other rows, so they stay there."""
        with earlier._lock:
            earlier._database.backup(self._database)
        self.remove_answers(CHECKED)
        self.run("DELETE FROM settings WHERE name IN ('reading', 'themes', 'offers')")
        self.put("taken over", True)

    def close(self) -> None:
        with self._lock:
            self._database.close()
