"""The folder that holds every project, each with its own copies of the user's files."""

import os
import re
import secrets
import shutil
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import zsc
from zsc.files.sample import SAMPLE, SAMPLE_LABELS
from zsc.runtime.atomic import written_whole
from zsc.workspace import store
from zsc.workspace.project import Project, copy_in, digest_of
from zsc.workspace.store import Store
from zsc.workspace.upgrading import first_wave
from zsc.workspace.waves import file_in

_KEY = re.compile("[0-9a-f]{16}")
_NAME_BYTES = 150


class Shelf:
    def __init__(self) -> None:
        self.folder = store.workspaces_folder()
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        # A file that zsc was started with, until the user has said what it is.
        self._offered: Path | None = None
        self._open: dict[str, tuple[Project, FileLock]] = {}
        self._lock = threading.RLock()

    def overview(self) -> dict[str, Any]:
        return {"projects": self.listing(), "offered": self._offered and plain_name(self._offered.name)}

    def listing(self) -> list[dict[str, Any]]:
        """The project that was used last comes first."""
        folders = [one for one in self.folder.iterdir() if _KEY.fullmatch(one.name) and (one / store.FILE).exists()]
        return sorted(map(_entry, folders), key=lambda one: one["used"], reverse=True)

    def offer(self, file: Path) -> None:
        """Go back to a project that has this very file, under this name. Otherwise the user is asked what it is."""
        digest, name, projects = digest_of(file), file.resolve().name, self.listing()
        for project in projects:
            for wave in project["waves"]:
                if wave["digest"] == digest and file_in(self.folder / project["key"], wave["number"]).name == name:
                    self.open(project["key"])
                    return
        if projects:
            self._offered = file.resolve()
        else:
            self.open(self.add(file))

    def take_offered(self, into: str | None = None, drop: bool = False) -> str | None:
        with self._lock:
            if not self._offered:
                raise zsc.ZscError("That file has been dealt with already, perhaps in another tab.")
            key = None if drop else self.add(self._offered, into)
            self._offered = None
            return key

    def add(self, file: Path, into: str | None = None) -> str:
        """Make the file the next wave of a project, or else a new project. Return the project's key."""
        if into:
            self.open(into).add_wave(file)
            return into
        key, digest = secrets.token_hex(8), digest_of(file)
        with written_whole(self.folder / key) as draft:
            draft.mkdir()
            wave = copy_in(draft, 1, file, digest)
            with closing(Store(draft)) as new, new.together():
                new.bring_up_to_date()
                new.put("name", wave["name"])
                new.put("waves", [wave])
        return key

    def add_sample(self) -> str:
        project = self.open(key := self.add(SAMPLE))
        number = project.add_questions([project.waves[0].suggested])
        project.question(number).classes.add(map(zsc.Label, SAMPLE_LABELS))
        return key

    def open(self, key: str) -> Project:
        if key in self._open:
            return self._open[key][0]
        with self._lock:
            if key not in self._open:
                lock = self._locked(key)
                try:
                    self._open[key] = Project(self.folder / key), lock
                except BaseException:
                    lock.release()
                    raise
                os.utime(self.folder / key / store.FILE)
            return self._open[key][0]

    def delete(self, key: str) -> None:
        with self._lock:
            self._close(key)
            self._locked(key).release()
            shutil.rmtree(self.folder / key)

    def close(self) -> None:
        for key in list(self._open):
            self._close(key)

    def _close(self, key: str) -> None:
        if key in self._open:
            project, lock = self._open.pop(key)
            project.close()
            lock.release()

    def _locked(self, key: str) -> FileLock:
        if not _KEY.fullmatch(key) or not (self.folder / key / store.FILE).exists():
            raise zsc.ZscError("There is no such project. It may have been deleted in another tab.")
        lock = FileLock(self.folder / key / "lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise zsc.ZscError(
                f"The project {_entry(self.folder / key)['name']!r} is already open in another `zsc open`. "
                "Use the address that it printed, or stop it with Ctrl-C."
            ) from error
        return lock


def _entry(folder: Path) -> dict[str, Any]:
    """A project that is damaged is listed too, so that it can be deleted."""
    found = {"key": folder.name, "name": folder.name, "waves": [], "used": (folder / store.FILE).stat().st_mtime}
    with suppress(zsc.ZscError, OSError), closing(Store(folder)) as own:
        waves = own.get("waves") or [first_wave(folder)]
        found |= {"name": own.get("name", waves[0]["name"]), "waves": waves}
    return found


def plain_name(name: str) -> str:
    """The name that a browser gave for a file, as one that stays in its folder on any system."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(". ")
    return name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore") or "texts"
