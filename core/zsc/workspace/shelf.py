"""The folder that holds every workspace, each with its own copy of the user's file."""

import hashlib
import os
import re
import shutil
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import zsc
from zsc.files.sample import SAMPLE, SAMPLE_LABELS
from zsc.runtime.atomic import written_whole
from zsc.workspace import store
from zsc.workspace.source import FOLDER, file_in
from zsc.workspace.store import Store
from zsc.workspace.workspace import Workspace

MOST_FILE_BYTES = 10**9
_KEY = re.compile("[0-9a-f]{16}")
_NAME_BYTES = 150


class Shelf:
    """A workspace's key is a digest of its file, so the same file always leads back to the same work."""

    def __init__(self) -> None:
        self.folder = store.workspaces_folder()
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self._open: dict[str, tuple[Workspace, FileLock]] = {}
        self._lock = threading.RLock()

    def listing(self) -> list[dict[str, Any]]:
        """The one that was opened last comes first."""
        folders = [one for one in self.folder.iterdir() if _KEY.fullmatch(one.name) and (one / store.FILE).exists()]
        found = [
            {"key": one.name, "name": file_in(one).name, "used": (one / store.FILE).stat().st_mtime} for one in folders
        ]
        return sorted(found, key=lambda one: one["used"], reverse=True)

    def add(self, file: Path) -> str:
        """The key of the file's workspace. A changed file starts from the classes and answers of the one before it."""
        key = _digest(file)
        with self._lock:
            if not (self.folder / key).exists():
                earlier = next((one["key"] for one in self.listing() if one["name"] == file.resolve().name), None)
                with written_whole(self.folder / key) as draft:
                    (draft / FOLDER).mkdir(parents=True)
                    (shutil.copytree if file.is_dir() else shutil.copyfile)(file, draft / FOLDER / file.resolve().name)
                    with closing(Store(draft)) as new:
                        if earlier:
                            with closing(Store(self.folder / earlier)) as old:
                                new.take_over(old)
            os.utime(self.folder / key / store.FILE)
        return key

    def add_sample(self) -> str:
        key = self.add(SAMPLE)
        if not (classes := self.open(key).classes).live():
            classes.add(map(zsc.Label, SAMPLE_LABELS))
        return key

    def open(self, key: str) -> Workspace:
        if key in self._open:
            return self._open[key][0]
        with self._lock:
            if key not in self._open:
                lock = self._locked(key)
                try:
                    self._open[key] = Workspace(self.folder / key), lock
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
            workspace, lock = self._open.pop(key)
            workspace.close()
            lock.release()

    def _locked(self, key: str) -> FileLock:
        if not _KEY.fullmatch(key) or not (self.folder / key / store.FILE).exists():
            raise zsc.ZscError("There is no such workspace. It may have been deleted in another tab.")
        lock = FileLock(self.folder / key / "lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise zsc.ZscError(
                f"{file_in(self.folder / key).name} is already open in another `zsc open`. "
                "Use the address that it printed, or stop it with Ctrl-C."
            ) from error
        return lock


def plain_name(name: str) -> str:
    """The name that a browser gave for a file, as one that stays in its folder on any system."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(". ")
    return name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore") or "texts"


def _digest(file: Path) -> str:
    if not file.is_file() and not file.is_dir():
        raise zsc.ZscError(f"There is no file {file}. Check the path, or leave it out and drop the file on the page.")
    members = sorted(one for one in file.rglob("*") if one.is_file()) if file.is_dir() else [file]
    if sum(one.stat().st_size for one in members) > MOST_FILE_BYTES:
        raise zsc.ZscError(
            f"{file} is over the page's limit of {MOST_FILE_BYTES // 10**9} GB. Label it with `zsc run`."
        )
    # The ending says how the bytes are read.
    digest = hashlib.sha256(os.fsencode(file.suffix.lower()))
    for member in members:
        with member.open("rb") as stream:
            digest.update(os.fsencode(member.relative_to(file)) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
