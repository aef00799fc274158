"""The `email` cleaner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from zsc import mail_text
from zsc_plugins.cleaners import release_1_1
from zsc_plugins.cleaners.mail_frills import without_frills
from zsc_plugins.cleaners.mail_headers import headers_in
from zsc_plugins.cleaners.mail_pointers import FORWARD_MARK, points_below, says_nothing
from zsc_plugins.cleaners.mail_thread import Message, messages_in, with_line_breaks

_REPLY_MARK = re.compile(r"^(?:re|aw|sv|vs|odp|res|antw|ynt|回复|答复) ?:", re.IGNORECASE)
_THANKS = re.compile(r"(?:many )?thank.{0,30}[^,]$", re.IGNORECASE)


@dataclass(frozen=True)
class Email:
    """Keeps an e-mail's newest message, without its quoted replies, headers, signature and disclaimer."""

    legacy: bool = field(default=False, metadata={"earlier": True})
    """Whether to follow the rules of release 1.1, as the models that it saved do."""

    fixed_options = True

    def clean(self, texts: Sequence[str]) -> list[str]:
        return [release_1_1.newest_message(text) if self.legacy else _newest_message(mail_text(text)) for text in texts]


def _newest_message(text: str) -> str:
    lines = [line.strip() for line in with_line_breaks(text).split("\n")]
    if len(lines) == 1:
        return text
    messages = messages_in(lines, headers_in(lines))
    if len(messages) == 1:
        body = without_frills(lines, is_mail=False)
        return text if body == lines else "\n".join(body).strip() or text
    return "\n".join(_what_is_said(messages)) or text


def _what_is_said(messages: list[Message]) -> list[str]:
    """A reply repeats the conversation, but a message that is forwarded or pointed to is what the mail is about."""
    kept: list[str] = []
    set_aside: list[str] = []
    goes_on = True
    for message in messages:
        is_filed = message.heading is not None
        if not (goes_on or message.forwarded or is_filed):
            break
        body = "\n".join(without_frills(message.lines, is_mail=True)).strip()
        for subject in message.subject.splitlines():
            # Such a subject belongs to an earlier message.
            is_marked = _REPLY_MARK.match(subject) or FORWARD_MARK.match(subject)
            (set_aside if is_marked else kept).append(subject)
        # Thanks that are all of a message are no sign-off.
        body = body or next(filter(_THANKS.match, message.lines), "")
        is_a_mere_note = says_nothing(body) and len(body.split()) <= 2 and not _THANKS.match(body)
        (set_aside if is_a_mere_note and message is not messages[-1] else kept).append(body)
        goes_on = says_nothing(body) or points_below(body) or (is_filed and message.forwarded)
    return list(filter(None, set_aside + kept if says_nothing(" ".join(kept)) else kept))
