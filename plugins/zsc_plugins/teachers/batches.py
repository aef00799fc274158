"""Asking a chat model about several things in one request."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import TypeVar

from zsc_plugins.teachers.client.replies import Reply, TooLongError

T = TypeVar("T")

# With the labels and the reply, this much English fits a context of 4,096 tokens, which is a common default.
MOST_CHARACTERS = 8_000


@dataclass
class Batches:
    """`size` shrinks for good once a request or a reply proves too long. `if_too_long` tells the user what to do."""

    size: int
    if_too_long: str
    last_useless: Reply | None = None

    def results(
        self,
        items: Sequence[str],
        ask: Callable[[list[str]], Reply],
        read: Callable[[Reply, list[str]], dict[int, T | None]],
    ) -> Iterator[dict[int, T | None]]:
        """After each request, the results that it settled, by their position in `items`. None is a useless one.

        `read` gives the same by position in the batch. What it leaves out is asked once more, alone.
        """
        waiting, again = deque(range(len(items))), deque[int]()
        while again or waiting:
            places = [again.popleft()] if again else self._take(waiting, items)
            batch = [items[place] for place in places]
            try:
                reply = ask(batch)
            except TooLongError as error:
                if len(batch) == 1:
                    raise TooLongError(f"{error} {self.if_too_long}") from None
                reply = Reply("", cut_off=True)
            found = {places[index]: result for index, result in read(reply, batch).items()}
            missing = [place for place in places if place not in found]
            if len(batch) == 1:
                found |= dict.fromkeys(missing)
            elif missing and reply.cut_off:
                self.size = len(batch) // 2
                waiting.extendleft(reversed(missing))
            else:
                again += missing
            if None in found.values():
                self.last_useless = reply
            yield found

    def advice(self, quoted: Callable[[str], str]) -> str:
        """What the last useless reply was, and what may help."""
        reply = self.last_useless or Reply("")
        if reply.cut_off:
            return f"The last was cut off: {quoted(reply.content)}. Raise chat.max_tokens, or use another model."
        return f"The last was {quoted(reply.conclusion)}. Use a larger model, or a server that takes a JSON schema."

    def _take(self, waiting: deque[int], items: Sequence[str]) -> list[int]:
        totals = accumulate(len(items[place]) for place in islice(waiting, self.size))
        count = max(1, sum(total <= MOST_CHARACTERS for total in totals))
        return [waiting.popleft() for _ in range(count)]
