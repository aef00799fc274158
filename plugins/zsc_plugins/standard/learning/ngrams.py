"""The `ngrams` learner."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, NamedTuple
from zlib import crc32

import numpy as np

import zsc

# Where no space parts the words, each character is one. Signs belong to names such as C++ and C#.
_WORD = r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+[+#]*|[?!$%]"
_STEM_LETTERS = 5
_EDGE_CHARACTERS = 1000
_RIDGE, _SHARPNESS = 0.7, 4.0
# This keeps a saved model small, however many labels it has.
_MOST_WEIGHTS = 2_000_000


class Found(NamedTuple):
    """Each distinct n-gram of each text, as the text's row and a hash."""

    rows: zsc.Array
    hashes: zsc.Array


@dataclass(frozen=True)
class Ngrams:
    """Learns a weight for each word, stem and pair of words. It uses no model, and needs thousands of examples."""

    examples_wanted: ClassVar[int] = 10_000

    def too_long(self, texts: Sequence[str]) -> list[bool]:
        return [len(text) > 2 * _EDGE_CHARACTERS for text in texts]

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        from scipy.sparse import csr_array
        from sklearn.linear_model import Ridge

        texts = list(dict.fromkeys([*(example.text for example in task.examples), *task.strays]))
        rows, columns = ({name: at for at, name in enumerate(names)} for names in (texts, task.ids))
        truth = np.zeros((len(texts), len(columns)), np.float32)
        for text, label in task.examples:
            truth[rows[text], columns[label]] = 1

        reading = {"word": _WORD, "stem_letters": _STEM_LETTERS, "edge_characters": _EDGE_CHARACTERS}
        found = _ngrams(reading, texts)
        hashes, counts = np.unique(found.hashes, return_counts=True)
        # An n-gram that only one of many texts has would be learnt by heart.
        common = np.flatnonzero(counts > (len(texts) > 1000))
        kept = np.sort(common[np.argsort(-counts[common], kind="stable")[: _MOST_WEIGHTS // len(columns)]])
        rarities = np.log((1 + len(texts)) / (1 + np.append(counts[kept], 1))) + 1
        state = reading | {"hashes": hashes[kept], "rarities": rarities.astype(np.float32)}
        values, places = _features(state, found, len(texts))
        features = csr_array((values, (found.rows, places)), (len(texts), len(rarities)))
        ridge = Ridge(_RIDGE, fit_intercept=False, solver="sparse_cg", tol=0.01).fit(features, truth)
        weights = _SHARPNESS * ridge.coef_.T
        # Words that it has never seen speak for no label, so a text full of them leaves it unsure.
        weights[-1] = 0
        return state | {"weights": weights.astype(np.float16)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        weights = np.ascontiguousarray(state["weights"].T, np.float32)

        def learnt(texts: Sequence[str], earlier: zsc.Scores) -> zsc.Scores:
            found = _ngrams(state, texts)
            values, places = _features(state, found, len(texts))
            sums = [np.bincount(found.rows, values * own[places], len(texts)) for own in weights]
            return zsc.Scores(earlier.logits + np.column_stack(sums))

        return learnt


def _ngrams(reading: zsc.State, texts: Sequence[str]) -> Found:
    find, edge = re.compile(reading["word"]).findall, reading["edge_characters"]
    split = [find((text if len(text) <= 2 * edge else f"{text[:edge]} {text[-edge:]}").lower()) for text in texts]
    rows = np.repeat(np.arange(len(texts)), list(map(len, split)))
    every = list(chain.from_iterable(split))
    places = {word: at for at, word in enumerate(dict.fromkeys(every))}
    # The space keeps stems apart from words. Another start value would give the stem "good" the hash of "food".
    table = [(crc32(word.encode()), crc32(f" {word[: reading['stem_letters']]}".encode())) for word in places]
    words, stems = np.array(table, np.int64).reshape(-1, 2)[list(map(places.__getitem__, every))].T
    within = rows[1:] == rows[:-1]
    pairs = (words[:-1] * 1_000_003 + words[1:])[within] & 0xFFFFFFFF
    # Sorting by hash also makes the search among the known hashes quick.
    keys = np.sort(np.concatenate([words, stems, pairs]) << 31 | np.concatenate([rows, rows, rows[1:][within]]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return Found(keys & 0x7FFFFFFF, keys >> 31)


def _features(state: zsc.State, found: Found, texts: int) -> tuple[zsc.Array, zsc.Array]:
    """Each n-gram's TF-IDF value, and its place among the known ones. The unknown ones share a last place."""
    known = np.append(state["hashes"], -1)
    places = np.searchsorted(known[:-1], found.hashes)
    places[known[places] != found.hashes] = len(known) - 1
    values = state["rarities"][places]
    return values / np.sqrt(np.bincount(found.rows, values**2, texts))[found.rows], places
