"""A chat server's address and key."""

import os
import re
from base64 import b64encode
from typing import TypeVar
from urllib.parse import parse_qsl, unquote

import zsc

T = TypeVar("T")

KEY_VARIABLE = "ZSC_CHAT_KEY"

_USUAL_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_KEY = re.compile(r"[ -~]*")
_LONGEST_QUOTE = 300
# Local servers take any word as a key, and such a word may rightly be in a reply.
_SHORTEST_REAL_KEY = 12


class Endpoint(zsc.WebAddress):
    def __init__(self, url: str, key_variable: str | None) -> None:
        super().__init__(url, "chat.url")
        parts, self.key_variable = self.parts, key_variable
        self.base = f"{parts.scheme}://{self.host}{parts.path.rstrip('/').removesuffix('/chat/completions')}"
        self.query = dict(parse_qsl(parts.query))
        self.headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "zsc"}
        self.credential: str | None = None
        """Where the key or password comes from, in words."""
        if parts.username is not None:
            user, password = unquote(parts.username), unquote(parts.password or "")
            login = b64encode(f"{user}:{password}".encode()).decode()
            self.headers["Authorization"], self.credential = f"Basic {login}", "the password in chat.url"
        elif key := _key_in(key_variable):
            self.headers["Authorization"], self.credential = f"Bearer {key}", f"the key in {key_variable}"
            self.secrets.append(key)

    def __repr__(self) -> str:
        return self.base

    def quoted(self, said: str) -> str:
        """The start of what the server said, fit for a message."""
        text = " ".join(zsc.without_secrets(said, *self.secrets).split())
        return repr(text[:_LONGEST_QUOTE] + "..." * (len(text) > _LONGEST_QUOTE))

    def fit_to_keep(self, written: T) -> T:
        """What the model wrote, less any secret that it repeats."""
        return zsc.without_secrets(written, *self.secrets, shortest=_SHORTEST_REAL_KEY)


def _key_in(variable: str | None) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not key and variable != KEY_VARIABLE:
        # Anything else may be the key itself, given here by mistake.
        named = variable if _USUAL_VARIABLE.fullmatch(variable) else "that chat.key_variable names"
        raise zsc.ZscError(
            f"The environment variable {named} is empty or not set. "
            "Put the key in it. chat.key_variable takes a variable's name, and never the key itself."
        )
    if not _KEY.fullmatch(key):
        raise zsc.ZscError(f"The key in {variable} holds a line break or a character outside ASCII. Copy it again.")
    return key
