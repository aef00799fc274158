"""Telling a reply from a refusal, which can also come with status 200, and reading what the model wrote."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from zsc_plugins.teachers.client.failures import Refusal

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


def outcome_of(status: int, text: str, headers: Mapping[str, str]) -> Reply | Refusal:
    body: Any = text
    with suppress(ValueError, RecursionError):
        body = json.loads(text)
    if status >= 300:
        return Refusal(status, _words_in(body), text, headers)
    match body:
        case {"error": error} | {"choices": [{"error": error}, *_]} if error:
            return Refusal(_status_in(error), _words_in(error), text, headers)
        case {"choices": [{"finish_reason": "error"}, *_]}:
            return Refusal(500, "finish_reason: error", text, headers)
        case {"choices": [dict(choice), *_]}:
            if reply := _reply_in(choice, body.get("usage")):
                return reply
            said = _message_in(choice).get("refusal") or choice.get("finish_reason") or body
            return Refusal(status, str(said), text, headers)
    return Refusal(status, _words_in(body), text, headers)


def _reply_in(choice: dict[str, Any], usage: Any) -> Reply | None:
    message, ending = _message_in(choice), choice.get("finish_reason")
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(str(piece.get("text", "")) for piece in content if isinstance(piece, dict))
    content = str(content).strip()
    if not content and ending != "length":
        if not message or message.get("refusal") or ending not in ("stop", None):
            return None
        # A schema can keep the model from closing its thinking, and then the server files the answer as a thought.
        content = _json_at_end(str(message.get("reasoning_content") or message.get("reasoning") or ""))
    match usage:
        case {"prompt_tokens": int(read), "completion_tokens": int(written)}:
            return Reply(content, ending == "length", read, written)
        case {"prompt_tokens": int(read)}:
            return Reply(content, ending == "length", read)
    return Reply(content, ending == "length")


def _message_in(choice: dict[str, Any]) -> dict[str, Any]:
    message = choice.get("message")
    return message if isinstance(message, dict) else {}


def _status_in(error: Any) -> int:
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if code.isdecimal() and 400 <= int(code) < 600 else 500


def _words_in(body: Any) -> str:
    """The message in an error's body, which servers nest in several ways. A gateway has the provider's as `raw`."""
    match body:
        case {"metadata": {"raw": inner}} if inner:
            with suppress(TypeError, ValueError, RecursionError):
                inner = json.loads(inner)
            return _words_in(inner)
        case {"error": inner} | {"message": inner} | {"detail": inner} | [inner] if inner:
            return _words_in(inner)
    return "" if body is None else str(body)


def _json_at_end(thinking: str) -> str:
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
