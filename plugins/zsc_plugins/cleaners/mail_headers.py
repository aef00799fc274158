"""Knowing by their shape, in any language, the lines that introduce a quoted or forwarded message."""

import re
from itertools import takewhile

from zsc_plugins.cleaners.mail_pointers import FORWARD_MARK, FORWARDING
from zsc_plugins.cleaners.mail_thread import Header, unquoted

# A name such as "Enviado el" has several words.
_FIELD = re.compile(r"\**([^\W\d][^\s:*.,]{0,30}(?: [^\s\d:*]{1,15}){0,2}) ?:(?!//)\** ?(.*)")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_MAILBOX = re.compile(r"(?:<|\[mailto:) ?[^\s<>@]+@[^\s<>@]+ ?[>\]<]")
_YEAR = r"(?<!\d)[12]\d{3}(?!\d)"
_DATE = re.compile(rf"\b\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?\b|(?<!\d)\d\d?\D{{1,20}}{_YEAR}|{_YEAR}\D{{1,8}}\d\d?(?!\d)")
_TIME = re.compile(r"(?<![\d.])\d\d?(?:[:.]| ?h ?)\d\d(?!\d|\.\d{4})")
_WEEKDAY_AND_MONTH = re.compile(r"[^\W\d]{3,}\W.*[^\W\d]{3}")
_SEPARATOR = re.compile(r"-{2,} ?[^\W\d][^-]{1,40}-{2,}|_{20,}|-{20,}")
# These need no fields below them.
_ORIGINAL = re.compile(r"-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:", re.IGNORECASE)
_WROTE = re.compile(r"On .*\d.* wrote:")
_PROSE = re.compile(r"\b(?:I|my|me|we|the|this|here)\b(?![.@])|^(?:My|We|The|This|Here)\b")
_STANDARD_FIELD = re.compile(
    r"(?i:from|to|b?cc|date|sent|subject|importance|attachments|organization)|[A-Z]\w*(?:-[A-Z]\w*)+"
)
_MARK = re.compile(r"[^\W\d]{1,6} ?:")
_LONGEST_LINE = 200
_MOST_FIELDS = 12


def headers_in(lines: list[str]) -> dict[int, Header]:
    """Each header, by its first line."""
    bare = unquoted(lines)
    # An empty line or two may lie within a header, so each place is shown a few more lines than its fields need.
    shown = _MOST_FIELDS + 4
    headers = {}
    for at, line in enumerate(bare):
        if line.endswith(("-", "_")) or ":" in line:
            below = bare[at : at + shown]
            if header := _introduced(below) or _fields(below) or _attribution(lines[at : at + shown], below):
                headers[at] = header
    if bare[0].startswith("Subject: ") and bare[1:2] == [""]:
        # This is how a raw mail is shown.
        headers[0] = _header(1, [bare[0].removeprefix("Subject: ")])
    return headers


def _introduced(lines: list[str]) -> Header | None:
    """A line such as "----- Original Message -----", and the fields below it."""
    first = lines[0]
    is_short = len(first) <= 60
    forwarded = is_short and first.endswith((":", "-")) and bool(FORWARDING.search(first))
    if not forwarded and not (is_short and _SEPARATOR.fullmatch(first)):
        return None
    start = next((at for at, line in enumerate(lines) if at and line), 1)
    if fields := _fields(lines[start:], is_introduced=True):
        # A sentence that ends in a colon is the writer's own, unless it is as short as a mail program's.
        is_own = first.endswith(":") and len(first.split()) > 5
        return None if is_own else Header(start + fields.length, fields.subject, forwarded or fields.forwarded)
    return Header(1, forwarded=forwarded) if _ORIGINAL.fullmatch(first) else None


def _fields(lines: list[str], *, is_introduced: bool = False) -> Header | None:
    """Lines of `Word: value` that give a mail's sender, date and subject."""
    names, values = [], []
    for line in lines[:_MOST_FIELDS]:
        if not (field := _FIELD.match(line)):
            break
        names.append(field[1])
        values.append(field[2].strip())
    if len(names) < 2:
        return None
    # What follows these, such as "Problem: ...", is the message.
    length = len(list(takewhile(_STANDARD_FIELD.fullmatch, names)))
    standard = dict(zip(map(str.lower, names[:length]), values, strict=False))
    has_sender = _ADDRESS.search(standard.get("from", "")) and length == len(names)
    if has_sender or {"from", "subject"} <= standard.keys():
        return _header(length, [standard.get("subject", "")])
    # A form asks for an "Email", and often ends with its last field.
    is_form = any("mail" in name.lower() for name in names) or not any(lines[len(names) :])
    if is_form or not _are_of_a_mail(values, is_introduced):
        return None
    # Which field is the subject is not known, so all count that hold no address and no date.
    subjects = [value for value in values[1:] if not _ADDRESS.search(value) and not _is_a_moment(value)]
    header = _header(len(names), subjects)
    return header._replace(forwarded=header.forwarded or any(map(FORWARD_MARK.search, lines[: len(names)])))


def _are_of_a_mail(values: list[str], is_introduced: bool) -> bool:
    dates = [value for value in values if _is_a_moment(value)]
    if dates and _MAILBOX.search(values[0]):
        return True
    if len(values) < 3 or not dates:
        return False
    # Outlook gives the sender, the time, the recipient and the subject, and has no addresses for colleagues.
    is_like_outlook = len(values) >= 4 and values[1] == dates[0] and bool(_TIME.search(dates[0]))
    addresses = sum(bool(_ADDRESS.search(value)) for value in values)
    signs = [
        addresses > 0,
        addresses > 1,
        is_introduced,
        is_like_outlook,
        is_like_outlook and bool(_WEEKDAY_AND_MONTH.match(dates[0])) and not re.search(r"\d", values[0] + values[2]),
        any(map(_MARK.match, values)),
    ]
    begins_well = is_introduced or is_like_outlook or bool(_ADDRESS.search(values[0]))
    return begins_well and sum(signs) >= 2


def _is_a_moment(value: str) -> bool:
    """Whether the value is a date, and not a subject that mentions one."""
    return len(value) <= 60 and bool(_DATE.search(value)) and len(re.findall(r"[^\W\d]{4,}", value)) <= 3


def _header(length: int, subjects: list[str]) -> Header:
    return Header(length, "\n".join(subjects), any(map(FORWARD_MARK.match, subjects)))


def _attribution(lines: list[str], bare: list[str]) -> Header | None:
    """A line such as "On 3 March 2025, Ann <ann@example.com> wrote:". A mail program may have broken it in two."""
    length = 1
    if not bare[0].endswith(":"):
        is_broken = _DATE.search(bare[0][:60]) and _TIME.search(bare[0][:60]) and not _DATE.search("".join(bare[1:2]))
        length = 2 if is_broken else 0
    line = " ".join(bare[:length])
    if not line.endswith(":") or len(line) > _LONGEST_LINE:
        return None
    following = next((at for at in range(length, len(lines)) if lines[at]), 0)
    is_quoted = following > 0 and lines[following] != bare[following]
    return Header(length) if _names_a_writer(line, is_quoted) else None


def _names_a_writer(line: str, is_quoted: bool) -> bool:
    date, time, mailbox = _DATE.search(line), _TIME.search(line), _MAILBOX.search(line)
    if date and time and mailbox:
        return True
    if _WROTE.fullmatch(line):
        return is_quoted or not _PROSE.search(line)
    if _PROSE.search(line):
        return False
    if is_quoted:
        return bool(date or _ADDRESS.search(line))
    # Where no quotation is marked, a heading or a person's own "On 3 March 2025 Ann sent word:" looks much the same.
    words = line[date.end() if date else 0 : -1].split()
    has_verb = any(word[0].islower() and "@" not in word for word in words)
    has_name = any("@" in word or word[0].isupper() for word in words)
    if not date:
        return bool(mailbox) and has_verb and len(words) <= 5
    begins_with_date = len(line[: date.start()].split()) <= 3
    return bool(mailbox or (time and begins_with_date and has_name and has_verb and len(words) <= 8))
