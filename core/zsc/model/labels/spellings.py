"""One label as people type it, and several labels as tools join them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from zsc.model.texts import normalised

# Signs such as + - # * and a leading dot tell labels apart, as in C++, A-, C# and .NET, so they are never stray.
_STRAY = re.compile(
    r"""
    ^[\s,;:'"`«„]+ | [\s.,;:!?'"`»。、]+$
    | [\u00ad\u200b\u200e\u200f\u2060\ufeff]
    | (?<!\d)[\s_]+ | [\s_]+(?!\d) | (?<=[^\W\d])-(?=[^\W\d])
    """,
    re.VERBOSE,
)
_WRAPPED = re.compile(r"\*+(.+?)\*+|[(\[{](.+)[)\]}]")
# pandas writes the code 1 as 1.0 in a column that has a blank cell.
_POINT_ZERO = re.compile(r"^(-?\d+)\.0+$")
_JOINER = re.compile(r"[|#;,、/+&\t\n]")


def spelling_key(label: str) -> str:
    """The label without what a hand adds or drops: its case, its spaces, and quotes or punctuation around it."""
    text = normalised(label).casefold()
    if not any(map(str.isalnum, text)):
        return text
    return without_point_zero(_STRAY.sub("", _unwrapped(text.rstrip(" ."))))


def without_point_zero(label: str) -> str:
    return _POINT_ZERO.sub(r"\1", label)


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Each spelling, to the commonest spelling of the same label. Of two that are as common, the shorter counts."""
    counts, usual = Counter(labels), dict[str, str]()
    ranked = sorted(counts, key=lambda label: (-counts[label], len(label)))
    return {label: usual.setdefault(spelling_key(label), label) for label in ranked}


def pieces_of(cell: str) -> list[str]:
    """The cell, cut at every sign that some tool puts between labels."""
    return [piece.strip() for piece in _JOINER.split(_unwrapped(cell)) if piece.strip()]


def cut_into_labels(cell: str, is_label: Callable[[str], object]) -> list[str]:
    """The labels that the cell joins, or none if anything else is in it. A label may itself hold a sign, as C# does."""
    text = _unwrapped(cell).lstrip("#|")
    cuts = [*(sign.start() for sign in _JOINER.finditer(text)), len(text)]
    # For each place at which a piece could start, the labels before it.
    before: dict[int, list[str]] = {0: []}
    for cut in cuts:
        for start in list(before):
            piece = text[start:cut].strip()
            if not _JOINER.match(piece) and is_label(piece):
                before[cut + 1] = [*before[start], piece]
                break
    return before.get(len(text) + 1, [])


def _unwrapped(text: str) -> str:
    found = _WRAPPED.fullmatch(text)
    return found[1] or found[2] if found else text
