"""Telling, without a model, whether a text is spelt like those that a student learnt from.

A student cannot know that a text is gibberish or in another language, but such a text is full of new runs of letters.
"""

from collections.abc import Sequence

import numpy as np

from zsc.contract.task import Array, State

# Saved models hold tables that were made with these, so they must never change.
_RUN_BYTES, _HASH_BITS, _MULTIPLIER, _CHARACTERS_READ = 4, 18, 2_654_435_761, 300
_SAME_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_FOLDS = 3
# A text is unfamiliar if it is more so than all but this share of the texts that the student is surest of.
_STRANGEST_SHARE = 0.005
# Where all the texts are of one form, a new word or two should not yet make a text strange.
_FAMILIAR_ENOUGH = 0.8


def fit_familiarity(lesson: Sequence[str], fitting: Array, leads: Array) -> tuple[State, Array]:
    """What a tier keeps, and which of the lesson's texts would be familiar if they were new.

    The texts that the teacher cannot read are among those that are not `fitting`, and so never become familiar.
    """
    texts, shares = np.array(lesson, object), np.zeros(len(lesson))
    for fold in np.array_split(np.arange(len(lesson)), _FOLDS):
        usual = _usual_runs(np.delete(texts, fold).tolist(), np.delete(fitting, fold))
        shares[fold] = familiarity(usual, texts[fold].tolist())
    surest = shares[fitting & (leads >= np.median(leads))]
    least = min(_FAMILIAR_ENOUGH, float(np.quantile(surest, _STRANGEST_SHARE)) if len(surest) else 1)
    return {"usual_runs": _usual_runs(lesson, fitting), "least_familiarity": least}, shares >= least


def familiarity(usual: Array, texts: Sequence[str]) -> Array:
    """The share of each text's runs that are `usual`."""
    rows, hashes = _runs(texts)
    return np.asarray(np.bincount(rows, np.unpackbits(usual)[hashes]) / np.bincount(rows))


def _usual_runs(texts: Sequence[str], fitting: Array) -> Array:
    """A bit for each run's hash. It is set if more of the run's uses are in the `fitting` texts than in the others."""
    rows, hashes = _runs(texts)
    return np.packbits(np.bincount(hashes, np.where(fitting, 1, -1)[rows], 2**_HASH_BITS) > 0)


def _runs(texts: Sequence[str]) -> tuple[Array, Array]:
    """Each run of bytes in each text, as the text's row and a hash. Every text has at least one."""
    spelt = [f" {text[:_CHARACTERS_READ].lower()} ".encode(errors="replace").ljust(_RUN_BYTES) for text in texts]
    rows = np.repeat(np.arange(len(texts)), list(map(len, spelt)))
    joined = b"".join(spelt).translate(_SAME_DIGITS)
    runs = np.ndarray(len(joined) - _RUN_BYTES + 1, "<u4", joined, strides=1)
    within = rows[: len(runs)] == rows[-len(runs) :]
    return rows[: len(runs)][within], (runs[within] * np.uint32(_MULTIPLIER)) >> (32 - _HASH_BITS)
