"""Answering the requests that are waiting in one call, which costs less than a call for each."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_TEXTS_A_BATCH = 1000


class _Waiting(NamedTuple):
    texts: Sequence[str]
    reply: asyncio.Future  # type: ignore[type-arg]


class Batcher(Generic[T]):
    """One batch runs at a time, with all the cores. No request waits for others to arrive."""

    def __init__(self, work: Callable[[Sequence[str]], Sequence[T]]) -> None:
        self._work, self._waiting = work, deque[_Waiting]()
        self._worker: asyncio.Task[None] | None = None

    async def __call__(self, texts: Sequence[str]) -> list[T]:
        reply: asyncio.Future[list[T]] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(texts, reply))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await reply

    async def _drain(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft()]
            room = _TEXTS_A_BATCH - len(batch[0].texts)
            while self._waiting and (room := room - len(self._waiting[0].texts)) >= 0:
                batch.append(self._waiting.popleft())
            await self._answer(batch)

    async def _answer(self, batch: Sequence[_Waiting]) -> None:
        try:
            answers = iter(await asyncio.to_thread(self._work, [text for one in batch for text in one.texts]))
        except Exception as error:
            if len(batch) > 1:
                # One caller's text must not fail the others' requests.
                for one in batch:
                    await self._answer([one])
            elif not batch[0].reply.done():
                batch[0].reply.set_exception(error)
            return
        for texts, reply in batch:
            own = list(islice(answers, len(texts)))
            if not reply.done():
                reply.set_result(own)
