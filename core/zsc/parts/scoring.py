"""Scoring each fitted text once, however many stages ask. A scorer such as `nli` takes most of a run's time."""

import hashlib
import json
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from zsc.contract.task import Array, Scores, State
from zsc.runtime.session import current

# Only a quick scorer can produce more scores than this, so keeping them would use memory and save little time.
_MOST_KEPT_SCORES = 2_000_000


def scoring_once(
    scorer: Hashable, state: State, compute: Callable[[Sequence[str]], Scores]
) -> Callable[[Sequence[str]], Scores]:
    key = scorer, _digest(state)

    def score(texts: Sequence[str]) -> Scores:
        known = current().results_of(key, keep=True)
        new = [text for text in texts if text not in known]
        rows = {}
        if new or not texts:
            scores = compute(new)
            fits = [None] * len(new) if scores.fits is None else scores.fits.copy()
            rows = dict(zip(new, zip(scores.logits.copy(), fits, strict=True), strict=True))
            if scores.logits.size <= _MOST_KEPT_SCORES:
                known.update(rows)
            if len(new) == len(texts):
                return scores
        logits, fitting = zip(*(rows.get(text) or known[text] for text in texts), strict=True)
        return Scores(np.stack(logits), None if any(row is None for row in fitting) else np.stack(fitting))

    return score


def _digest(state: State) -> str:
    def of_array(array: Array) -> list[object]:
        return [array.dtype.str, array.shape, hashlib.sha1(np.ascontiguousarray(array).data).hexdigest()]

    return hashlib.sha1(json.dumps(state, default=of_array).encode()).hexdigest()
