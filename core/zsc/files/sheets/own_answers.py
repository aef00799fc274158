"""Telling the labels that zsc wrote from those that a person typed over them, by digests that are kept in the cache.

A row is known by its text and its confidence together, which tell one run from another and outlast any sorting.
"""

import hashlib
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from zsc.contract.errors import ZscError
from zsc.files.cells import folded
from zsc.files.sheets.answers import answer_cells
from zsc.files.texts import Texts
from zsc.model.labels.checking import SEPARATOR, split_labels
from zsc.model.labels.spellings import spelling_key
from zsc.runtime.atomic import made_once
from zsc.runtime.session import cache_dir

if TYPE_CHECKING:
    from zsc.model.decisions import Prediction

_FOLDER = "answers"
# A spreadsheet may change a text's line ends, quotes and emoji.
_NOT_LETTERS = re.compile(r"\W+")


class Guess(NamedTuple):
    """A row of an output, with the label that it has now."""

    text: str
    confidence: float | None
    label: str


class Verdict(IntEnum):
    UNKNOWN = 0
    CHANGED = 1
    UNCHANGED = 2


def recorded(texts: Texts, predictions: Iterable["Prediction"]) -> Iterator["Prediction"]:
    """The predictions as they come. They are on record by the time that the last is given out."""
    digests = array("Q")
    for count, (prediction, text) in enumerate(zip(predictions, texts, strict=True), 1):
        label, confidence = answer_cells(prediction, 1)
        # Whoever corrects a label may clear the confidence, which no longer belongs to it.
        for written, answer in product((confidence, None), {label or "", SEPARATOR.join(prediction.pairs)}):
            digests.extend(_digests(Guess(text, written, answer)))
        if count == len(texts):
            _keep(digests.tobytes())
        yield prediction


def verdicts(guesses: Sequence[Guess]) -> list[Verdict]:
    """Whether each row's label is the one that zsc wrote."""
    rows, answers = np.array(list(map(_digests, guesses)), np.uint64).reshape(-1, 2).T
    matches = []
    for file in sorted((cache_dir() / _FOLDER).glob("*.digests")):
        own_rows, own_answers = np.fromfile(file, np.uint64).reshape(-1, 2).T
        if (known := np.isin(rows, own_rows)).any():
            matches.append((known, np.isin(answers, own_answers)))
    found = np.full(len(guesses), Verdict.UNKNOWN)
    # Runs that differ only in what they withhold share their rows, so the run that is most like the file decides.
    for known, same in sorted(matches, key=lambda match: match[1].sum()):
        found[known] = np.where(same[known], Verdict.UNCHANGED, Verdict.CHANGED)
    return list(map(Verdict, found))


def _digests(guess: Guess) -> tuple[int, int]:
    row = f"{guess.confidence or 0:.4f} {_NOT_LETTERS.sub('', folded(guess.text))}"
    return _digest(row), _digest(f"{row} {_answer_key(guess.label)}")


@lru_cache(maxsize=1024)
def _answer_key(cell: str) -> str:
    # A spreadsheet saves the codes 007 and +1 as 7 and 1.
    return "|".join(sorted(spelling_key(label).lstrip("+0") or "0" for label in split_labels(cell)))


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def _keep(digests: bytes) -> None:
    # Without the record, zsc refuses to learn from the output and says what to do instead.
    with suppress(OSError, ZscError):
        made_once(f"{_FOLDER}/{hashlib.sha256(digests).hexdigest()}.digests", lambda path: path.write_bytes(digests))
