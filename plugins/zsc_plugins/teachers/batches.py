"""Asking a chat model about several things in one request."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Protocol, TypeVar

import zsc
from zsc_plugins.teachers.client.connection import Connection
from zsc_plugins.teachers.client.context import tokens_in
from zsc_plugins.teachers.client.failures import SHORTEN_THE_LABELS, RefusedError
from zsc_plugins.teachers.client.replies import Reply
from zsc_plugins.teachers.client.request import Prompt

T = TypeVar("T")

# This leaves room for the reply in a context of 4,096 tokens, which is a common default.
_TOKENS_A_REQUEST = 3_000
# Labels that fill such a context need a larger one anyway, and each request pays for them again.
_FEWEST_TOKENS_OF_ITEMS, _MOST_TOKENS_OF_ITEMS = 500, 2_000
_MOST_REFUSED_IN_A_ROW = 10


class Job(Protocol[T]):
    """What is asked about each item. `nothing` is the result for one that the server refuses."""

    instructions: str
    nothing: T

    def prompt(self, batch: list[str]) -> Prompt: ...

    def blank(self) -> Prompt: ...

    def read(self, reply: Reply, batch: list[str]) -> dict[int, T | None]:
        """The results by their position in the batch. None is a useless one. What is left out is asked again, alone."""


class Batches:
    """A batch that is refused or cut off is halved, and an item that is refused alone is set aside.

    The batches stay small, unless one item proves to have been the cause.
    """

    def __init__(self, connection: Connection, size: int, items_are: str) -> None:
        self._connection, self._items_are = connection, items_are
        self._size = self._largest = size
        self._is_growing = False
        self._last_useless = Reply("")
        self.refusals: list[str] = []
        self._refused_in_a_row = 0

    def results(self, items: Sequence[str], job: Job[T]) -> Iterator[dict[int, T | None]]:
        """After each request, the results that it settled, by their position in `items`."""
        room = min(max(_TOKENS_A_REQUEST - tokens_in(job.instructions), _FEWEST_TOKENS_OF_ITEMS), _MOST_TOKENS_OF_ITEMS)
        waiting, again = deque(range(len(items))), deque[int]()
        while again or waiting:
            places = [again.popleft()] if again else self._take(waiting, items, job, room)
            batch = [items[place] for place in places]
            reply = self._ask(batch, job)
            if reply is None and len(batch) == 1:
                yield {places[0]: job.nothing}
                continue
            found = {places[index]: result for index, result in job.read(reply, batch).items()} if reply else {}
            missing = [place for place in places if place not in found]
            if len(batch) == 1:
                found |= dict.fromkeys(missing)
            elif missing and (reply is None or reply.cut_off):
                self._size, self._is_growing = len(batch) // 2, False
                waiting.extendleft(reversed(missing))
            else:
                again += missing
            if reply and None in found.values():
                self._last_useless = reply
            yield found

    def advice(self) -> str:
        """What the last useless reply was, and what may help."""
        reply, quoted = self._last_useless, self._connection.endpoint.quoted
        if reply.cut_off:
            return f"The last was cut off: {quoted(reply.content)}. Raise chat.max_tokens, or use another model."
        return f"The last was {quoted(reply.conclusion)}. Use a larger model, or a server that takes a JSON schema."

    def refused_all(self) -> zsc.ZscError:
        return zsc.ZscError(
            f"The chat server refused {self._refused_in_a_row} {self._items_are} in a row, each asked alone "
            f"({self.refusals[-1]}). If they are too long, {SHORTEN_THE_LABELS}. Otherwise use another model."
        )

    def report_refusals(self) -> None:
        if self.refusals:
            zsc.notice(
                f"The chat server refused {len(self.refusals):,} of the {self._items_are}, even alone "
                f"({self.refusals[-1]}). zsc went on without an answer for {'them' if self.refusals[1:] else 'it'}."
            )

    def _ask(self, batch: list[str], job: Job[T]) -> Reply | None:
        try:
            reply = self._connection.ask(job.prompt(batch), job.blank(), smallest=len(batch) == 1)
        except RefusedError as refusal:
            reason = str(refusal)
        else:
            self._refused_in_a_row = 0
            if self._is_growing:
                self._size = min(2 * self._size, self._largest)
            return reply
        if len(batch) == 1:
            self.refusals.append(reason)
            self._refused_in_a_row += 1
            self._is_growing = True
            if self._refused_in_a_row == _MOST_REFUSED_IN_A_ROW:
                raise self.refused_all()
        return None

    def _take(self, waiting: deque[int], items: Sequence[str], job: Job[T], room: int) -> list[int]:
        totals = accumulate(tokens_in(job.prompt([items[place]]).message) for place in islice(waiting, self._size))
        count = max(1, sum(total <= room for total in totals))
        return [waiting.popleft() for _ in range(count)]
