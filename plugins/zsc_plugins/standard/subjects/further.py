"""A label is a further subject of a text if it clearly wins a good part of the text's pieces."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

import zsc
from zsc_plugins.standard.blend import spread_with_background, telling_variance
from zsc_plugins.standard.calibration.evidence import relative
from zsc_plugins.standard.subjects.pieces import Cutter

# A logistic regression for whether such a label is right, fitted on public texts, alone and joined in pairs.
_WEIGHTS = {"share": 1.7, "lead": 1.35, "whole": 0.42, "labels": -0.75, "bias": -0.6}
# A label is given at these log odds below even, since a missed subject is the commoner mistake.
_LENIENCE = 0.7
# How much a piece's likeness to the file's texts of a label counts, against its likeness to the label's words.
_CENTRE_WEIGHT = 1.5
_TEXTS_TO_TRUST, _TEXTS_FOR_A_CENTRE = 50, 5
# Where many texts have a second subject, less evidence is needed for one.
_USUAL_SHARE, _SHARE_WEIGHT, _TEXTS_SURVEYED = 0.3, 0.7, 400
# A third label needs log odds this much higher.
_THIRD_LABEL = 2.0
_NEVER = -9.0


class Reader(NamedTuple):
    """The parts that read the pieces. They are quicker than the whole pipeline, since a text has several pieces."""

    scorer: zsc.Scorer
    encoder: zsc.Encoder


def fit_further(reader: Reader, words: zsc.Verbalizer, task: zsc.Task, best: zsc.Array, bias: zsc.Array) -> zsc.State:
    """`best` has the column of each text's own label, and `bias` each label's unfair advantage."""
    inner = reader.scorer.fit(words, task)
    own, ordinary = (reader.scorer.load(inner)(texts).logits for texts in (task.texts, zsc.background_texts()))
    vectors, members = reader.encoder.encode(task.texts), np.eye(len(task.labels), dtype=np.float32)[best]
    mean, sizes = vectors.mean(axis=0), members.sum(axis=0)
    centres = zsc.unit_length(members.T @ (vectors - mean)).T * sizes / (sizes + _TEXTS_FOR_A_CENTRE)
    spread = np.sqrt(telling_variance(zsc.unit_length(vectors - mean) @ centres))
    weight = _CENTRE_WEIGHT * len(best) / (len(best) + _TEXTS_TO_TRUST) if spread > 1e-6 else 0.0
    scale = 1 / spread_with_background(own, ordinary) / (1 + weight)
    state = {
        "scorer": inner,
        "scale": scale,
        "baseline": scale * ordinary.mean(axis=0) + bias / (1 + weight),
        "mean": mean,
        "centres": (centres * weight / (1 + weight) / max(spread, 1e-6)).astype(np.float32),
        "cutter": Cutter()._asdict(),
        "weights": _WEIGHTS,
        "third_label": _THIRD_LABEL,
    }
    likeliest = _log_odds(reader, state)(task.texts[:_TEXTS_SURVEYED], best[:_TEXTS_SURVEYED]).max(axis=1)
    return state | {"shift": _shift(likeliest) + _LENIENCE}


def load_further(reader: Reader, state: zsc.State) -> Callable[[Sequence[str], zsc.Array], zsc.Array]:
    """The function marks each text's further subjects, given the column of its own label."""
    log_odds = _log_odds(reader, state)

    def further(texts: Sequence[str], best: zsc.Array) -> zsc.Array:
        odds = log_odds(texts, best) + state["shift"]
        return np.asarray(odds > np.where(odds == odds.max(axis=1, keepdims=True), 0, state["third_label"]))

    return further


def _log_odds(reader: Reader, state: zsc.State) -> Callable[[Sequence[str], zsc.Array], zsc.Array]:
    by_words, weights = reader.scorer.load(state["scorer"]), state["weights"]

    def score(texts: Sequence[str]) -> zsc.Array:
        likeness = zsc.unit_length(reader.encoder.encode(texts) - state["mean"]) @ state["centres"]
        return relative(state["scale"] * by_words(texts).logits - state["baseline"] + likeness)

    def log_odds(texts: Sequence[str], best: zsc.Array) -> zsc.Array:
        pieces = list(map(Cutter(**state["cutter"]).pieces, texts))
        whole, *by_text = np.split(
            score([*texts, *(piece for own in pieces for piece in own)]),
            np.cumsum([len(texts), *map(len, pieces)])[:-1],
        )
        odds = np.full(whole.shape, _NEVER)
        for row, (own, scores) in enumerate(zip(pieces, by_text, strict=True)):
            lengths, winners = np.array(list(map(len, own))), scores.argmax(axis=1)
            for label in set(winners) - {best[row]}:
                won = winners == label
                mean = np.average(scores[won], axis=0, weights=lengths[won])
                odds[row, label] = (
                    weights["share"] * lengths[won].sum() / lengths.sum()
                    + weights["lead"] * (mean[label] - np.delete(mean, label).max())
                    + weights["whole"] * whole[row, label]
                    + weights["labels"] * np.log(len(mean))
                    + weights["bias"]
                )
        return odds

    return log_odds


def _shift(likeliest: zsc.Array) -> float:
    """EM for the share of texts that have a second subject, as a change to the log odds."""
    shift, usual_odds = 0.0, _USUAL_SHARE / (1 - _USUAL_SHARE)
    for _ in range(20):
        chances = 1 / (1 + np.exp(-np.clip(likeliest + shift, -30, 30)))
        share = (chances.sum() + 20 * _USUAL_SHARE) / (len(chances) + 20)
        shift = _SHARE_WEIGHT * float(np.clip(np.log(share / (1 - share) / usual_odds), -2, 2))
    return shift
