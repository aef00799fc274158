"""What zsc raises and warns with."""

from collections.abc import Iterable
from difflib import get_close_matches


class ZscError(ValueError):
    """A mistake that the user can put right. The message gives the cause, then the fix."""


class ZscWarning(UserWarning):
    """Something about a result that the user should act on."""


def did_you_mean(given: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that proposes the choice nearest to a slip; empty if none is near."""
    nearest = get_close_matches(given, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
