"""Splitting a text into words, in any script. Themes, explanations and the report's marks all do it this way."""

from collections.abc import Iterator
from itertools import groupby

import regex

# Unicode's line breaking classes: ideographs, kana, and the scripts of South East Asia.
_UNSPACED = r"[[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{Han}]&&[\p{L}\p{M}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{_UNSPACED}]"
EMOJI = regex.compile(r"(?![©®™])(?=\p{Extended_Pictographic}|\p{Regional_Indicator})\X")
_RUN = regex.compile(
    rf"(?P<unspaced>{_UNSPACED}+)|{_LETTER}(?:{_LETTER}|\p{{M}}|['\u2019\u200c\u200d-](?={_LETTER}))*|{EMOJI.pattern}",
    regex.VERSION1,
)
_KATAKANA = regex.compile(r"\p{Script_Extensions=Katakana}+")


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is a word. An emoji is a word too."""
    done = 0
    for run in _RUN.finditer(text):
        if run.start() > done:
            yield text[done : run.start()], False
        for word in _by_dictionary(run[0]) if run["unspaced"] else [run[0]]:
            yield word, True
        done = run.end()
    if text[done:]:
        yield text[done:], False


def words_in(text: str) -> list[str]:
    return [piece for piece, is_word in pieces(text) if is_word]


def _by_dictionary(run: str) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    # Normalising a text takes the Thai vowel "am" apart, and the dictionary knows it only whole.
    whole = run.replace("\u0e4d\u0e32", "\u0e33")
    for is_loan, group in groupby(WordBreaker(whole, "und"), lambda word: bool(_KATAKANA.fullmatch(word))):
        words = list(group)
        # The dictionary chops up a Japanese loan word that it does not know.
        yield from ["".join(words)] if is_loan else words
