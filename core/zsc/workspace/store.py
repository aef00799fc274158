"""All that the users have said in a project, in one SQLite file. A change is on disk when its call returns."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from zsc.contract.errors import ZscError

FILE = "workspace.sqlite"
FORMAT_VERSION = 2
# The statements that lead to each format from the one before it. Format 1 had one question, and one file.
# Classes are never deleted and answers name them by number, so no change to the classes can lose an answer.
_STEPS = [
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE classes (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL, words TEXT NOT NULL,
        texts TEXT NOT NULL, place INTEGER NOT NULL, merged_into INTEGER, removed INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE answers (
        number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, row INTEGER, text TEXT NOT NULL,
        classes TEXT NOT NULL
    )""",
    """
    UPDATE settings SET name = '1/' || name;
    ALTER TABLE classes ADD question INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE answers ADD question INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE answers ADD wave INTEGER DEFAULT 1;
    ALTER TABLE answers ADD tones TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE answers ADD author TEXT NOT NULL DEFAULT '';
    ALTER TABLE answers ADD time REAL;
    CREATE TABLE undone (answer INTEGER PRIMARY KEY, author TEXT NOT NULL, time REAL NOT NULL)""",
]
TAUGHT, CHAT, CHECKED, CODED = "taught", "chat", "checked", "coded"


def workspaces_folder() -> Path:
    chosen = os.environ.get("ZSC_WORKSPACES_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("zsc") / "workspaces"


class Store:
    def __init__(self, folder: Path) -> None:
        self._lock, self._file, self._depth = threading.RLock(), folder / FILE, 0
        self._database = sqlite3.connect(self._file, check_same_thread=False, isolation_level=None)

    @property
    def version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def bring_up_to_date(self) -> None:
        with self.together():
            if (version := self.version) > FORMAT_VERSION:
                raise ZscError(f"The project is in format {version}, which is newer than this zsc. Upgrade zsc.")
            for number, step in enumerate(_STEPS[version:], version + 1):
                for statement in *step.split(";"), f"PRAGMA user_version = {number}":
                    self.run(statement)

    @contextmanager
    def together(self) -> Iterator[None]:
        """Keep either all the changes in the block or none, with no other thread's in between."""
        with self._lock:
            self._depth += 1
            try:
                if self._depth == 1:
                    self._database.execute("BEGIN")
                yield
                if self._depth == 1:
                    self._database.commit()
            except sqlite3.DatabaseError as error:
                raise ZscError(f"Cannot use {self._file}: {error}. Check that the disk has room.") from error
            finally:
                self._depth -= 1
                if not self._depth:
                    self._database.rollback()

    def run(self, statement: str, *values: Any) -> list[Any]:
        with self.together():
            return self._database.execute(statement, values).fetchall()

    def get(self, name: str, default: Any = None) -> Any:
        found = self.run("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    def put(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def close(self) -> None:
        with self._lock:
            self._database.close()


class Answer(NamedTuple):
    """One with no `classes` is a text that was skipped. Release 1.1 kept no author and no time."""

    kind: str
    text: str
    classes: tuple[int, ...]
    tones: tuple[str, ...] = ()
    author: str = ""
    wave: int | None = None
    row: int | None = None
    time: float | None = None
    number: int = 0


class Log:
    """One question's settings and answers. An answer is only ever added, and so is the fact that it was undone."""

    def __init__(self, store: Store, question: int) -> None:
        self.store, self.question, self.together = store, question, store.together
        self._read: dict[int, Answer] = {}

    def get(self, name: str, default: Any = None) -> Any:
        return self.store.get(f"{self.question}/{name}", default)

    def put(self, name: str, value: Any) -> None:
        self.store.put(f"{self.question}/{name}", value)

    def every(self) -> list[Answer]:
        """The oldest comes first, and those that were undone are among them."""
        statement = (
            "SELECT kind, text, classes, tones, author, wave, row, time, number FROM answers "
            "WHERE question = ? AND number > ? ORDER BY number"
        )
        with self.together():
            last = next(reversed(self._read), 0)
            for kind, text, classes, tones, *rest in self.store.run(statement, self.question, last):
                self._read[rest[-1]] = Answer(kind, text, tuple(json.loads(classes)), tuple(json.loads(tones)), *rest)
            return list(self._read.values())

    def undone(self) -> dict[int, str]:
        """The number of each answer that was undone, with who undid it."""
        return dict(self.store.run("SELECT answer, author FROM undone"))

    def answers(self, *kinds: str) -> list[Answer]:
        undone = self.undone()
        return [one for one in self.every() if one.kind in kinds and one.number not in undone]

    def add(self, answers: Iterable[Answer]) -> int:
        """Answers that come together get the same time. Return the number of the last."""
        statement = (
            "INSERT INTO answers (question, kind, text, classes, tones, author, wave, row, time) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        )
        with self.together():
            now = time.time()
            for kind, text, classes, tones, author, wave, row, when, _ in answers:
                given = json.dumps(classes), json.dumps(tones)
                self.store.run(statement, self.question, kind, text, *given, author, wave, row, when or now)
            return int(self.store.run("SELECT last_insert_rowid()")[0][0])

    def undo(self, answers: Iterable[Answer], author: str) -> None:
        with self.together():
            for one in answers:
                self.store.run("INSERT OR IGNORE INTO undone VALUES (?, ?, ?)", one.number, author, time.time())
