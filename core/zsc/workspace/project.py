"""`Project`: a name, the files that are its waves, and the questions that are asked of their columns."""

import getpass
import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import zsc
from zsc.runtime.atomic import written_whole
from zsc.workspace import waves
from zsc.workspace.question import Question
from zsc.workspace.store import Log, Store
from zsc.workspace.upgrading import upgrade
from zsc.workspace.waves import Corpus, Reading, Wave, folder_of, valid

MOST_FILE_BYTES = 10**9
_MOST_CHARACTERS = 200


class Project:
    """The store lists the waves and the questions. A number never passes to another, since answers name it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.store = folder, Store(folder)
        self.waves: list[Wave] = []
        self.questions: dict[int, Question] = {}
        self._turns, self._changing_lock = threading.Lock(), threading.Lock()
        self._read_as: dict[int, tuple[Any, ...]] = {}
        try:
            with self.store.together():
                is_old = self.store.version == 1
                self.store.bring_up_to_date()
                if is_old:
                    upgrade(folder, self.store)
            self._load()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for question in self.questions.values():
            question.jobs.stop()
        for question in self.questions.values():
            question.jobs.join()
        self.store.close()

    def question(self, number: int) -> Question:
        if number not in self.questions:
            raise zsc.ZscError("There is no such question. It may have been removed in another tab.")
        return self.questions[number]

    @property
    def author(self) -> str:
        """The name that was given last, for a new tab to start with."""
        with suppress(OSError, KeyError):
            return str(self.store.get("author") or getpass.getuser())
        return "Me"

    def change(self, name: str | None = None, author: str | None = None) -> None:
        for key, value in {"name": name, "author": author}.items():
            if value is not None:
                self.store.put(key, checked_name(value))

    def add_wave(self, file: Path) -> None:
        digest = digest_of(file)
        with self._changing() as (listed, _):
            if same := next((one for one in listed if one["digest"] == digest), None):
                raise zsc.ZscError(f"The project has this file already, as the wave {same['name']!r}.")
            # A file that comes back gets its old number, by which its checks know it.
            if not (number := self.store.get("removed waves", {}).get(digest)):
                self.store.put("last wave", number := self.store.get("last wave", 1) + 1)
            entry = copy_in(self.folder, number, file, digest)
            if any(one["name"] == entry["name"] for one in listed):
                entry["name"] += f" ({number})"
            listed.append(entry)

    def change_wave(
        self, wave: int, name: str | None = None, reading: Reading | None = None, earlier: bool = False
    ) -> None:
        with self._changing() as (listed, _):
            entry = _numbered(listed, wave)
            if name is not None:
                entry["name"] = _unused(name, entry, listed)
            if reading:
                entry["reading"] = asdict(reading)
            if earlier and (place := listed.index(entry)):
                listed.insert(place - 1, listed.pop(place))

    def remove_wave(self, wave: int) -> None:
        with self._changing() as (listed, _):
            listed.remove(entry := _numbered(listed, wave))
            if not listed:
                raise zsc.ZscError("A project needs a file. Add another first, or delete the whole project.")
            self.store.put("removed waves", self.store.get("removed waves", {}) | {entry["digest"]: wave})
        shutil.rmtree(folder_of(self.folder, "file", wave))

    def add_questions(self, columns: list[list[str]]) -> int:
        """Each has one column, or several that are read as one text. Return the number of the first."""
        if not columns or not all(columns):
            raise zsc.ZscError("Tick a column that holds texts first.")
        with self._changing() as (_, asked):
            first = len(asked) + 1
            for own in columns:
                name = " + ".join(map(valid, own))[:_MOST_CHARACTERS]
                if any(one["name"] == name for one in asked):
                    name += f" ({len(asked) + 1})"
                asked.append(
                    {"number": len(asked) + 1, "name": name, "columns": own, "elsewhere": {}, "removed": False}
                )
        return first

    def change_question(
        self,
        number: int,
        name: str | None = None,
        removed: bool | None = None,
        elsewhere: dict[str, list[str]] | None = None,
    ) -> None:
        """`elsewhere` has the question's columns in the waves that call them something else."""
        with self._changing() as (_, asked):
            entry = _numbered(asked, number)
            if name is not None:
                entry["name"] = _unused(name, entry, asked)
            if removed is not None:
                entry["removed"] = removed
            entry["elsewhere"] |= elsewhere or {}

    @contextmanager
    def _changing(self) -> Iterator[tuple[list[Any], list[Any]]]:
        # Not the store's lock, for which an answer would wait while a file is read.
        with self._changing_lock:
            listed, asked = self.store.get("waves"), self.store.get("questions", [])
            yield listed, asked
            with self.store.together():
                self.store.put("waves", listed)
                self.store.put("questions", asked)
            self._load()

    def _load(self) -> None:
        asked = [one for one in self.store.get("questions", []) if not one["removed"]]
        before, now = {wave.number: wave for wave in self.waves}, []
        for entry in self.store.get("waves"):
            number, reading = entry["number"], Reading(**entry["reading"])
            columns = list(dict.fromkeys(name for one in asked for name in _columns(one, number)))
            if number not in before or self._read_as[number] != (reading, columns):
                before[number] = waves.read(self.folder, number, entry["name"], reading, columns)
                self._read_as[number] = reading, columns
            before[number].name = entry["name"]
            now.append(before[number])
        self.waves, questions = now, {}
        for entry in asked:
            number, corpus = entry["number"], Corpus((wave, _columns(entry, wave.number)) for wave in now)
            if question := self.questions.get(number):
                question.name = entry["name"]
                question.use(corpus)
            log = Log(self.store, number)
            questions[number] = question or Question(self.folder, log, entry["name"], corpus, self._turns)
        self.questions, gone = questions, [one for number, one in self.questions.items() if number not in questions]
        for question in gone:
            question.jobs.stop()


def _columns(question: dict[str, Any], wave: int) -> list[str]:
    return list(question["elsewhere"].get(str(wave), question["columns"]))


def _numbered(entries: list[Any], number: int) -> Any:
    if not (entry := next((one for one in entries if one["number"] == number), None)):
        raise zsc.ZscError("That is gone. It may have been removed in another tab.")
    return entry


def _unused(name: str, entry: object, entries: list[Any]) -> str:
    name = checked_name(name)
    if any(one["name"].casefold() == name.casefold() for one in entries if one is not entry):
        raise zsc.ZscError(f"The name {name!r} is taken. Choose another.")
    return name


def checked_name(name: str) -> str:
    if not 0 < len(name := " ".join(valid(name).split())) <= _MOST_CHARACTERS:
        raise zsc.ZscError(f"Give a name of at most {_MOST_CHARACTERS} characters.")
    return name


def copy_in(project: Path, number: int, file: Path, digest: str) -> dict[str, Any]:
    """Give the project its own copy of a file, and return the wave's entry."""
    name = file.resolve().name
    with written_whole(folder_of(project, "file", number)) as draft:
        draft.mkdir()
        (shutil.copytree if file.is_dir() else shutil.copyfile)(file, draft / name)
    return {"number": number, "name": valid(Path(name).stem), "digest": digest, "reading": {}}


def digest_of(file: Path) -> str:
    if not file.is_file() and not file.is_dir():
        raise zsc.ZscError(f"There is no file {file}. Check the path, or leave it out and drop the file on the page.")
    members = sorted(one for one in file.rglob("*") if one.is_file()) if file.is_dir() else [file]
    if sum(one.stat().st_size for one in members) > MOST_FILE_BYTES:
        raise zsc.ZscError(f"{file} is over the page's limit of {MOST_FILE_BYTES // 10**9} GB. Split it into waves.")
    # The ending says how the bytes are read.
    digest = hashlib.sha256(os.fsencode(file.suffix.lower()))
    for member in members:
        with member.open("rb") as stream:
            digest.update(os.fsencode(member.relative_to(file)) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
