"""Telling texts that the models can read from gibberish and, for English models, from other languages."""

import random
import re
import string
from collections.abc import Callable, Sequence
from importlib.resources import files

import numpy as np

import zsc

_RIDGE = 1.0
# Outputs in this range count as only partly unreadable, because slang, names and bare keywords reach it.
_DOUBTFUL = (0.5, 0.7)
UNREADABLE = 0.5
_GIBBERISH_TEXTS = 48
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u036f\u1e00-\u1eff]{2}")
_ALPHABETS = (
    string.ascii_lowercase,
    "asdfghjkl",
    "qwertyuiop",
    "bcdfghjklmnpqrstvwxz",
    string.ascii_letters + string.digits,
    string.punctuation,
)


def fit_probe(encode: Callable[[Sequence[str]], Sequence[zsc.Array]], english_only: bool) -> zsc.State:
    """Fit a ridge regression on zsc's own texts, to give about 0 for a readable text and 1 for an unreadable one."""
    foreign = files(__package__).joinpath("foreign.txt").read_text(encoding="utf-8").splitlines()
    readable = zsc.background_texts() + ([] if english_only else foreign)
    unreadable = _gibberish() + (foreign if english_only else [])
    vectors = _joined(encode(readable + unreadable)).astype(np.float64)
    targets = np.repeat([0.0, 1.0], [len(readable), len(unreadable)])
    centred = vectors - vectors.mean(axis=0)
    weights = centred.T @ np.linalg.solve(centred @ centred.T + _RIDGE * np.eye(len(centred)), targets)
    bias = float(targets.mean() - vectors.mean(axis=0) @ weights)
    limits = {"doubtful": _DOUBTFUL, "unreadable": UNREADABLE, "trusts_other_scripts": not english_only}
    return {"weights": weights.astype(np.float32), "bias": bias, **limits}


def unreadability(probe: zsc.State, texts: Sequence[str], views: Sequence[zsc.Array]) -> zsc.Array:
    """Rate each text from 0, if it is plainly readable, to 1, if it is plainly not."""
    doubt = np.asarray(np.interp(_joined(views) @ probe["weights"] + probe["bias"], probe["doubtful"], [0, 1]))
    if probe.get("trusts_other_scripts"):
        # The probe has seen gibberish only in Latin letters, and so cannot judge Chinese, Arabic or Russian.
        doubt[[row for row, text in enumerate(texts) if doubt[row] and _OTHER_SCRIPT.search(text)]] = 0
    return doubt


def _joined(views: Sequence[zsc.Array]) -> zsc.Array:
    return np.hstack([zsc.unit_length(vectors) for vectors in views])


def _gibberish() -> list[str]:
    dice = random.Random(0)
    return [
        " ".join("".join(dice.choices(alphabet, k=dice.randint(3, 10))) for _ in range(dice.randint(1, 6)))
        for alphabet in _ALPHABETS * (_GIBBERISH_TEXTS // len(_ALPHABETS))
    ]
