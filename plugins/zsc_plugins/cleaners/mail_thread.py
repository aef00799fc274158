"""Splitting an e-mail into its newest message and the earlier ones that it quotes or forwards."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_QUOTE = re.compile(r"^(?:>+(?![\d=<.:_]) ?)+")
_FIELD = re.compile(r"\**[^\W\d]+(?:-\w+)* ?:")
# Where a line began, before an export put the whole mail on one. With the space first, the search is quick.
_LOST_BREAK = re.compile(
    r" (?:(?=On \w{3,9},? [^\n]{0,30}\d[^\n]{0,100}? wrote:|-{3,} ?(?:Original Message|Forwarded message)"
    r"|Sent from my (?:iPhone|iPad|Android|Samsung|Galaxy|BlackBerry)(?! [a-z])|"
    r"(?:Best|Kind|Warm) [Rr]egards,|Get Outlook for )"
    r"|(?<= wrote: )(?=>)|(?<=Message----- )|(?<=message --------- ))"
)


class Header(NamedTuple):
    """The lines that introduce a message."""

    length: int
    subject: str = ""
    forwarded: bool = False


class Message(NamedTuple):
    lines: list[str]
    subject: str = ""
    forwarded: bool = False
    # If the text is this mail, filed under a title or more fields, these are the lines above it.
    heading: list[str] | None = None


def with_line_breaks(text: str) -> str:
    return _LOST_BREAK.sub("\n", text)


def unquoted(lines: list[str]) -> list[str]:
    return [_QUOTE.sub("", line).strip() for line in lines]


def messages_in(lines: list[str], headers: Mapping[int, Header]) -> list[Message]:
    """`headers` are keyed by their first lines. The newest message comes first, and is all of a text without quotes."""
    bare = unquoted(lines)
    messages, at = [Message([])], 0
    is_marked = False
    while at < len(lines):
        if header := headers.get(at):
            is_filed = len(messages) == 1 and bool(_FIELD.match(bare[at])) and _is_a_heading(messages[0].lines)
            heading = messages[0].lines.copy() if is_filed else None
            messages.append(Message([], header.subject, header.forwarded, heading))
            at += header.length
            first = next((place for place in range(at, len(lines)) if lines[place]), at - 1)
            is_marked = lines[first] != bare[first]
            continue
        # Output, or a path through a menu, that runs on from the line before.
        before = lines[at - 1] if at and len(messages) == 1 else ""
        runs_on = before.startswith(">") or before[-1:] not in ("", ".", "!", "?")
        if lines[at] != bare[at] and not runs_on:
            if len(messages) == 1:
                messages.append(Message([]))
                is_marked = True
            messages[-1].lines.append(bare[at])
        else:
            # Where the quotes are marked, the other lines are the writer's own, also below and between them.
            messages[0 if is_marked else -1].lines.append(lines[at])
        at += 1
    return messages


def _is_a_heading(lines: list[str]) -> bool:
    if all(map(_FIELD.match, filter(None, lines))):
        return True
    is_title = [0 < len(line.split()) <= 6 and line[-1].isalnum() for line in lines if not _FIELD.match(line)]
    return is_title == [True]
