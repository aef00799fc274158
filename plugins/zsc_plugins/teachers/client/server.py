"""The options that `chat` and `chat-words` share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Ge, Gt, Le

import zsc
from zsc_plugins.teachers.client.connection import Connection
from zsc_plugins.teachers.client.endpoint import KEY_VARIABLE, Endpoint
from zsc_plugins.teachers.client.sender import Sender


@dataclass(frozen=True)
class ChatServer:
    url: str | None = field(default=None, repr=False)
    """The base address of an OpenAI-compatible server, which usually ends in /v1. You must give it."""
    model: str | None = None
    """The model's name on that server. You must give it."""
    key_variable: str | None = KEY_VARIABLE
    """The environment variable that holds the key. The default one may be unset, and then no key is sent."""
    timeout: Annotated[float, Gt(0), Le(86_400)] = 120.0
    """How many seconds to wait for a reply."""
    retries: Annotated[int, Ge(0)] = 3
    """How often to try again after a time-out, a failed connection, or a busy or failing server."""
    max_tokens: Annotated[int, Ge(1)] | None = 4096
    """The most tokens in one reply, thinking included. With none, the server decides."""

    def check(self) -> None:
        self.endpoint()

    def endpoint(self) -> Endpoint:
        examples = {"url": "http://localhost:11434/v1", "model": "NAME"}
        if missing := [option for option in examples if not (getattr(self, option) or "").strip()]:
            settings = {f"chat.{option}": examples[option] for option in missing}
            raise zsc.ZscError(
                f"A chat model needs its {' and '.join(missing)}, since zsc has no default server.",
                zsc.Remedy(f"Add $settings, with your own value{'s' * (len(missing) > 1)}.", settings=settings),
            )
        return Endpoint(str(self.url), self.key_variable)

    @contextmanager
    def connected(self, what: str) -> Iterator[Connection]:
        """`what` is sent. The user is told so before the first request, and what it took after the last."""
        with closing(Sender(self.endpoint(), str(self.model), what, self.timeout, self.retries)) as sender:
            yield Connection(sender, self.max_tokens)
