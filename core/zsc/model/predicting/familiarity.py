"""Telling, without a model, whether a text is spelt like those that a student learnt from.

A student cannot know that a text is gibberish or in another language, but such a text is full of rare runs of letters.
"""

from collections.abc import Sequence

import numpy as np

from zsc.contract.task import Array, State

# Saved models hold tables that were made with these, so they must never change.
_RUN_BYTES, _HASH_BITS, _MULTIPLIER, _CHARACTERS_READ = 4, 18, 2_654_435_761, 300
_SAME_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_MOST_USES = 255
# A teacher that cannot read a text finds that no label fits, and is hardly surer than a guess.
_ABOVE_GUESSING = 0.1
# A text is strange if it is less familiar than all but this share of the texts that the student is surest of.
_STRANGEST_SHARE = 0.02
# Where all the texts are of one form, a new word should not yet make a text strange. This is a share of the median.
_FAMILIAR_ENOUGH = 0.75


def fit_familiarity(lesson: Sequence[str], probabilities: Array, fits: Array, leads: Array) -> tuple[State, Array]:
    """What a tier keeps, and which of the lesson's texts would be familiar if they were new.

    `probabilities` and `fits` are the teacher's. The runs of a text that it cannot read count against.
    """
    readable = fits.any(axis=1) | (probabilities.max(axis=1) > 1 / fits.shape[1] + _ABOVE_GUESSING)
    rows, hashes = _runs(lesson)
    votes = np.where(readable, 1, -1)[rows]
    uses = np.bincount(hashes, votes, 2**_HASH_BITS)
    own = _mean_log(rows, np.clip(uses[hashes] - votes, 0, _MOST_USES))
    surest = own[readable & (leads >= np.median(leads))]
    # If the teacher can read none of them, no new text is familiar.
    least = min(np.quantile(surest, _STRANGEST_SHARE), _FAMILIAR_ENOUGH * np.median(surest)) if len(surest) else 1
    return {"run_uses": np.clip(uses, 0, _MOST_USES).astype(np.uint8), "least_familiarity": float(least)}, own >= least


def are_familiar(tier: State, texts: Sequence[str]) -> Array:
    rows, hashes = _runs(texts)
    return np.asarray(_mean_log(rows, tier["run_uses"][hashes]) >= tier["least_familiarity"])


def _mean_log(rows: Array, uses: Array) -> Array:
    return np.asarray(np.bincount(rows, np.log1p(uses, dtype=np.float64)) / np.bincount(rows))


def _runs(texts: Sequence[str]) -> tuple[Array, Array]:
    """Each run of bytes in each text, as the text's row and a hash. Every text has at least one."""
    spelt = [f" {text[:_CHARACTERS_READ].lower()} ".encode(errors="replace").ljust(_RUN_BYTES) for text in texts]
    rows = np.repeat(np.arange(len(texts)), list(map(len, spelt)))
    joined = b"".join(spelt).translate(_SAME_DIGITS)
    runs = np.ndarray(len(joined) - _RUN_BYTES + 1, "<u4", joined, strides=1)
    within = rows[: len(runs)] == rows[-len(runs) :]
    return rows[: len(runs)][within], (runs[within] * np.uint32(_MULTIPLIER)) >> (32 - _HASH_BITS)
