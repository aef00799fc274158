"""Texts to the hashes of their words, stems and pairs of words, with no step in Python for each word.

Saved models hold tables of these hashes, so they must never change.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase, digits

import numpy as np

import zsc

SLOTS = 2**22
EDGE_CHARACTERS = 1000
# Where no space parts the words, each character is one. Signs belong to names such as C++ and C#.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|(?:[^\W_\u0e00-\u0eff\u3040-\u9fff]|[+#])+|[?!$%]")
_SIGNS = "?!$%"
_KEPT = f"{ascii_lowercase}{digits}+#{_SIGNS}".encode()
_OTHERS_AS_SPACES = bytes(byte if byte in _KEPT or byte > 127 else 32 for byte in range(256))
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_STEM_BYTES = 5
_OF_WORD, _OF_END, _OF_STEM, _OF_PAIR = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], np.uint64
)
# It opens each text, so that none is without a word and no pair spans two.
_OPENING = " 0+#0 "


class Hashed:
    """`slots` has a column for each word of each text: its own hash, its stem's, and that of it and the word before.

    Each text's columns begin at its place in `firsts`.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        spelt = [_spelt(text) for text in texts]
        self._bytes = b"".join([*spelt, b" " * 8]).translate(_OTHERS_AS_SPACES)
        in_word = np.frombuffer(self._bytes, np.uint8) != 32
        edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
        self._starts, self._ends = edges[::2].copy(), edges[1::2]
        self.firsts = np.searchsorted(self._starts, np.cumsum([0, *map(len, spelt[:-1])]))

        # A word is known by its first eight bytes and its last eight.
        eights, lengths = np.ndarray(len(self._bytes) - 7, "<u8", self._bytes, strides=1), self._ends - self._starts
        heads = eights[self._starts] & _FIRST_BYTES.take(lengths, mode="clip")
        words, long = heads * _OF_WORD, np.flatnonzero(lengths > 8)
        words[long] += eights[self._ends[long] - 8] * _OF_END
        before = np.roll(words >> 29, 1)
        before[self.firsts] = 0
        hashes = np.stack([words, (heads & _FIRST_BYTES[_STEM_BYTES]) * _OF_STEM, before * _OF_PAIR + words * _OF_END])
        hashes >>= 65 - SLOTS.bit_length()
        self.slots = hashes.view(np.int64)

    def words(self, columns: zsc.Array) -> list[str]:
        return [self._bytes[self._starts[at] : self._ends[at]].decode() for at in columns]


def _spelt(text: str) -> bytes:
    if len(text) > 2 * EDGE_CHARACTERS:
        text = f"{text[:EDGE_CHARACTERS]} {text[-EDGE_CHARACTERS:]}"
    if not text.isascii():
        return (_OPENING + " ".join(_WORD.findall(text.lower()))).encode()
    for sign in _SIGNS:
        if sign in text:
            text = text.replace(sign, f" {sign} ")
    return (_OPENING + text.lower()).encode()
