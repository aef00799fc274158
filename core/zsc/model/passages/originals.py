"""Finding a cleaned passage again in the text as its author wrote it."""

import html
from contextlib import suppress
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
# What a reader does not see as it is written. A tag's words or an entity would else cut a quotation off at its "not".
_SPELT = regex.compile(
    r"(?P<hidden>(?is:<(head|script|style)\b.*?</\2>|</?[a-z][^<>]*>|&lt;/?[a-z][^<>]{0,500}?&gt;)|=\r?\n)"
    r"|(?P<entity>&(?:amp;)*(?:[A-Za-z][A-Za-z0-9]{1,31}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});)|(?P<bytes>(?:=[0-9A-F]{2})+)"
    r"|\u0e4d\u0e32|[\p{NFKC_Quick_Check=N}\u2018\u2019\u201c\u201d]"
)


def with_passages_as_written(prediction: Prediction, text: Any) -> Prediction:
    return replace(prediction, passages=tuple(as_written(passage, str(text)) for passage in prediction.passages))


def as_written(passage: str, original: str) -> str:
    """The stretch of the original that has the passage's words. Cleaners drop some words, and respell or add others."""
    if passage in original:
        return passage
    (text, starts, ends), (wanted, _, _) = _as_read(original), _as_read(passage)
    if not (span := _by_letters(wanted, text) or _by_words(wanted, text)):
        return original.strip()
    return original[starts[span[0]] : ends[span[1] - 1]]


def _as_read(written: str) -> tuple[str, list[int], list[int]]:
    """The text without its markup and escapes, and where each of its characters starts and ends as written."""
    parts, starts, ends, done = [], list[int](), list[int](), 0
    for found in _SPELT.finditer(written):
        read = "" if found["hidden"] else normalised(_unescaped(found))
        # `pieces` puts this Thai vowel together again, which would shift all that follows.
        read = read.replace("\u0e4d\u0e32", "\u0e33") or " "
        parts += [written[done : found.start()], read]
        starts += [*range(done, found.start()), *[found.start()] * len(read)]
        ends += [*range(done + 1, found.start() + 1), *[found.end()] * len(read)]
        done = found.end()
    rest = range(done, len(written) + 1)
    return "".join([*parts, written[done:]]), [*starts, *rest[:-1]], [*ends, *rest[1:]]


def _unescaped(found: regex.Match[str]) -> str:
    if found["bytes"]:
        raw = bytes.fromhex(found[0].replace("=", ""))
        with suppress(UnicodeDecodeError):
            return raw.decode()
        return raw.decode("cp1252", errors="replace")
    return html.unescape(regex.sub("amp;(?=.)", "", found[0])) if found["entity"] else found[0]


def _by_letters(passage: str, text: str) -> tuple[int, int] | None:
    """Where the text has the passage in another case or with other spaces."""
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    letters, wanted = ("".join(letter.casefold()[0] for letter in "".join(own.split())) for own in (text, passage))
    at = letters.find(wanted)
    return (places[at], places[at + len(wanted) - 1] + 1) if wanted and at >= 0 else None


def _by_words(passage: str, text: str) -> tuple[int, int] | None:
    parts = list(pieces(text))
    ends = accumulate(len(piece) for piece, _ in parts)
    spans = [(end - len(piece), end) for (piece, is_word), end in zip(parts, ends, strict=True) if is_word]
    words, wanted = (_keys(own) for own in (parts, list(pieces(passage))))
    anchor = SequenceMatcher(None, words, wanted, autojunk=False).find_longest_match()
    if not anchor.size:
        return None
    # Further away, a common word would match by chance. The slack is for what a cleaner took out between the words.
    start = max(anchor.a - 3 * anchor.b, 0)
    near = words[start : anchor.a + anchor.size + 3 * (len(wanted) - anchor.b - anchor.size)]
    first, *_, last = SequenceMatcher(None, near, wanted, autojunk=False).get_matching_blocks()[:-1] * 2
    begin, end = spans[start + first.a][0], spans[start + last.a + last.size - 1][1]
    opening, closing = _OPENING.match(text, 0, begin), _CLOSING.match(text, end)
    assert opening
    assert closing
    return opening.start(), closing.end()


def _keys(parts: list[tuple[str, bool]]) -> list[str]:
    return [normalised(piece).casefold() for piece, is_word in parts if is_word]
