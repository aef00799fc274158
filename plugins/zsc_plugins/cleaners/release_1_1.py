"""How release 1.1 found the headers in a mail, and the tags in HTML. The models that it saved still do so."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from zsc_plugins.cleaners.mail_frills import LANGUAGES, without_frills
from zsc_plugins.cleaners.mail_thread import Header, messages_in, unquoted, with_line_breaks

_FIELD = re.compile(r"\**([^\W\d]+(?:-\w+)*) ?:\** ?(.*)")
_TECHNICAL = re.compile(r"(?:[A-Za-z]+(?:-\w+)+|Received):")
_SUBJECTS = {"subject", "betreff", "asunto", "objet", "oggetto", "onderwerp", "temat", "ämne"}
_FORWARDED = re.compile(r"-* ?(?:(?:begin )?forwarded message|weitergeleitete nachricht|mensaje reenviado):? ?-*", re.I)
_ORIGINAL = re.compile(r"-{2,} ?(?:original message|ursprüngliche nachricht|mensaje original) ?-{2,}", re.I)
_REPLY_MARK = re.compile(r"(?:re|aw|fwd?|wg|rv|tr) ?:", re.I)
_FORWARD_MARK = re.compile(r"(?:fwd?|wg|rv|tr) ?:", re.I)
_POINTER = re.compile(
    r"(?:fyi|fwd?|forwarding(?: this)?|(?:please |pls )?see below|any (?:updates?|news)(?: on this)?|\W)+", re.I
)
_BARE_BRACKET = re.compile(r"<(?!!|/?[A-Za-z][\w:]*(?:[\s/][^<>]*)?>)")
# The library's patterns take very long on long lines, and no header has one.
_LONGEST_HEADER = 200
_MOST_FIELDS = 20


def parsable(text: str) -> str:
    return _BARE_BRACKET.sub("&lt;", text)


def newest_message(text: str) -> str:
    lines = [line.strip() for line in with_line_breaks(text).split("\n")]
    if len(lines) == 1:
        return text
    messages = messages_in(lines, dict(_headers(unquoted(lines))))
    if len(messages) > 1 and (heading := messages[1].heading):
        messages[0].lines[: len(heading)] = [line for line in heading if not _TECHNICAL.match(line)]
    is_mail = [message.lines for message in messages] != [lines]
    kept: list[str] = []
    for message in messages:
        if kept and not message.forwarded and message.heading is None:
            break
        body = without_frills(message.lines, is_mail, keeps_forms=False)
        if not is_mail and body == lines:
            return text
        points_below = len(said := " ".join(body)) <= 40 and _POINTER.fullmatch(said)
        if any(body) and not (message is not messages[-1] and points_below):
            kept += [*filter(None, [message.subject]), *body]
    return "\n".join(kept).strip() or next((message.subject for message in messages if message.subject), text)


def _headers(lines: list[str]) -> Iterator[tuple[int, Header]]:
    for start in _header_starts(lines):
        if header := lines[start : _header_end(lines, start)]:
            fields = {field[1].lower(): field[2].strip() for field in map(_FIELD.match, header) if field}
            subject = next((value for name, value in fields.items() if name in _SUBJECTS), "")
            forwarded = bool(_FORWARDED.fullmatch(header[0]) or _FORWARD_MARK.match(subject))
            yield start, Header(len(header), "" if _REPLY_MARK.match(subject) else subject, forwarded)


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


def _header_end(bare: list[str], start: int) -> int:
    """Where the header that may begin here ends. It is `start` for lines like "From: London", "To: Paris"."""
    is_separator = bool(_FORWARDED.fullmatch(bare[start]) or _ORIGINAL.fullmatch(bare[start]))
    if not is_separator and not _FIELD.match(bare[start]):
        return start + (1 if bare[start].endswith(":") else 2)
    end = start + is_separator
    while is_separator and end < len(bare) and not bare[end]:
        end += 1
    names: list[str] = []
    while end < len(bare) and len(names) < _MOST_FIELDS and (field := _FIELD.match(bare[end])):
        names.append(field[1].lower())
        end += 1
        # A line after the subject is the message, even if it begins like "Problem: ...", unless mail has such a field.
        following = "".join(bare[end : end + 1])
        is_known = _TECHNICAL.match(following) or _header().match(f"{bare[start + is_separator]}\n{following}\n")
        if _SUBJECTS & {*names} and not is_known:
            break
    return end if is_separator or _SUBJECTS & {*names} or "@" in "".join(bare[start:end]) else start
