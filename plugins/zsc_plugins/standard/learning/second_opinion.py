"""A plain match of each text with the labels' own words, to mix into the earlier stages' probabilities.

A clusterer gives a whole group of texts one label. Where it is wrong, its probabilities no longer say which of those
texts lean towards the right label, and the plain match still does.
"""

import numpy as np

import zsc
from zsc_plugins.standard.blend import telling_variance

_SHARE, _SHARPNESS = 0.6, 1.6
# With this many examples it gets half of its share, since fewer could not correct it where it is the worse opinion.
_HALFWAY = 10
# It gets no share if its accuracy is this far behind.
_USELESS_GAP = 0.3
_MOST_WORDS = 50


def label_vectors(encoder: zsc.Encoder, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Array:
    """For each label, the mean direction of the words that the user gave it."""
    wordings = [
        [word.text for word in words[label.id] if word.is_own][:_MOST_WORDS] or label.names for label in task.labels
    ]
    encoded = zsc.unit_length(encoder.encode([text for wording in wordings for text in wording]))
    return zsc.unit_length(np.add.reduceat(encoded, np.cumsum([0, *map(len, wordings[:-1])])))


def fit_second_opinion(encoder: zsc.Encoder, words: zsc.Verbalizer, task: zsc.Task, vectors: zsc.Array) -> zsc.State:
    """`vectors` are those of the task's texts."""
    anchors = label_vectors(encoder, words, task)
    cosines = zsc.unit_length(vectors) @ anchors.T
    spread = float(np.sqrt(telling_variance(cosines)))
    # Texts that the match cannot tell apart give it nothing to say.
    scale = _SHARPNESS / spread if spread > 1e-6 else 0.0
    return {"weights": scale * anchors.T, "biases": -scale * cosines.mean(axis=0), "share": _SHARE * bool(scale)}


def weighed(state: zsc.State, probabilities: zsc.Array, vectors: zsc.Array, truth: zsc.Array) -> zsc.State:
    """The opinion, with a smaller share if there are few examples or if it does worse on them than the first one."""
    count, rows = len(truth), np.arange(len(truth))
    first, second = (truth[rows, own.argmax(axis=1)].sum() for own in (probabilities, _probabilities(state, vectors)))
    merit = np.clip(1 - (first - second) / (count + _HALFWAY) / _USELESS_GAP, 0, 1)
    return {**state, "share": state["share"] * float(merit) * count / (count + _HALFWAY)}


def with_second_opinion(state: zsc.State, probabilities: zsc.Array, vectors: zsc.Array) -> zsc.Array:
    return np.asarray(probabilities + state["share"] * (_probabilities(state, vectors) - probabilities))


def _probabilities(state: zsc.State, vectors: zsc.Array) -> zsc.Array:
    return zsc.Scores(zsc.unit_length(vectors) @ state["weights"] + state["biases"]).probabilities
