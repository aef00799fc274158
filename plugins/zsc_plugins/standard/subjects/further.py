"""A label is a further subject of a text if it clearly wins a good part of the text's pieces."""

import json
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np

import zsc
from zsc_plugins.standard.blend import spread_with_background
from zsc_plugins.standard.calibration.evidence import relative
from zsc_plugins.standard.subjects.pieces import Pieces
from zsc_plugins.standard.subjects.release_1_1 import Cutter

# Those of a logistic regression for whether such a label is right. benchmarks/ablations.py fits its weights.
FEATURES = ("share", "lead", "whole", "labels")
# A label is given at these log odds below even, since a missed subject is the commoner mistake.
_LENIENCE = 0.7
# Where many texts have a second subject, less evidence is needed for one.
_USUAL_SHARE, _SHARE_WEIGHT, _TEXTS_SURVEYED = 0.3, 0.7, 400
_NEVER = -9.0


class Reader(NamedTuple):
    """The parts that read the pieces. They are quicker than the whole pipeline, since a text has several pieces."""

    scorer: zsc.Scorer
    encoder: zsc.Encoder
    splitter: zsc.Splitter


def fit_further(reader: Reader, words: zsc.Verbalizer, task: zsc.Task, best: zsc.Array, bias: zsc.Array) -> zsc.State:
    """`best` has the column of each text's own label, and `bias` each label's unfair advantage."""
    inner = reader.scorer.fit(words, task)
    own, ordinary = (reader.scorer.load(inner)(texts).logits for texts in (task.texts, zsc.background_texts()))
    scale = 1 / spread_with_background(own, ordinary)
    state = {
        "scorer": inner,
        "scale": scale,
        "baseline": scale * ordinary.mean(axis=0) + bias,
        "pieces": Pieces()._asdict(),
        "weights": json.loads(files(__package__).joinpath("weights.json").read_bytes()),
    }
    features = load_features(reader, state)(task.texts[:_TEXTS_SURVEYED], best[:_TEXTS_SURVEYED])
    return state | {"shift": _shift(_log_odds(state, features).max(axis=1)) + _LENIENCE}


def load_further(reader: Reader, state: zsc.State) -> Callable[[Sequence[str], zsc.Array], zsc.Array]:
    """The function marks each text's further subjects, given the column of its own label."""
    features = load_features(reader, state)

    def further(texts: Sequence[str], best: zsc.Array) -> zsc.Array:
        odds = _log_odds(state, features(texts, best)) + state["shift"]
        # Models of release 1.1 have a higher bar for a third label.
        return np.asarray(odds > np.where(odds == odds.max(axis=1, keepdims=True), 0, state.get("third_label", 0)))

    return further


def load_features(reader: Reader, state: zsc.State) -> Callable[[Sequence[str], zsc.Array], zsc.Array]:
    """The function gives the FEATURES of each text and label. They are NaN unless it is a further label of a piece."""
    by_words = reader.scorer.load(state["scorer"])

    def score(texts: Sequence[str]) -> zsc.Array:
        scores = state["scale"] * by_words(texts).logits - state["baseline"]
        # Models of release 1.1 add a piece's likeness to the fitted texts of each label.
        if "centres" in state:
            scores += zsc.unit_length(reader.encoder.encode(texts) - state["mean"]) @ state["centres"]
        return relative(scores)

    def pieces_of(texts: Sequence[str]) -> list[list[str]]:
        if "cutter" in state:
            return list(map(Cutter(**state["cutter"]).pieces, texts))
        return list(map(Pieces(**state["pieces"]).of, texts, reader.splitter.split(texts)))

    def features(texts: Sequence[str], best: zsc.Array) -> zsc.Array:
        pieces = pieces_of(texts)
        whole, *by_text = np.split(
            score([*texts, *(piece for own in pieces for piece in own)]),
            np.cumsum([len(texts), *map(len, pieces)])[:-1],
        )
        found = np.full((*whole.shape, len(FEATURES)), np.nan)
        for row, (own, scores) in enumerate(zip(pieces, by_text, strict=True)):
            lengths, winners = np.array(list(map(len, own))), scores.argmax(axis=1)
            for label in set(winners) - {best[row]}:
                won = winners == label
                mean = np.average(scores[won], axis=0, weights=lengths[won])
                lead = mean[label] - np.delete(mean, label).max()
                found[row, label] = lengths[won].sum() / lengths.sum(), lead, whole[row, label], np.log(len(mean))
        return found

    return features


def _log_odds(state: zsc.State, features: zsc.Array) -> zsc.Array:
    weights = state["weights"]
    return np.asarray(np.nan_to_num(features @ [weights[name] for name in FEATURES] + weights["bias"], nan=_NEVER))


def _shift(likeliest: zsc.Array) -> float:
    """EM for the share of texts that have a second subject, as a change to the log odds."""
    shift, usual_odds = 0.0, _USUAL_SHARE / (1 - _USUAL_SHARE)
    for _ in range(20):
        chances = 1 / (1 + np.exp(-np.clip(likeliest + shift, -30, 30)))
        share = (chances.sum() + 20 * _USUAL_SHARE) / (len(chances) + 20)
        shift = _SHARE_WEIGHT * float(np.clip(np.log(share / (1 - share) / usual_odds), -2, 2))
    return shift
