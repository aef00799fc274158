"""Telling the labels that zsc wrote from those that a person typed over them, by digests that are kept in the cache.

A row is known by its text and its confidence together, which tell one run from another and outlast any sorting.
"""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from zsc.contract.errors import ZscError
from zsc.contract.task import Array
from zsc.files.cells import folded
from zsc.model.labels.checking import SEPARATOR, split_labels
from zsc.model.labels.spellings import spelling_key
from zsc.runtime.atomic import made_once
from zsc.runtime.session import cache_dir

if TYPE_CHECKING:
    from zsc.model.decisions import Prediction

_FOLDER = "answers"
_FILE_BYTES = 2**21
_LOWER = bytes(range(256)).lower()
_SIGNS = bytes(code for code in range(128) if re.match(r"\W", chr(code)))
_OTHER_SIGNS = re.compile(r"[^\x00-\x7f\w]+")


class Guess(NamedTuple):
    """A row of an output, with the label that it has now."""

    text: str
    confidence: float | None
    label: str


class Verdict(IntEnum):
    UNKNOWN = 0
    CHANGED = 1
    UNCHANGED = 2


class Ledger:
    """Puts answers on record, in files of a bounded size. Call `keep` after the last."""

    def __init__(self) -> None:
        self._digests = bytearray()

    def add(self, texts: Sequence[str], predictions: Sequence["Prediction"], cells: Sequence[Sequence[Any]]) -> None:
        """`cells` has each row's `answer_cells`."""
        keys, confidences = _text_keys(texts), [own[1] for own in cells]
        spellings = [[own[0] or "" for own in cells]]
        if any(one.sentiments for one in predictions):
            spellings.append([SEPARATOR.join(one.pairs) for one in predictions])
        # Whoever corrects a label may clear the confidence, which no longer belongs to it.
        forms = [_digests(keys, own, labels) for own in (confidences, [0] * len(cells)) for labels in spellings]
        self._digests += np.hstack(forms).tobytes()
        if len(self._digests) >= _FILE_BYTES:
            self.keep()

    def keep(self) -> None:
        digests, self._digests = self._digests, bytearray()
        # Without the record, zsc refuses to learn from the output and says what to do instead.
        with suppress(OSError, ZscError):
            if digests:
                name = f"{_FOLDER}/{hashlib.sha256(digests).hexdigest()}.digests"
                made_once(name, lambda path: path.write_bytes(digests))


def verdicts(guesses: Sequence[Guess]) -> list[Verdict]:
    """Whether each row's label is the one that zsc wrote."""
    texts, confidences, labels = zip(*guesses, strict=True) if guesses else ((), (), ())
    rows, answers = _digests(_text_keys(texts), confidences, labels).T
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


def _digests(keys: Array, confidences: Sequence[float | None], labels: Sequence[str]) -> Array:
    """Two numbers a row: one for its text and confidence, and one for those with its label. The sums wrap round."""
    steps = np.rint(np.nan_to_num(np.array(confidences, float)) * 10_000).astype(np.uint64)
    digests: Array = keys + steps[:, None]
    digests[:, 1] += np.fromiter(map(_answer_key, labels), np.uint64, len(labels))
    return digests


def _text_keys(texts: Sequence[str]) -> Array:
    """Two unrelated numbers for each text's letters. A spreadsheet may change its line ends, quotes and emoji."""
    plain = (text if text.isascii() else _OTHER_SIGNS.sub("", folded(text)) for text in texts)
    hashes = [hashlib.blake2b(text.encode().translate(_LOWER, _SIGNS), digest_size=16).digest() for text in plain]
    return np.frombuffer(b"".join(hashes), np.uint64).reshape(-1, 2)


@lru_cache(maxsize=1024)
def _answer_key(cell: str) -> int:
    # A spreadsheet saves the codes 007 and +1 as 7 and 1.
    key = "|".join(sorted(spelling_key(label).lstrip("+0") or "0" for label in split_labels(cell)))
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest())
