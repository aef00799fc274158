"""X-Class's first step: a static vector for each word of the texts, and from those a vector for each class."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

import zsc
from zsc_plugins.standard.word_encoder import WordEncoder, sentences_with, words_of

_FEWEST_OCCURRENCES = 5


def static_vectors(encoder: WordEncoder, texts: Sequence[str], terms: Collection[str]) -> dict[str, zsc.Array]:
    """The mean state of each frequent word, and of each word of the terms. Rare terms get made-up sentences too."""
    counts = Counter(chain.from_iterable(map(words_of, texts)))
    needed = {word for term in terms for word in words_of(term)}
    frequent = {word for word, count in counts.items() if count >= _FEWEST_OCCURRENCES}
    made_up = [sentence for term in terms if set(words_of(term)) - frequent for sentence in sentences_with(term)]
    sums, seen = dict[str, zsc.Array](), Counter[str]()
    for read, wanted in ((texts, frequent | needed), (made_up, needed - frequent)):
        for word, state in chain.from_iterable(zip(*own, strict=True) for own in encoder.word_states(read)):
            if word in wanted:
                sums[word] = sums.get(word, 0) + state
                seen[word] += 1
    return {word: sums[word] / seen[word] for word in sorted(sums)}


def grown(seeds: zsc.Array, vectors: zsc.Array, free: zsc.Array, most: int) -> zsc.Array:
    """Each class's list starts with its seed, and takes the nearest free word until that outdoes a word that it has."""
    lists, units, free = [[seed] for seed in seeds], zsc.unit_length(vectors), free.copy()
    growing = list(range(len(seeds)))
    for _ in range(most - 1):
        classes = zsc.unit_length(np.stack(list(map(weighted_by_rank, lists))))
        cosines = units @ classes.T
        nearest = cosines.argmax(axis=1)
        for column in list(growing):
            own, offered = lists[column], np.flatnonzero(free & (nearest == column))
            if not len(offered):
                growing.remove(column)
            elif cosines[offered, column].max() > (zsc.unit_length(np.stack(own)) @ classes[column]).min():
                # The last word led the class astray.
                growing.remove(column)
                del own[max(1, len(own) - 1) :]
            else:
                best = offered[cosines[offered, column].argmax()]
                own.append(vectors[best])
                free[best] = False
    return np.stack(list(map(weighted_by_rank, lists)))


def weighted_by_rank(vectors: Sequence[zsc.Array] | zsc.Array) -> zsc.Array:
    return np.asarray(np.average(vectors, axis=0, weights=1 / np.arange(1, len(vectors) + 1)), np.float32)
