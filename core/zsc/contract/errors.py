"""The errors that zsc raises and the warning that it issues. Each front door words their remedies for its own user."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeAlias

from zsc.contract.credentials import without_secrets

Spell: TypeAlias = Callable[[str, Any], str | None]
"""Words an option and its value. It gives None if its user has no way to set that option."""


def as_keyword(option: str, value: Any) -> str:
    name = option.rpartition("__")[2]
    return f"`{name}`" if value is ... else f"{name}={value!r}"


_spell: ContextVar[Spell] = ContextVar("zsc_spell", default=as_keyword)


@contextmanager
def options_spelt_by(spell: Spell) -> Iterator[None]:
    token = _spell.set(spell)
    try:
        yield
    finally:
        _spell.reset(token)


@dataclass(init=False)
class Remedy:
    """A sentence that names options, as in `Remedy("Name it with $encoding.", encoding="cp1252")`.

    An option has the name of its keyword in Python, and `...` as its value names it alone. `labels__encoding` is
    the keyword `encoding` of whatever reads the labels.
    """

    sentence: str
    options: dict[str, Any]

    def __init__(self, sentence: str, /, **options: Any) -> None:
        self.sentence, self.options = sentence, options

    def worded(self, spell: Spell) -> str:
        """The sentence, or nothing if it names an option that the reader does not have."""
        words = {name: spell(name, value) for name, value in self.options.items()}
        if None in words.values():
            return ""
        return re.sub(r"\$(\w+)", lambda slot: words.get(slot[1]) or slot[0], self.sentence)


def worded(pieces: Iterable[object], spell: Spell | None = None) -> str:
    sentences = (one.worded(spell or _spell.get()) if isinstance(one, Remedy) else str(one) for one in pieces)
    return without_secrets(" ".join(filter(None, sentences)))


class Message(Exception):  # noqa: N818
    """A cause, and then its remedies. Each of the `pieces` is a sentence or a `Remedy`."""

    def __init__(self, *pieces: object) -> None:
        super().__init__(worded(pieces))
        self.pieces = without_secrets(pieces)


class ZscError(Message, ValueError):
    """A mistake that the user can put right. The message gives the cause, then the fix."""


class ZscWarning(Message, UserWarning):
    """Something about a result that the user should act on."""


class PartError(RuntimeError):
    """A bug in a part, whether zsc's own or a plugin's. The exception that the part raised is its cause."""


def did_you_mean(given: str, choices: Iterable[str]) -> str:
    """Suggest the choice nearest to a misspelt name, in a sentence that starts with a space, or return ""."""
    nearest = get_close_matches(given, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
