"""Finding a cleaned passage again in the text as its author wrote it."""

from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

import regex

from zsc.model.decisions import Prediction
from zsc.model.splitting import EMOJI, pieces
from zsc.model.texts import normalised

_OPENING = regex.compile(r"(?r)[\p{Pi}\p{Ps}\p{Sc}\"'\u00bf\u00a1#@]*")
_CLOSING = regex.compile(rf"(?:[\p{{Pf}}\p{{Pe}}\p{{STerm}}\"'%\u2026]|[ \t]*{EMOJI.pattern})*")


def with_passages_as_written(prediction: Prediction, text: Any) -> Prediction:
    return replace(prediction, passages=tuple(as_written(passage, str(text)) for passage in prediction.passages))


def as_written(passage: str, original: str) -> str:
    """The stretch of the original that has the passage's words. Cleaners drop some words, and respell or add others."""
    if passage in original:
        return passage
    parts = list(pieces(original.replace("\u2019", "'")))
    ends = accumulate(len(piece) for piece, _ in parts)
    spans = [(end - len(piece), end) for (piece, is_word), end in zip(parts, ends, strict=True) if is_word]
    words, wanted = (_keys(own) for own in (parts, list(pieces(passage))))
    anchor = SequenceMatcher(None, words, wanted, autojunk=False).find_longest_match()
    if not anchor.size:
        return original.strip()
    # Further away, a common word would match by chance. The slack is for markup between the words.
    start = max(anchor.a - 3 * anchor.b, 0)
    near = words[start : anchor.a + anchor.size + 3 * (len(wanted) - anchor.b - anchor.size)]
    first, *_, last = SequenceMatcher(None, near, wanted, autojunk=False).get_matching_blocks()[:-1] * 2
    begin, end = spans[start + first.a][0], spans[start + last.a + last.size - 1][1]
    opening, closing = _OPENING.match(original, 0, begin), _CLOSING.match(original, end)
    assert opening
    assert closing
    return original[opening.start() : closing.end()]


def _keys(parts: list[tuple[str, bool]]) -> list[str]:
    return [normalised(piece).casefold() for piece, is_word in parts if is_word]
