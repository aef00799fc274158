"""Reading what a chat model wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_OPENING = re.compile(r"[{\[]")
_MOST_TRIES = 100


class Reply(NamedTuple):
    """`read` and `written` are the server's counts of tokens, which are 0 if it gave none."""

    content: str
    cut_off: bool = False
    read: int = 0
    written: int = 0

    @property
    def conclusion(self) -> str:
        """The content without the model's thinking. Some servers leave out the tag that opens it."""
        return self.content.rpartition("</think>")[2].partition("<think>")[0].strip()

    def json(self) -> Any:
        """The longest JSON object or list, among whatever prose and code fences. None if there is none."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.content)
        longest, found = 0, None
        for written, value in _json_in(self.conclusion):
            if len(written) >= longest:
                longest, found = len(written), value
        return found


def json_at_end(thinking: str) -> str:
    """The JSON that the thinking ends with, if any. Whatever comes earlier is only a draft."""
    text = thinking.rstrip().rstrip("`").rstrip()
    return next((written for written, _ in _json_in(text) if text.endswith(written)), "")


def _json_in(text: str) -> Iterator[tuple[str, Any]]:
    decoder, start = json.JSONDecoder(strict=False), 0
    for _ in range(_MOST_TRIES):
        if not (opening := _OPENING.search(text, start)):
            break
        try:
            value, start = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            start = opening.end()
        else:
            yield text[opening.start() : start], value
