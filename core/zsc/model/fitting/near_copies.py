"""Recognising near copies: texts that are the same but for their numbers, names and dates."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from functools import cache
from typing import NamedTuple

import regex

from zsc.model.splitting import words_in

# A code such as A7K2Q is a value, but 2FA is a word, and the number of a rating is what the text says.
_VALUE = re.compile(r"https?://.*|.*\w@\w.*|(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{5,}|\d+(?:st|nd|rd|th)?", re.IGNORECASE)
_HAS_A_VALUE = re.compile(r"[\d@/]")
_RATING = re.compile(r"\d+(?= ?stars?\b| out of (?:5|10)\b)")
_LONG_NUMBER = re.compile(r"\d{4,}")
_PUNCTUATION = re.compile(r"[-.,:;#/'\"]")
_NAME = regex.compile(r"(?:\p{Lu}')?\p{Lu}(?:\p{Ll}[\w'-]*|\.)\W*")
_TITLE = regex.compile(r"(?:Mrs?|Ms|Dr|\p{Lu})\.")
# What follows one of these is a thing, though it may have a capital, as every German noun does.
_ARTICLE = re.compile(r"the|an?|my|y?our|d(?:er|ie|as|e[mns])|(?:[kmds]?ein|ihr|unser)(?:e[mnrs]?)?|zu[mr]|vom|beim|im")
_DATE_LANGUAGES = ("en", "de", "es", "fr", "it", "pt", "nl", "da", "sv", "pl", "ru", "uk", "tr", "ar", "hi")
# In a shorter text, the number or the name may be all that it says.
_WORDS_BESIDE_A_NUMBER, _WORDS_BESIDE_A_NAME = 3, 4
_CHARACTERS_COUNTED = 60
# Names come in many kinds. A few capitalised words in one place, such as Paid and Cancelled, say different things.
_KINDS_OF_NAME, _KINDS_OF_FIRST_WORD = 4, 8


class _Forms(NamedTuple):
    """A text with more and more left out."""

    without_values: str
    without_names: str
    without_first_word: str


def one_of_each(texts: Iterable[str], settled: Collection[str], most: int) -> dict[str, int]:
    """The first of each set of near copies, with the set's size. A set with a `settled` text is left out."""
    forms = {text: _forms(text) for text in settled}
    seen = {own.without_first_word for own in forms.values()}
    enough = len(seen) + most
    for text in texts:
        if len(seen) == enough:
            break
        forms[text] = _forms(text)
        seen.add(forms[text].without_first_word)

    names = Counter(own.without_names for own in set(forms.values()))
    first_words = Counter({own.without_names: own.without_first_word for own in forms.values()}.values())
    sets = defaultdict(list)
    for text, own in forms.items():
        if first_words[own.without_first_word] >= _KINDS_OF_FIRST_WORD:
            sets[own.without_first_word].append(text)
        else:
            sets[own.without_names if names[own.without_names] >= _KINDS_OF_NAME else own.without_values].append(text)
    # The settled texts came first, so each is the first of its set.
    unsettled = [copies for copies in sets.values() if copies[0] not in settled]
    return {copies[0]: len(copies) for copies in unsettled[:most]}


def _forms(text: str) -> _Forms:
    words = [_VALUE.sub("#", word) if _HAS_A_VALUE.search(word) else word for word in text.split()]
    words += _RATING.findall(text)
    plain = _form(words, _WORDS_BESIDE_A_NUMBER - bool(_LONG_NUMBER.search(text))) or text
    kept = _without_names(words)
    if not (nameless := _form(kept, _WORDS_BESIDE_A_NAME)):
        return _Forms(plain, plain, plain)
    may_open_with_a_name = kept[0] == words[0] and _NAME.fullmatch(kept[0]) and "#" in "".join(kept)
    return _Forms(plain, nameless, nameless.partition(" ")[2] if may_open_with_a_name else nameless)


def _without_names(words: list[str]) -> list[str]:
    neighbours = zip([".", *words], words, [*words[1:], ""], strict=False)
    return [word for before, word, after in neighbours if word.islower() or not _is_name(before, word, after)]


def _is_name(before: str, word: str, after: str) -> bool:
    if not _NAME.fullmatch(word) or _ARTICLE.fullmatch(before.lower()):
        return False
    opens_a_sentence = before.endswith((".", "!", "?")) and not _TITLE.fullmatch(before)
    return not opens_a_sentence or word.endswith(",") or bool(_NAME.fullmatch(after))


def _form(words: list[str], fewest: int) -> str:
    """The words without punctuation and dates, or nothing if too few are left."""
    dates = _date_words()
    form = " ".join(word for word in _PUNCTUATION.sub(" ", " ".join(words).lower()).split() if word not in dates)
    return form if len(form) > _CHARACTERS_COUNTED or len(words_in(form)) >= fewest else ""


@cache
def _date_words() -> frozenset[str]:
    """The names of the months and of the days of the week."""
    from icu4py.messageformat import MessageFormat

    days = [date(2001, month, 10) for month in range(1, 13)]
    formats = [MessageFormat("{day,date,EEEE MMMM}", language) for language in _DATE_LANGUAGES]
    formats.append(MessageFormat("{day,date,EEE MMM} am pm", "en"))
    written = " ".join(one.format({"day": day}) for one in formats for day in days)
    return frozenset(_PUNCTUATION.sub(" ", written.lower()).split())
