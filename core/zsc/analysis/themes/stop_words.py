"""The words that say nothing of a text's subject, in the languages of some texts."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from stopwordsiso import stopwords

from zsc.model.languages import other_language
from zsc.model.texts import normalised

_TEXTS_READ = 50
# A short text is easily taken for a related language, and one language's stop word is another's noun.
_LEAST_SHARE = 0.1
_ENGLISH = ENGLISH_STOP_WORDS - {"bill", "interest", "fire", "system", "call", "computer"}
# The library's lists come from newspapers, so some lack the words in which people speak of themselves.
_SPOKEN = {
    "ar": "أريد أستطيع لدي عندي ليس ليست جدا يتم أرجو",
    "de": "bitte",
    "hi": "मैं मैंने मुझे मुझसे मेरा मेरी मेरे हम हमें हमारा हमारी हमारे आपका आपकी आपके हूँ हूं रही गई गए क्या क्यों कैसे कृपया",
    "ko": "너무 정말 아직 계속 제가 저는 내 내가 안 못 수 더 잘 있는 없는 하는 되지 하지 하고",
    "ru": "моего моей моему моем моём моим моих мою вашего вашей вашем ваших вашу хочу",
    "th": "ฉัน ผม ดิฉัน คุณ ครับ ค่ะ คะ นะ หน่อย ทำไม สามารถ",
    "zh": "我的 你的 他的 没有 已经 不能 无法 一直 非常 不了 请问 一下",
}
_GRAMMAR = regex.compile(
    r"""
    \d+ | .*n't
    | [^\p{Hangul}\p{Extended_Pictographic}]  # A lone letter or ideograph is mostly a part of a word.
    | \p{Hiragana}+                           # Japanese writes its particles and endings in this script.
    | .*(?:니다|[어아워와려해돼세네나까]요)   # The endings of Korean verbs.
    """,
    regex.VERBOSE,
)


def stop_words_for(texts: Sequence[str]) -> frozenset[str]:
    read = texts[:_TEXTS_READ]
    found = Counter(language[0] for text in read if (language := other_language([text])))
    languages = [language for language, count in found.items() if count >= _LEAST_SHARE * len(read)]
    # Texts of a few words show their language only together.
    if together := other_language([" ".join(read)]):
        languages.append(together[0])
    return frozenset(_ENGLISH).union(*map(_listed, languages))


def is_stop_word(word: str, stop_words: frozenset[str]) -> bool:
    """The word is in lower case."""
    word = normalised(word)
    return word in stop_words or word.partition("'")[0] in stop_words or bool(_GRAMMAR.fullmatch(word))


@cache
def _listed(language: str) -> frozenset[str]:
    return frozenset(map(normalised, [*stopwords(language), *_SPOKEN.get(language, "").split()]))
