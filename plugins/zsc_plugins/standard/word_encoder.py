"""What LOTClass and X-Class ask of an encoder."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Protocol, runtime_checkable

import zsc
from zsc_plugins.standard.word_shares import without_description

WORD = re.compile(r"[^\W_]+")
# Unicode keeps this code point for a program's own use, so no text has it.
BLANK = "\ufdd0"
_SENTENCES = (
    "This text is about {}.",
    "The topic is {}.",
    "It is about {} and more.",
    "The {} is described here.",
    "Read more about {} on this page.",
)


@runtime_checkable
class WordEncoder(zsc.TrainableEncoder, Protocol):
    """An encoder that also reads each word in its context. A word is a match of `WORD`, in lower case.

    The vector of a text with a `BLANK` in it is the state at that blank.
    """

    def word_states(self, texts: Sequence[str]) -> Iterator[tuple[list[str], zsc.Array]]:
        """For each text, the words that the model reads, and a state for each."""

    def substitutes(
        self, texts: Sequence[str], wanted: Callable[[str], bool], limit: int
    ) -> Iterator[dict[int, list[str]]]:
        """For each text, the place of each wanted word among its words, to the likeliest whole words in that place."""


def words_of(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


def blanked(text: str, place: int) -> str:
    """The text with a blank for the word at this place among its words."""
    word = next(islice(WORD.finditer(text), place, None))
    return text[: word.start()] + BLANK + text[word.end() :]


def sentences_with(term: str) -> list[str]:
    """These stand in for the texts where those hardly use a term."""
    return [sentence.replace("{}", term) for sentence in _SENTENCES]


def terms_of(label: str, words: Sequence[zsc.Word]) -> list[str]:
    terms = [word for word in words if words_of(word.text)]
    if not terms:
        raise zsc.ZscError(f"The label {label!r} has no word in its name, and this pipeline reads words. Give it one.")
    return [word.text for word in without_description(terms)]
