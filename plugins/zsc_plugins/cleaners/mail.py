"""The `email` cleaner."""

from collections.abc import Sequence
from dataclasses import dataclass

from zsc_plugins.cleaners.mail_frills import only_points_below, without_frills
from zsc_plugins.cleaners.mail_thread import messages_in, with_line_breaks


@dataclass(frozen=True)
class Email:
    """Keeps an e-mail's newest message, without its quoted replies, headers, signature and disclaimer."""

    def clean(self, texts: Sequence[str]) -> list[str]:
        return list(map(_newest_message, texts))


def _newest_message(text: str) -> str:
    broken = with_line_breaks(text)
    if "\n" not in broken:
        return text
    lines = [line.strip() for line in broken.split("\n")]
    messages = messages_in(lines)
    is_mail = [message.lines for message in messages] != [lines]
    kept: list[str] = []
    for message in messages:
        # A reply repeats the conversation, but a forwarded message is what the mail is about.
        if kept and not message.forwarded:
            break
        body = without_frills(message.lines, is_mail)
        if not is_mail and body == lines:
            return text
        if any(body) and not (message is not messages[-1] and only_points_below(body)):
            kept += [*filter(None, [message.subject]), *body]
    return "\n".join(kept).strip() or next((message.subject for message in messages if message.subject), text)
