"""Telling whether a file's texts are in English, which the default pipeline needs."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from zsc.contract.errors import Remedy, ZscError

TEXTS_READ = 300
_CHARACTERS_READ = 400
# Fewer letters do not show a language. A Chinese or Japanese character counts as its three bytes.
_FEWEST_BYTES = 15
# A text is in another language only if English is at most this likely, against that language.
_ENGLISH_ODDS = 0.1
# The multilingual model is some points weaker on English, and the English ones are far weaker on anything else.
_FOREIGN_SHARE = 0.25


def other_language(texts: Sequence[str]) -> tuple[str, float] | None:
    """The code of the commonest other language and the share of texts not in English, if that share is large."""
    read = [text[:_CHARACTERS_READ].lower() for text in texts if text]
    telling = [text for text in read if len("".join(filter(str.isalpha, text)).encode()) >= _FEWEST_BYTES]
    others = Counter(language for language in map(_language_of, telling) if language != "en")
    if not others or others.total() < _FOREIGN_SHARE * max(len(telling), len(read) / 2):
        return None
    return others.most_common(1)[0][0], others.total() / len(telling)


def refuse_english_tones(texts: Sequence[str]) -> None:
    """For a recipe that names no sentiment model, since the default one reads only English."""
    if found := other_language(texts[:TEXTS_READ]):
        raise ZscError(
            f"This model has no part that reads tones in the language of these texts ({found[0]!r}).",
            Remedy("Fit a new one with $pipeline.", pipeline="multilingual"),
        )


def _language_of(text: str) -> str:
    ranking: list[tuple[str, float]] = _identifier().rank(text)
    language, chance = ranking[0]
    # "zxx" is the library's answer for what is in no language, such as a row of codes.
    return language if language != "zxx" and dict(ranking)["en"] < _ENGLISH_ODDS * chance else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
