"""Reading a raw e-mail, as in an .eml file."""

import codecs
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import Message
from email.parser import BytesHeaderParser
from typing import cast

# A person who pastes a mail, or fills in a form, does not write these.
_BY_A_PROGRAM = re.compile(
    r"mime-version:|content-transfer-encoding:|content-type: (?:text|multipart)/|message-id: <"
    r"|subject: [^=]*=\?[\w-]+\?",
    re.IGNORECASE,
)
_FIELD = re.compile(rb"From |[\w-]+:")
# Mail programs name the first of each pair and write the second.
_WIDER_CHARSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
# The time that `email` takes to decode a field grows with the square of its length.
_LONGEST_SUBJECT = 2000


def mail_text(text: str) -> str:
    """The subject and the body of a raw e-mail, decoded and without attachments. Any other text comes back as it is."""
    raw = text.encode(errors="replace")
    try:
        return subject_and_body(raw, "utf-8", "replace") if is_raw_mail(raw) else text
    except RecursionError:
        return text


def is_raw_mail(raw: bytes, *, named_so: bool = False) -> bool:
    """`named_so` says that the file's name ends in .eml."""
    if not _FIELD.match(raw):
        return False
    fields = {name.lower(): value for name, value in BytesHeaderParser().parsebytes(raw).raw_items()}
    is_by_a_program = any(_BY_A_PROGRAM.match(f"{name}: {value.strip()}") for name, value in fields.items())
    # The header of a web page has a content type too.
    is_mail = bool({"from", "subject", "mime-version", "content-transfer-encoding"} & fields.keys())
    return is_mail and (named_so or is_by_a_program)


def subject_and_body(raw: bytes, encoding: str, errors: str = "strict") -> str:
    """A body in HTML stays HTML. `encoding` and `errors` are for a part that names no charset that Python knows."""
    return "\n\n".join(_pieces(message_from_bytes(raw), encoding, errors))


def _pieces(mail: Message, encoding: str, errors: str) -> Iterator[str]:
    written = next((value for name, value in mail.raw_items() if name.lower() == "subject"), "")
    if subject := " ".join(policy.default.header_fetch_parse("subject", written[:_LONGEST_SUBJECT]).split()):
        yield f"Subject: {subject}"
    yield from _bodies(mail, encoding, errors)


def _bodies(part: Message, encoding: str, errors: str) -> Iterator[str]:
    kind = part.get_content_type()
    inner = cast("list[Message]", part.get_payload()) if part.is_multipart() else []
    if kind == "message/rfc822":
        # Some programs forward a mail by attaching it. It is marked as any other quotation.
        pieces = (piece for mail in inner for piece in _pieces(mail, encoding, errors))
        yield "\n".join(f"> {line}" for piece in pieces for line in piece.split("\n"))
    elif part.get_content_disposition() == "attachment" or part.get_filename():
        return
    elif kind == "multipart/alternative":
        # The plainest version comes first, but may be empty.
        yield from next(filter(None, (list(_bodies(version, encoding, errors)) for version in inner)), [])
    elif inner:
        for one in inner:
            yield from _bodies(one, encoding, errors)
    # A multipart without parts has lost its boundaries, and is read as it stands.
    elif kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
        text = _decoded(part, encoding, errors).replace("\r\n", "\n").strip()
        if text:
            # The line ends in HTML mean nothing.
            yield " ".join(text.split()) if kind == "text/html" else text


def _decoded(part: Message, encoding: str, errors: str) -> str:
    content = cast("bytes", part.get_payload(decode=True))
    # Other charsets hardly ever give valid UTF-8, so this is a mail in a cell, or one that names the wrong charset.
    if not content.isascii() and content.decode(errors="ignore").encode() == content:
        return content.decode()
    try:
        charset = codecs.lookup(part.get_content_charset("ascii")).name
        if charset != "ascii":
            return content.decode(_WIDER_CHARSETS.get(charset, charset), "replace")
    except (LookupError, ValueError):
        pass  # Such as "unknown-8bit", which says no more than a missing charset.
    return content.decode(encoding, errors)
