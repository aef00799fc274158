"""The errors that zsc raises and the warning that it issues."""

from collections.abc import Iterable
from difflib import get_close_matches

from zsc.contract.credentials import without_secrets


class ZscError(ValueError):
    """A mistake that the user can put right. The message gives the cause, then the fix."""

    def __init__(self, *details: object) -> None:
        super().__init__(*without_secrets(details))


class PartError(RuntimeError):
    """A bug in a part, whether zsc's own or a plugin's. The exception that the part raised is its cause."""


class ZscWarning(UserWarning):
    """Something about a result that the user should act on."""


def did_you_mean(given: str, choices: Iterable[str]) -> str:
    """Suggest the choice nearest to a misspelt name, in a sentence that starts with a space, or return ""."""
    nearest = get_close_matches(given, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
