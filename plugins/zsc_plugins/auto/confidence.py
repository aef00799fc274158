"""The chance that an answer is right, from signs that mean the same in every task."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

import zsc
from zsc_plugins.auto.correction import Corrected
from zsc_plugins.auto.mixture import softmax

ROW_SIGNS = ("result_margin", "smoothed_margin", "own_margin", "vote", "level", "familiarity")
FILE_SIGNS = ("agreement", "mean_vote", "mean_margin", "labels", "trust", "examples")
# The mixture is too sure of its runners-up as well.
_REST_TEMPERATURE = 2.0


@cache
def calibrator() -> dict[str, float]:
    """The weights of a logistic regression on the signs. benchmarks/calibrate.py makes them."""
    weights: dict[str, float] = json.loads(files(__package__).joinpath("calibrator.json").read_bytes())
    return weights


def fit_confidence(corrected: Corrected, levels: zsc.Array, known: zsc.Array) -> zsc.State:
    is_text = ~known.any(axis=1)
    best = corrected.logits.argmax(axis=1)
    answers = np.where(is_text, best, known.argmax(axis=1)).astype(np.int32)
    signs = _row_signs(corrected, levels, answers)[is_text]
    count, labels = len(signs), known.shape[1]
    # A few texts say little about a file, since they can hardly disagree.
    trust = count / (count + 2 * labels + 10)
    file_signs = [
        trust * np.mean((corrected.own.argmax(axis=1) == best)[is_text]),
        trust * signs[:, ROW_SIGNS.index("vote")].mean(),
        trust * signs[:, ROW_SIGNS.index("smoothed_margin")].mean(),
        np.log(labels),
        trust,
        np.mean(np.minimum(known.sum(axis=0), 5)) / 5,
    ]
    # The weights are stored, so that a saved model keeps its confidences when a later release has others.
    weights = [calibrator()[name] for name in (*ROW_SIGNS, *FILE_SIGNS)]
    return {"answers": answers, "file_signs": np.array(file_signs), "weights": weights, "bias": calibrator()["bias"]}


def signs_of(state: zsc.State, corrected: Corrected, levels: zsc.Array) -> zsc.Array:
    """A row a text: ROW_SIGNS, then FILE_SIGNS."""
    return np.hstack([_row_signs(corrected, levels, state["answers"]), np.tile(state["file_signs"], (len(levels), 1))])


def chance_right(state: zsc.State, signs: zsc.Array) -> zsc.Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(signs @ state["weights"] + state["bias"], -7, 7))))


def with_confidence(logits: zsc.Array, chances: zsc.Array) -> zsc.Array:
    """Logits in the same order, whose softmax gives the best label its chance, or just over an even share if more."""
    rows, best = np.arange(len(logits)), logits.argmax(axis=1)
    even = 1 / (logits.shape[1] - 1)
    chances = np.maximum(chances, 1.02 / logits.shape[1])[:, None]
    others = logits / _REST_TEMPERATURE
    others[rows, best] = -np.inf
    rest = softmax(others)
    # The rest is flattened just as far as keeps the runner-up behind.
    room = 0.995 * chances / (1 - chances) - even
    kept = np.minimum(1, room / np.maximum(rest.max(axis=1, keepdims=True) - even, 1e-9))
    probabilities = (1 - chances) * (even + kept * (rest - even))
    probabilities[rows, best] = chances[:, 0]
    return np.asarray(np.log(np.maximum(probabilities, 1e-12)))


def _row_signs(corrected: Corrected, levels: zsc.Array, fitted_answers: zsc.Array) -> zsc.Array:
    rows, best = np.arange(len(levels)), corrected.logits.argmax(axis=1)

    def margin(values: zsc.Array) -> zsc.Array:
        others = values.copy()
        others[rows, best] = -np.inf
        return np.asarray(np.arcsinh(values[rows, best] - others.max(axis=1)))

    neighbours_answers = fitted_answers[corrected.neighbours.mean.indices].reshape(len(best), -1)
    vote = corrected.say * ((neighbours_answers == best[:, None]).mean(axis=1) - 0.5)
    margins = map(margin, (corrected.logits, corrected.smoothed, corrected.own))
    return np.column_stack([*margins, vote, np.arcsinh(levels), corrected.familiarity])
