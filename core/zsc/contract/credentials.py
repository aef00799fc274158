"""Keeping passwords and keys out of all that zsc shows, stores or sends to a worker."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast
from urllib.parse import quote, unquote, urlsplit

T = TypeVar("T")

# A password may hold any character, even one that ends the host's name. What starts with a host and a port has none.
_LOGIN = r"(?<=://)(?:(?!(?:localhost|[\w-]+\.[\w.-]+):\d+[/?#])[^\s/:\[]*:{0}*@|[^\s/]+@)"
_LOGIN_IN_TEXT, _LOGIN_IN_ADDRESS = re.compile(_LOGIN.format(r"\S")), re.compile(_LOGIN.format("."))
_ADDRESS = re.compile(r"[a-z][a-z0-9+]*://.*", re.IGNORECASE)
_QUERY = re.compile(r"""(://[^\s?]*)\?(\S*[^\s.,:'")])""")
_SECRET_NAME = re.compile(r"key|token|secret|sig|pass|pwd|auth|cred|session|jwt|^(code|appid|k|pw)$", re.IGNORECASE)
_RANDOM_VALUE = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])[\w%+/=-]{16,}")
_NAMES_OF_CONTENT = {"id", "file", "model", "name", "path", "ref", "revision", "version"}
# Narrower than for an address, since options such as `mask_token` and `sort_key` are no secrets.
_SECRET_OPTION = re.compile(r"(?:^|[._])(?:api_?key|password|secret|(?:access|api|auth|bearer|secret)_(?:token|key))$")


def without_secrets(value: T, *known: str, shortest: int = 4) -> T:
    """The value without the logins and keys in its web addresses, and with options such as `api_key` left empty.

    The value is a text, or any nest of dictionaries, lists and dataclasses. A server may repeat a secret in its
    reply, so give that secret, or the address that holds it, as `known`. One under `shortest` characters would match
    ordinary words, and is left.
    """
    spellings = sorted({one for one in _spellings(known) if len(one) >= shortest}, key=len, reverse=True)
    return cast("T", _scrubbed(value, spellings))


def _scrubbed(value: Any, spellings: list[str], name: object = "") -> Any:
    if isinstance(value, str):
        text = "" if _SECRET_OPTION.search(str(name)) else _scrubbed_text(value, spellings)
        if str(name).endswith("url") and "://" not in text:
            text = text.rpartition("@")[2]
        return value if text == value else type(value)(text)
    if isinstance(value, Mapping):
        return {key: _scrubbed(item, spellings, key) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_scrubbed(item, spellings) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        value = copy(value)
        for name in (field.name for field in fields(value) if hasattr(value, field.name)):
            object.__setattr__(value, name, _scrubbed(getattr(value, name), spellings, name))
    return value


def _scrubbed_text(text: str, spellings: list[str]) -> str:
    # Only where the text is one address is it safe to take a space as part of the password.
    login = _LOGIN_IN_ADDRESS if _ADDRESS.fullmatch(text) else _LOGIN_IN_TEXT
    text = _QUERY.sub(_without_keys, login.sub("", text))
    for spelling in spellings:
        text = text.replace(spelling, "...")
    return text


def _without_keys(address: re.Match[str]) -> str:
    """The other parameters stay, since a saved model may need them to find its file."""
    kept = [parameter for parameter in address[2].split("&") if not _is_key(parameter)]
    return f"{address[1]}?{'&'.join(kept)}" if kept else address[1]


def _is_key(parameter: str) -> bool:
    name, _, value = parameter.partition("=")
    looks_random = name not in _NAMES_OF_CONTENT and _RANDOM_VALUE.fullmatch(value or name)
    return bool(_SECRET_NAME.search(name) or looks_random)


def _spellings(known: Iterable[str]) -> Iterable[str]:
    for given in known:
        for secret in _secrets_in(given.strip()) if _ADDRESS.fullmatch(given.strip()) else [given]:
            for form in secret, unquote(secret), quote(unquote(secret), safe=""), json.dumps(unquote(secret))[1:-1]:
                yield from (form, form.replace("/", r"\/"))


def _secrets_in(address: str) -> list[str]:
    parts = urlsplit(address)
    secrets = [parameter.split("=", 1)[-1] for parameter in parts.query.split("&")]
    if parts.username is not None:
        login = unquote(f"{parts.username}:{parts.password or ''}")
        secrets += [parts.password or parts.username, b64encode(login.encode()).decode()]
    return secrets
