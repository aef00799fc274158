"""Working through requests in small slices, so that a short one waits little and an abandoned one can go."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

import zsc

# Work is counted in characters. A text costs something however short it is.
_WORK_A_TEXT = 50
# One long text can take a hundred times as long as a short one, and cannot be interrupted. So requests of each size
# have a lane, and the lanes run side by side. For the most work in a request, this has the seconds for a slice.
_LANES = {200: 0.02, 800: 0.1, 4000: 0.2, math.inf: 0.2}
# Models and machines differ a hundredfold in speed, so a slice's size follows from how long the last one took.
_SMALLEST_SLICE, _LARGEST_SLICE = 1000, 30_000


class Classify(Protocol):
    def __call__(self, texts: Sequence[str], *, top_k: int) -> list["zsc.Prediction"]: ...


@dataclass(eq=False)
class _Request:
    texts: Sequence[str]
    top_k: int
    work_left: int
    reply: "asyncio.Future[list[zsc.Prediction]]"
    answers: list["zsc.Prediction"] = field(default_factory=list)

    def next_texts(self, count: int) -> Sequence[str]:
        return self.texts[len(self.answers) : len(self.answers) + count]


class Batcher:
    """No request waits for others to arrive."""

    def __init__(self, classify: Classify) -> None:
        self._lanes = {most: _Lane(classify, seconds) for most, seconds in _LANES.items()}

    async def __call__(self, texts: Sequence[str], top_k: int = 1) -> list["zsc.Prediction"]:
        """If the call is cancelled, the texts that are left are never read."""
        if not texts:
            return []
        # A model pads the texts of a call to one length, so those of like length go together.
        distinct = sorted(dict.fromkeys(texts), key=len, reverse=True)
        request = _Request(distinct, top_k, _work(*distinct), asyncio.get_running_loop().create_future())
        next(lane for most, lane in self._lanes.items() if request.work_left <= most).add(request)
        answers = dict(zip(distinct, await request.reply, strict=True))
        return [answers[text] for text in texts]


class _Lane:
    """It runs one slice at a time, which may use all the cores."""

    def __init__(self, classify: Classify, seconds: float) -> None:
        self._classify, self._seconds = classify, seconds
        self._waiting: list[_Request] = []
        self._worker: asyncio.Task[None] | None = None

    def add(self, request: _Request) -> None:
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        size: float = _SMALLEST_SLICE
        while waiting := [one for one in self._waiting if not one.reply.done()]:
            self._waiting = waiting
            counts, work = _next_slice(waiting, size)
            start = time.perf_counter()
            await self._answer(counts)
            fitting = work * self._seconds / (time.perf_counter() - start)
            # It grows by steps, since a slice of easy texts says little about the next.
            size = max(_SMALLEST_SLICE, min(fitting, 4 * size, _LARGEST_SLICE))
        self._waiting = []

    async def _answer(self, counts: Counter[_Request]) -> None:
        texts = [text for request, count in counts.items() for text in request.next_texts(count)]
        try:
            answers = iter(await asyncio.to_thread(self._classify, texts, top_k=max(one.top_k for one in counts)))
        except Exception as error:
            for request, count in counts.items():
                if len(counts) > 1:
                    # One caller's text must not fail the others' requests.
                    await self._answer(Counter({request: count}))
                elif not request.reply.done():
                    request.reply.set_exception(error)
            return
        for request, count in counts.items():
            request.work_left -= _work(*request.next_texts(count))
            request.answers += islice(answers, count)
            if not request.work_left and not request.reply.done():
                request.reply.set_result(request.answers)


def _next_slice(waiting: Sequence[_Request], size: float) -> tuple[Counter[_Request], int]:
    """How many texts to take from each request, and their work.

    A quarter goes to the requests with the least work left, and the rest to the oldest, so that none starves.
    """
    counts, work = Counter[_Request](), 0
    for requests, limit in (sorted(waiting, key=lambda one: one.work_left), size / 4), (waiting, size):
        texts = ((one, text) for one in requests for text in one.next_texts(len(one.texts))[counts[one] :])
        for taken, (request, text) in enumerate(texts):
            if taken and work + _work(text) > limit:
                break
            counts[request] += 1
            work += _work(text)
    return counts, work


def _work(*texts: str) -> int:
    return sum(_WORK_A_TEXT + len(text) for text in texts)
