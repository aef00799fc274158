"""The `clauses` splitter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

import zsc

# English comes first, and then German, French, Spanish, Italian, Dutch, Russian, Arabic and Hindi.
_BUT = (
    r"(?<!\b(?:nothing|anything|all) )but|however|although|(?:even )?though|whereas|aber|jedoch|mais|cependant|pero"
    r"|aunque|sin embargo|però|maar|но|однако|و?لكن|लेकिन|मगर|परंतु|किंतु"
)
_AND = r"and(?: also)?|while|because|plus|as well as|und|et|y|और"
_BUT_UNSPACED = r"但是|可是|不过|然而|(?<![不非])但|しかし|けれども?|けど|แต่(?!ง|ละ)"
_JOINT = regex.compile(
    rf"(?:(?:(?P<strong>[;\uff1b\u061b]|(?<![\w'-])(?:{_BUT})(?=[\s,])|{_BUT_UNSPACED})"
    rf"|(?<!\d)[,\uff0c]|[,\uff0c](?!\d)|[\u3001\u060c\u2014]|(?<=\s)(?:[-\u2013]++|{_AND})(?=\s)"
    # Thai and its neighbours put a space between clauses, and none between words.
    r"|(?<=\p{lb=SA}) (?=\p{lb=SA}))\s*+)++",
    regex.IGNORECASE,
)
# ICU ends a sentence at every line's end, so a bullet and the end of a wrapped line are hidden from it.
_LAYOUT = regex.compile(
    r"(?m)^[ \t]*+(?:[-*+\u2022\u2013]|\d{1,2}[.)])(?= )|(?<=[^\n]{40})\r?\n(?=\p{Ll})|[\0\ud800-\udfff]"
    # Its list of abbreviations lacks these titles.
    r"|(?<=\b(?:[DFS]ra?|St))\.(?= )"
)
# ICU ends no sentence before a small letter.
_SMALL_START = regex.compile(r"(?<=(?:\p{L}{4}|[\s.])\.)\s++(?=\p{Ll})")
# Chinese and Japanese have about two letters a word, and Thai four. "The food" alone is no clause.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{lb=SA}{1,4}|\b(?!(?:the|an?|my|our|their)\b)\p{L}[\w'\u2019-]*",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class Clauses:
    """Cuts a text into sentences, and those into clauses at commas and at words such as "but", in any script."""

    def split(self, texts: Sequence[str]) -> list[list[zsc.Passage]]:
        return [_passages(text) for text in texts]


def _passages(text: str) -> list[zsc.Passage]:
    plain = _LAYOUT.sub(lambda found: " " * len(found[0]), text)
    spans: list[tuple[int, int, int]] = []
    for start, end, fewest_words in _stretches(plain):
        if not (stretch := plain[start:end].lstrip()):
            continue
        start, words = end - len(stretch), len(_WORD.findall(stretch))
        end = start + len(stretch.rstrip())
        if spans and min(words, spans[-1][2]) < fewest_words:
            start, _, earlier = spans.pop()
            words += earlier
        spans.append((start, end, words))
    whole = [zsc.Passage(text.strip(), len(text) - len(text.lstrip()))] if text.strip() else []
    return [zsc.Passage(text[start:end], start) for start, end, _ in spans] if len(spans) > 1 else whole


def _stretches(text: str) -> Iterator[tuple[int, int, int]]:
    """Each stretch between two joints, and how many words it and the one before must have to stay apart."""
    from icu4py.breakers import SentenceBreaker

    ends = accumulate(map(len, SentenceBreaker(text, "en@ss=standard")))
    start = 0
    for end in sorted({*ends, *(found.end() for found in _SMALL_START.finditer(text))}):
        fewest_words = 1
        for joint in _JOINT.finditer(text, start, end):
            if joint.start() > start:
                yield start, joint.start(), fewest_words
                fewest_words = 1 if joint["strong"] else 2
            start = joint.end()
        yield start, end, fewest_words
        start = end
