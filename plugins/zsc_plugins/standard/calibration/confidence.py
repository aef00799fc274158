"""Estimating the chance that an answer is right, from features that mean the same in every task."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

import zsc
from zsc_plugins.standard.calibration.evidence import Evidence
from zsc_plugins.standard.calibration.voices import agreement

ROW_FEATURES = ("result_margin", "smoothed_margin", "own_margin", "vote", "level", "familiarity", "uncorrected")
FILE_FEATURES = (
    "agreement", "mean_margin", "labels", "trust", "examples", "mean_uncorrected", "advantage", "guessing", "largest",
    "voice", "overlap", "voice_agreement",
)  # fmt: skip
# A clusterer is also too sure of the order of the other labels, so their logits are divided by this.
_REST_TEMPERATURE = 2.0


@cache
def calibrator() -> dict[str, float]:
    """The weights of a logistic regression on the features. benchmarks/ablations.py makes them."""
    weights: dict[str, float] = json.loads(files(__package__).joinpath("calibrator.json").read_bytes())
    return weights


def fit_confidence(
    heard: zsc.State, evidence: Evidence, logits: zsc.Array, levels: zsc.Array, known: zsc.Array
) -> zsc.State:
    is_text = ~known.any(axis=1)
    best = logits.argmax(axis=1)
    answers = np.where(is_text, best, known.argmax(axis=1)).astype(np.int32)
    features = _row_features(evidence, logits, levels, answers)[is_text]
    count, labels = len(features), known.shape[1]
    # Agreement among only a few texts says little, so the file's features count for less in a small file.
    trust = count / (count + 2 * labels + 10)
    file_features = [
        trust * np.mean((evidence.own.argmax(axis=1) == best)[is_text]),
        trust * features[:, ROW_FEATURES.index("smoothed_margin")].mean(),
        np.log(labels),
        trust,
        np.mean(np.minimum(known.sum(axis=0), 5)) / 5,
        # Where the names needed much correcting, the models probably misread them.
        trust * features[:, ROW_FEATURES.index("uncorrected")].mean(),
        trust * np.std(evidence.scores[0] - evidence.own[0]),
        1 / labels,
        trust * np.bincount(best[is_text]).max() / count,
        heard.get("said") is not None,
        (heard.get("voice") or {}).get("correlation", 0),
        agreement(heard, best) or 0,
    ]
    # The weights are stored, so that a saved model keeps its confidences when a later release has others.
    weights = [calibrator()[name] for name in (*ROW_FEATURES, *FILE_FEATURES)]
    return {
        "answers": answers,
        "file_signs": np.array(file_features),
        "weights": weights,
        "bias": calibrator()["bias"],
        "rest_temperature": _REST_TEMPERATURE,
    }


def features_of(state: zsc.State, evidence: Evidence, logits: zsc.Array, levels: zsc.Array) -> zsc.Array:
    """Return a row for each text, which holds the ROW_FEATURES and then the FILE_FEATURES."""
    return np.hstack(
        [_row_features(evidence, logits, levels, state["answers"]), np.tile(state["file_signs"], (len(levels), 1))]
    )


def chance_right(state: zsc.State, features: zsc.Array) -> zsc.Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(features @ state["weights"] + state["bias"], -7, 7))))


def with_confidence(logits: zsc.Array, chances: zsc.Array, rest_temperature: float) -> zsc.Array:
    """Return logits that keep the labels' order, and whose softmax gives the best label its chance of being right.

    A chance that is below an even share is raised to just above it, or that label would no longer be the best.
    """
    rows, best = np.arange(len(logits)), logits.argmax(axis=1)
    even = 1 / (logits.shape[1] - 1)
    chances = np.maximum(chances, 1.02 / logits.shape[1])[:, None]
    others = logits / rest_temperature
    others[rows, best] = -np.inf
    rest = zsc.Scores(others).probabilities
    # The other labels' probabilities are evened out just enough to keep the runner-up behind the best label.
    room = 0.995 * chances / (1 - chances) - even
    kept = np.minimum(1, room / np.maximum(rest.max(axis=1, keepdims=True) - even, 1e-9))
    probabilities = (1 - chances) * (even + kept * (rest - even))
    probabilities[rows, best] = chances[:, 0]
    return np.asarray(np.log(np.maximum(probabilities, 1e-12)))


def _row_features(evidence: Evidence, logits: zsc.Array, levels: zsc.Array, fitted_answers: zsc.Array) -> zsc.Array:
    rows, best = np.arange(len(levels)), logits.argmax(axis=1)

    def margin(values: zsc.Array) -> zsc.Array:
        others = values.copy()
        others[rows, best] = -np.inf
        return np.asarray(np.arcsinh(values[rows, best] - others.max(axis=1)))

    neighbours_answers = fitted_answers[evidence.neighbours.rows]
    vote = evidence.neighbours_weight * ((neighbours_answers == best[:, None]).mean(axis=1) - 0.5)
    uncorrected = evidence.scores.argmax(axis=1) == best
    margins = map(margin, (logits, evidence.smoothed, evidence.own))
    return np.column_stack([*margins, vote, np.arcsinh(levels), evidence.familiarity, uncorrected])
