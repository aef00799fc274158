"""Scoring each fitted text once, however many stages ask. A scorer such as `nli` takes most of a run's time."""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from zsc.contract.task import Array, Scores, State
from zsc.parts.encoding import encode_once

TextScores: TypeAlias = tuple[Any, ...]
"""One text's part of each field of `Scores`."""


def scoring_once(
    scorer: Hashable,
    name: str,
    cache_key: Callable[[], str | None],
    state: State,
    compute: Callable[[Sequence[str]], Scores],
) -> Callable[[Sequence[str]], Scores]:
    """The scores are kept as vectors are: on disk where there is a `cache_key`, and otherwise in the session."""
    digest = _digest(state)

    def score(texts: Sequence[str]) -> Scores:
        if not texts:
            return compute(texts)
        signature = (key := cache_key()) and key + digest
        return _unpacked(encode_once((scorer, digest), name, signature, texts, lambda new: _packed(compute(new))))

    return score


def rows_of(scores: Scores) -> Iterator[TextScores]:
    tables = scores.logits, scores.fits, scores.vectors
    return zip(*([None] * len(scores.logits) if one is None else one.copy() for one in tables), strict=True)


def stacked(rows: Sequence[TextScores]) -> Scores:
    logits, *others = zip(*rows, strict=True)
    return Scores(np.stack(logits), *(None if any(row is None for row in own) else np.stack(own) for own in others))


def _packed(scores: Scores) -> Array:
    """A vector for each text, which begins with the widths of the fields."""
    tables = [np.empty((len(scores.logits), 0)) if one is None else one for one in vars(scores).values()]
    widths = np.tile([table.shape[1] for table in tables], (len(scores.logits), 1))
    return np.hstack([widths, *tables], dtype=np.float32)


def _unpacked(packed: Array) -> Scores:
    logits, fits, vectors = np.split(packed[:, 3:], packed[0, :2].astype(int).cumsum(), axis=1)
    return Scores(logits, fits > 0 if fits.size else None, vectors if vectors.size else None)


def _digest(state: State) -> str:
    def of_array(array: Array) -> list[object]:
        return [array.dtype.str, array.shape, hashlib.sha1(np.ascontiguousarray(array).data).hexdigest()]

    return hashlib.sha1(json.dumps(state, default=of_array).encode()).hexdigest()
