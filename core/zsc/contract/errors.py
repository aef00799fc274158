"""The errors that zsc raises and the warning that it issues."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# A password may hold any character, even one that ends the host's name. What starts with a host and a port has none.
_LOGIN = r"(?<=://)(?:(?!(?:localhost|[\w-]+\.[\w.-]+):\d+[/?#])[^\s/:\[]*:{0}*@|[^\s/]+@)"
_LOGIN_IN_TEXT, _LOGIN_IN_ADDRESS = re.compile(_LOGIN.format(r"\S")), re.compile(_LOGIN.format("."))
_ADDRESS = re.compile(r"[a-z][a-z0-9+]*://.*", re.IGNORECASE)
_QUERY = re.compile(r"""(://[^\s?]*)\?(\S*[^\s.,:'")])""")
_SECRET_NAME = re.compile(r"key|token|secret|sig|pass|pwd|auth|cred|session|jwt|^(code|appid|k|pw)$", re.IGNORECASE)
_RANDOM_VALUE = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])[\w%+/=-]{16,}")
_NAMES_OF_CONTENT = {"id", "file", "model", "name", "path", "ref", "revision", "version"}


class ZscError(ValueError):
    """A mistake that the user can put right. The message gives the cause, then the fix."""

    def __init__(self, *details: object) -> None:
        super().__init__(*(without_credentials(one) if isinstance(one, str) else one for one in details))


class PartError(RuntimeError):
    """A bug in a part, whether zsc's own or a plugin's. The exception that the part raised is its cause."""


class ZscWarning(UserWarning):
    """Something about a result that the user should act on."""


def without_credentials(text: str) -> str:
    """Remove the user name, the password and any secret keys from each web address in the text."""
    # Only where the text is one address is it safe to take a space as part of the password.
    login = _LOGIN_IN_ADDRESS if _ADDRESS.fullmatch(text) else _LOGIN_IN_TEXT
    return _QUERY.sub(_without_keys, login.sub("", text))


def _without_keys(address: re.Match[str]) -> str:
    """The other parameters stay, since a saved model may need them to find its file."""
    kept = [parameter for parameter in address[2].split("&") if not _is_key(parameter)]
    return f"{address[1]}?{'&'.join(kept)}" if kept else address[1]


def _is_key(parameter: str) -> bool:
    name, _, value = parameter.partition("=")
    looks_random = name not in _NAMES_OF_CONTENT and _RANDOM_VALUE.fullmatch(value or name)
    return bool(_SECRET_NAME.search(name) or looks_random)


def did_you_mean(given: str, choices: Iterable[str]) -> str:
    """Suggest the choice nearest to a misspelt name, in a sentence that starts with a space, or return ""."""
    nearest = get_close_matches(given, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
