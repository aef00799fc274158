"""A chat server's address and key."""

import ipaddress
import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, unquote, urlsplit

import zsc

KEY_VARIABLE = "ZSC_CHAT_KEY"

_USUAL_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_KEY = re.compile(r"[ -~]*")
_LONGEST_QUOTE = 300


class Endpoint:
    """As text it is the address without any password or query, so it is safe in any message."""

    def __init__(self, url: str, key_variable: str | None) -> None:
        _require_address(url)
        parts = urlsplit(url.strip())
        self.host = parts.netloc.rpartition("@")[2]
        self.base = f"{parts.scheme}://{self.host}{parts.path.rstrip('/').removesuffix('/chat/completions')}"
        self.query = dict(parse_qsl(parts.query))
        self.is_local = _is_loopback(parts.hostname or "")
        self.is_encrypted = parts.scheme == "https"
        self.key_variable = key_variable

        self.authorization: str | None = None
        self.credential: str | None = None
        """Where the key or password comes from, in words."""
        self.secrets = [url]
        """What a server might repeat, for `zsc.without_secrets`."""
        if parts.username is not None:
            user, password = unquote(parts.username), unquote(parts.password or "")
            login = b64encode(f"{user}:{password}".encode()).decode()
            self.authorization, self.credential = f"Basic {login}", "the password in chat.url"
        elif key := _key_in(key_variable):
            self.authorization, self.credential = f"Bearer {key}", f"the key in {key_variable}"
            self.secrets.append(key)

    def __repr__(self) -> str:
        return self.base

    def quoted(self, said: str) -> str:
        """The start of what the server said, fit for a message."""
        text = " ".join(zsc.without_secrets(said, *self.secrets).split())
        return repr(text[:_LONGEST_QUOTE] + "..." * (len(text) > _LONGEST_QUOTE))


def _require_address(url: str) -> None:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        (parts.hostname or "").encode("idna")
        # In `https://user:12/34@host`, the user's name would pass for a host, and be sent the rest of the password.
        usable = usable and not (parts.port and "@" in url and "@" not in parts.netloc) and url.strip().isprintable()
    except ValueError:
        usable = False
    if not usable:
        # The value is not shown, since nothing can tell which part of a faulty address is secret.
        raise zsc.ZscError(
            "The value of chat.url is not a web address. Write it like http://localhost:11434/v1. "
            "In a password, write / as %2F, ? as %3F, # as %23 and @ as %40."
        )


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    # Servers that listen on 0.0.0.0 print that as their address.
    return address.is_loopback or address.is_unspecified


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
