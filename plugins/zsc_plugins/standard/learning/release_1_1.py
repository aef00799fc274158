"""Predicting with what the learner `ngrams` saved in release 1.1, which hashed the words in another way."""

import re
from collections.abc import Sequence
from itertools import chain
from zlib import crc32

import numpy as np

import zsc


def sums(state: zsc.State, texts: Sequence[str]) -> zsc.Array:
    find, edge = re.compile(state["word"]).findall, state["edge_characters"]
    split = [find((text if len(text) <= 2 * edge else f"{text[:edge]} {text[-edge:]}").lower()) for text in texts]
    rows, every = np.repeat(np.arange(len(texts)), list(map(len, split))), list(chain.from_iterable(split))
    hashed = {word: (crc32(word.encode()), crc32(f" {word[: state['stem_letters']]}".encode())) for word in set(every)}
    words, stems = np.array([hashed[word] for word in every], np.int64).reshape(-1, 2).T
    within = rows[1:] == rows[:-1]
    pairs = (words[:-1] * 1_000_003 + words[1:])[within] & 0xFFFFFFFF
    keys = np.sort(np.concatenate([words, stems, pairs]) << 31 | np.concatenate([rows, rows, rows[1:][within]]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    rows, hashes, known = keys & 0x7FFFFFFF, keys >> 31, np.append(state["hashes"], -1)
    places = np.searchsorted(known[:-1], hashes)
    places[known[places] != hashes] = len(known) - 1
    values = state["rarities"][places]
    values = values / np.sqrt(np.bincount(rows, values**2, len(texts)))[rows]
    return np.column_stack([np.bincount(rows, values * own[places], len(texts)) for own in state["weights"].T])
