"""Joining a splitter's passages into sentences."""

import re
from collections.abc import Sequence
from itertools import pairwise

import zsc

# In UTF-8 bytes, of which a word has about as many in any script.
_SHORTEST, _LONG_ENOUGH = 40, 300
# A stretch that no splitter could cut.
_RUN = re.compile(r"\S(?:.{0,499}(?!\S)|.{0,499})", re.DOTALL)


def sentences_of(text: str, passages: Sequence[zsc.Passage]) -> list[str]:
    """Together they have all of the text. A very short sentence is joined to the next, and a very long one is cut."""
    ends = [0]
    for one, after in pairwise(passages):
        is_end = not one.text[-1].isalnum() or "\n" in text[one.end : after.start]
        if size(text[ends[-1] : one.end]) >= (_SHORTEST if is_end else _LONG_ENOUGH):
            ends.append(one.end)
    return [run.rstrip() for start, end in pairwise([*ends, len(text)]) for run in _RUN.findall(text[start:end])]


def size(text: str) -> int:
    return len(text.encode(errors="replace"))
