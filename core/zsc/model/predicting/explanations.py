"""Which of a text's words drove its answer, found by deleting each in turn and scoring what is left."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from zsc.contract.task import Array
from zsc.model.splitting import EMOJI, pieces, words_in
from zsc.model.texts import normalised

Chance: TypeAlias = Callable[[Sequence[str]], Array]
"""Gives the probability of one label for each cleaned text."""

# A text with more distinct words is first tried in runs, and only the words of the strongest runs are tried alone.
_MOST_WORDS = 48
_RUNS = 16
_PAIRED = 6


class Reason(NamedTuple):
    """A word as it stands in the text, and its part in the fall of the label's probability when words are deleted."""

    text: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """The result of `Classifier.explain`."""

    label: str | None
    """The text's label, as `classify` gives it. If the answer is withheld, the words are those for the best label."""
    confidence: float | None
    """The text's confidence, as `classify` gives it."""
    words: tuple[Reason, ...]
    """Each word's `text` and `weight`, the strongest first. A word with a negative weight speaks against the label."""

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON values."""
        return asdict(self) | {"words": [word._asdict() for word in self.words]}


def reasons(
    text: str, chance: Chance, ignored: Collection[str] = (), clean: Callable[[str], str] = str
) -> tuple[Reason, ...]:
    """A word is deleted wherever it occurs, in any letter case. Those that are `ignored` are not tried."""
    read, emoji = clean(text), set(EMOJI.findall(text))
    tried = ({word.casefold() for word in words_in(read)} | emoji) - set(ignored)
    spellings: dict[str, str] = {}
    for word in words_in(text):
        if word.casefold() in tried:
            spellings.setdefault(word.casefold(), word)

    def rest(words: Collection[str]) -> str:
        # Words go after the cleaning, or a mail's quoted part would come back without its "wrote". But emoji must go
        # before, since a cleaner puts words in their place.
        signs = emoji.intersection(words)
        return without(clean(without(text, signs)) if signs else read, words)

    def falls(deleted: Sequence[Collection[str]]) -> Array:
        chances = chance([read, *map(rest, deleted)])
        return np.asarray(chances[0] - chances[1:])

    words = list(spellings)
    while len(words) > _MOST_WORDS:
        size = -(-len(words) // _RUNS)
        runs = [words[start : start + size] for start in range(0, len(words), size)]
        strongest = np.argsort(-falls(list(map(set, runs))), kind="stable")[: max(_MOST_WORDS // size, _RUNS // 4)]
        words = [word for run in sorted(strongest) for word in runs[run]]
    weights = dict(zip(words, map(float, falls([{word} for word in words])), strict=True))
    weights |= _in_company(dict(Counter(weights).most_common(_PAIRED)), falls)
    found = (Reason(spellings[word], weight) for word, weight in weights.items())
    return tuple(sorted(found, key=lambda reason: -reason.weight))


def _in_company(alone: Mapping[str, float], falls: Callable[[Sequence[Collection[str]]], Array]) -> dict[str, float]:
    """A word hardly counts while another says the same. So each is also deleted after each of the others."""
    if not (pairs := list(combinations(alone, 2))):
        return {}
    after: dict[str, list[float]] = {word: [] for word in alone}
    for (first, second), fall in zip(pairs, falls(pairs), strict=True):
        after[first].append(fall - alone[second])
        after[second].append(fall - alone[first])
    return {word: (alone[word] + fmean(after[word])) / 2 for word in alone}


def without(text: str, words: Collection[str]) -> str:
    """The text without these words, which are in lower case. Its lines stay, since the cleaners go by them."""
    rest = "".join(piece for piece, is_word in pieces(text) if not (is_word and piece.casefold() in words))
    return normalised(re.sub(" {2,}", " ", rest))
