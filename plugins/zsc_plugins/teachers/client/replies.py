"""Reading what a chat model wrote."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

import zsc

_OPENING = re.compile(r"[{\[]")
_MOST_TRIES = 100


class TooLongError(zsc.ZscError):
    """The request does not fit the model's context, though a smaller one may."""


class Reply(NamedTuple):
    content: str
    cut_off: bool = False

    @property
    def conclusion(self) -> str:
        """The content without the model's thinking. Some servers leave out the tag that opens it."""
        return self.content.rpartition("</think>")[2].partition("<think>")[0].strip()

    def json(self) -> Any:
        """The longest JSON object or list, among whatever prose and code fences. None if there is none."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.content)
        text, decoder = self.conclusion, json.JSONDecoder(strict=False)
        longest, found, start = 0, None, 0
        for _ in range(_MOST_TRIES):
            if not (opening := _OPENING.search(text, start)):
                break
            start = opening.end()
            with suppress(ValueError, RecursionError):
                value, start = decoder.raw_decode(text, opening.start())
                if start - opening.start() >= longest:
                    longest, found = start - opening.start(), value
        return found


def reply_in(body: Any) -> Reply | None:
    """The reply in a response's body, or None if that is no chat completion."""
    match body:
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            content = message.get("content") or message.get("refusal") or ""
            if isinstance(content, list):
                content = "".join(str(piece.get("text", "")) for piece in content if isinstance(piece, dict))
            return Reply(str(content), choice.get("finish_reason") == "length")
    return None
