"""The `capitals` cleaner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

# A shorter text, such as "VAT ID", is likelier to be an abbreviation.
_FEWEST_LETTERS = 6
_SHARE = 0.9
_SMALL_LETTERS = ascii_lowercase.encode()
_STARTS = re.compile(r"(?:^|(?<=[.!?]\s)|(?<=[¿¡]))\w|\bi\b(?=\s|'[mvld])", re.MULTILINE)


@dataclass(frozen=True)
class Capitals:
    """Rewrites a text that is all in capital letters as ordinary sentences."""

    def clean(self, texts: Sequence[str]) -> list[str]:
        return [_as_sentences(text) if _is_shouted(text) else text for text in texts]


def _is_shouted(text: str) -> bool:
    # Most texts can be ruled out without a look at each character.
    if len(raw := text.encode(errors="replace")) - len(raw.translate(None, _SMALL_LETTERS)) > len(text) / 2:
        return False
    capitals = sum(map(str.isupper, text))
    # Chinese has no letter case, so its few Latin letters are names and abbreviations.
    return capitals >= _FEWEST_LETTERS and capitals >= _SHARE * sum(map(str.isalpha, text))


def _as_sentences(text: str) -> str:
    return _STARTS.sub(lambda letter: letter[0].upper(), text.lower())
