"""Slow work, done in the background, one job at a time."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import zsc
from zsc.workspace.listening import Cancelled, Listener, for_the_page, listening


class _Job(NamedTuple):
    due: float
    kind: str
    work: Callable[[Listener], None]
    listener: Listener


class Jobs:
    """Of each kind, only the job that was asked for last is kept waiting. A job holds `turns` while it runs."""

    def __init__(self, turns: threading.Lock) -> None:
        self._turns, self._changed = turns, threading.Condition()
        # What the jobs are for, which is their owner's to say.
        self.purpose: object = None
        self._waiting: dict[str, _Job] = {}
        self._running: _Job | None = None
        self._closed = False
        # The kind of each job that did not finish, with its error, or with None if the user cancelled it.
        self.stopped: dict[str, str | None] = {}
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def start(self, kind: str, work: Callable[[Listener], None], delay: float = 0) -> None:
        with self._changed:
            self.stopped.pop(kind, None)
            self._waiting[kind] = _Job(time.monotonic() + delay, kind, work, Listener())
            self._changed.notify()

    def cancel(self) -> None:
        with self._changed:
            for job in self._jobs():
                job.listener.cancelled, self.stopped[job.kind] = True, None
            self._waiting.clear()

    def has(self, kind: str) -> bool:
        with self._changed:
            return any(job.kind == kind for job in self._jobs())

    def current(self) -> dict[str, object] | None:
        with self._changed:
            for job in self._jobs():
                said = [for_the_page(notice) for notice in job.listener.notices[-1:]]
                return {"kind": job.kind, "notice": next(iter(said), None), **job.listener.progress()}
        return None

    def stop(self) -> None:
        with self._changed:
            self.cancel()
            self._closed = True
            self._changed.notify()

    def join(self) -> None:
        self._thread.join()

    def _jobs(self) -> list[_Job]:
        return [job for job in (self._running, *self._waiting.values()) if job and not job.listener.cancelled]

    def _work(self) -> None:
        while job := self._next():
            try:
                with self._turns, listening(job.listener):
                    job.listener.check()
                    job.work(job.listener)
            except Cancelled:
                pass
            except (zsc.ZscError, OSError) as error:
                # What a cancelled job was for may be gone, and its error with it.
                if not job.listener.cancelled:
                    self.stopped[job.kind] = for_the_page(error)
            except Exception as error:
                logging.getLogger("zsc").exception("This is a bug. Please report it in the issues of zsc's repository.")
                self.stopped[job.kind] = f"zsc failed with {type(error).__name__}. The terminal has the details."

    def _next(self) -> _Job | None:
        with self._changed:
            self._running = None
            while not self._closed:
                job = min(self._waiting.values(), key=lambda one: one.due, default=None)
                if job and job.due <= time.monotonic():
                    self._running = self._waiting.pop(job.kind)
                    break
                self._changed.wait(job and job.due - time.monotonic())
            return self._running
