"""Splitting an e-mail into its newest message and the earlier ones that it quotes or forwards."""

import re
from functools import cache
from itertools import accumulate
from typing import NamedTuple

LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pl", "sv"]

_QUOTE = re.compile(r"^(?:>+(?![\d=<.:_]) ?)+")
_FIELD = re.compile(r"\**([^\W\d]+(?:-\w+)*) ?:\** ?(.*)")
_TECHNICAL = re.compile(r"(?:[A-Za-z]+(?:-\w+)+|Received):")
_SUBJECTS = {"subject", "betreff", "asunto", "objet", "oggetto", "onderwerp", "temat", "ämne"}
_FORWARDED = re.compile(r"-* ?(?:(?:begin )?forwarded message|weitergeleitete nachricht|mensaje reenviado):? ?-*", re.I)
_ORIGINAL = re.compile(r"-{2,} ?(?:original message|ursprüngliche nachricht|mensaje original) ?-{2,}", re.I)
_REPLY_MARK = re.compile(r"(?:re|aw|fwd?|wg|rv|tr) ?:", re.I)
_FORWARD_MARK = re.compile(r"(?:fwd?|wg|rv|tr) ?:", re.I)
# Where a line began, before an export put the whole mail on one.
_LOST_BREAK = re.compile(
    r" (?=On \w{3,9},? [^\n]{0,30}\d[^\n]{0,100}? wrote:|-{3,} ?(?:Original Message|Forwarded message)"
    r"|Sent from my (?:iPhone|iPad|Android|Samsung|Galaxy|BlackBerry)(?! [a-z])|"
    r"(?:Best|Kind|Warm) [Rr]egards,|Get Outlook for )"
    r"|(?<= wrote:) (?=>)|(?<=Message-----) |(?<=message ---------) "
)
# The library's patterns take very long on long lines, and no header has one.
_LONGEST_HEADER = 200
_MOST_FIELDS = 20


class Message(NamedTuple):
    lines: list[str]
    subject: str = ""
    forwarded: bool = False


def with_line_breaks(text: str) -> str:
    return _LOST_BREAK.sub("\n", text)


def messages_in(lines: list[str]) -> list[Message]:
    """The newest message comes first. A text that is no thread gives one message, with the same lines."""
    bare = [_QUOTE.sub("", line).strip() for line in lines]
    headers = _header_starts(bare)
    messages, at = [Message([])], 0
    is_marked = False
    while at < len(lines):
        if at in headers and (end := _header_end(lines, bare, at)) > at:
            message = _introduced_by(bare[at:end])
            if len(messages) == 1 and _FIELD.match(bare[at]) and _is_a_heading(messages[0].lines):
                # The text is this mail, filed under a title or more fields.
                messages = [Message([line for line in messages[0].lines if not _TECHNICAL.match(line)])]
                message = message._replace(forwarded=True)
            messages.append(message)
            first = next((place for place in range(end, len(lines)) if lines[place]), end - 1)
            at, is_marked = end, lines[first] != bare[first]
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


def _header_starts(lines: list[str]) -> set[int]:
    short = [line if len(line) <= _LONGEST_HEADER else f"{line[:20]} ..." for line in lines]
    starts = {at for at, line in enumerate(short) if _FORWARDED.fullmatch(line) or _ORIGINAL.fullmatch(line)}
    for at, line in enumerate(short):
        # Only a line or two are shown to the library at a time, which keeps its patterns quick.
        is_field = _FIELD.match(line) and _FIELD.match("".join(short[at + 1 : at + 2]))
        for shown in accumulate(short[at : at + 2], "{}\n{}".format):
            is_dated = shown.endswith(":") and len(shown) <= _LONGEST_HEADER and any(map(str.isdigit, shown))
            if (is_field or is_dated) and _header().match(shown):
                starts.add(at)
    return starts


@cache
def _header() -> re.Pattern[str]:
    from mailparser_reply.parser import EmailMessage

    pattern: re.Pattern[str] = EmailMessage("", list(LANGUAGES)).HEADER_REGEX
    return pattern


def _header_end(lines: list[str], bare: list[str], start: int) -> int:
    """Where the header that may begin here ends. It is `start` for lines like "From: London", "To: Paris"."""
    is_separator = bool(_FORWARDED.fullmatch(bare[start]) or _ORIGINAL.fullmatch(bare[start]))
    if not is_separator and not _FIELD.match(bare[start]):
        return start + (1 if bare[start].endswith(":") else 2)
    end = start + is_separator
    while is_separator and end < len(lines) and not bare[end]:
        end += 1
    names: list[str] = []
    while end < len(lines) and len(names) < _MOST_FIELDS and (field := _FIELD.match(bare[end])):
        names.append(field[1].lower())
        end += 1
        # A line after the subject is the message, even if it begins like "Problem: ...", unless mail has such a field.
        following = "".join(bare[end : end + 1])
        is_known = _TECHNICAL.match(following) or _header().match(f"{bare[start + is_separator]}\n{following}\n")
        if _SUBJECTS & {*names} and not is_known:
            break
    return end if is_separator or _SUBJECTS & {*names} or "@" in "".join(bare[start:end]) else start


def _introduced_by(header: list[str]) -> Message:
    fields = {field[1].lower(): field[2].strip() for field in map(_FIELD.match, header) if field}
    subject = next((value for name, value in fields.items() if name in _SUBJECTS), "")
    forwarded = bool(_FORWARDED.fullmatch(header[0]) or _FORWARD_MARK.match(subject))
    # The subject of a reply belongs to an earlier message.
    return Message([], "" if _REPLY_MARK.match(subject) else subject, forwarded)
