"""What zsc raises and warns with."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_CREDENTIALS = re.compile(r"(?<=://)[^\s/]+@")


class ZscError(ValueError):
    """A mistake that the user can put right. The message gives the cause, then the fix."""

    def __init__(self, *details: object) -> None:
        super().__init__(*(without_credentials(one) if isinstance(one, str) else one for one in details))


class PartError(RuntimeError):
    """A bug in a part, whether zsc's own or a plugin's. The exception that the part raised is its cause."""


class ZscWarning(UserWarning):
    """Something about a result that the user should act on."""


def without_credentials(text: str) -> str:
    """The text, less the user name and password of any address in it."""
    return _CREDENTIALS.sub("", text)


def did_you_mean(given: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that proposes the choice nearest to a slip; empty if none is near."""
    nearest = get_close_matches(given, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
