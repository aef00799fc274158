"""The `non-answers` cleaner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# "No", "none", "nothing", "don't know" and "no response" are absent, since each can be an answer or a complaint.
_USUAL = (
    "n/a", "not applicable", "no comment", "no comments", "no further comment", "no further comments", "null", "nan",
    "blank", "prefer not to say", "prefer not to answer", "k.A.", "keine Angabe", "kein Kommentar", "sin comentarios",
    "no aplica", "sans objet", "sans commentaire", "pas de commentaire", "nessun commento", "n.v.t.", "geen commentaar",
    "sem comentários",
)  # fmt: skip
_FILLER = re.compile(r"[\s.,\-\u2010-\u2015_/\\?*#~'\"`]+|[xX]+\.?|\(\s*\)|\[\s*\]")
_LONGEST = 60


@dataclass(frozen=True)
class NonAnswers:
    """Gives no label to a text that only says that there is no answer, such as "n/a", "-" or "no comment"."""

    also: tuple[str, ...] = ()
    """More texts that count as no answer. Letter case, spaces and punctuation do not matter."""
    keep: tuple[str, ...] = ()
    """Texts that are real answers in your file, such as "NA" for North America."""

    def clean(self, texts: Sequence[str]) -> list[str]:
        kept, listed = set(map(_key, self.keep)), set(map(_key, (*_USUAL, *self.also)))
        longest = max([_LONGEST, *(2 * len(text) for text in self.also)])

        def says_nothing(text: str) -> bool:
            return (
                len(text) <= longest
                and _key(text) not in kept
                and bool(_key(text) in listed or _FILLER.fullmatch(text))
            )

        return ["" if says_nothing(text) else text for text in texts]


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text.strip()
