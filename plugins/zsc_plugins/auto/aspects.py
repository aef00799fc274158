"""The sentiment model `aspects`."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

import zsc

_CHARACTERS_AROUND = 250
_SHARPNESS, _EXAMPLES_RIDGE, _TOPIC_WEIGHT = 3.5, 4.0, 0.7


@dataclass(frozen=True)
class Aspects:
    """Asks a model how each topic fares in the passages about it, and corrects the reading by any examples."""

    encoder: zsc.Encoder = zsc.part("reply")
    """The encoder that reads the questions."""
    passage_template: str = (
        '{}\nBased on the paragraph above can we conclude that "The {topic} is good."? '
        "OPTIONS: - yes - it is not possible to tell - no"
    )
    """The question about one passage, which goes at `{}`. The topic's name goes at `{topic}`."""
    text_template: str = "{}\nAccording to this text, the {topic} is good, bad or unknown?"
    """The question about the best passage together with the text around it."""
    text_share: Annotated[float, Ge(0), Le(1)] = 0.2
    """How much the second question counts."""
    neutral_margin: float = 0.25
    """How far `neutral` must lead before examples say otherwise. With less, more topics are neutral."""

    fixed_options = True

    def check(self) -> None:
        if "{}" not in self.passage_template or "{}" not in self.text_template:
            raise zsc.ZscError("A template of aspects lacks {}, which says where the text goes. Add it.")

    def fit(self, mentions: Sequence[zsc.Mention], tones: Sequence[str], earlier: zsc.State | None) -> zsc.State:
        from sklearn.linear_model import Ridge

        state = earlier or self._from_opinions()
        if not mentions:
            return state
        topics, views = sorted({one.topic.id for one in mentions}), self._features(state, mentions)
        members = _TOPIC_WEIGHT * np.equal.outer([one.topic.id for one in mentions], topics)
        errors = _targets(tones) - _scores(state, views, mentions)
        ridge = Ridge(_EXAMPLES_RIDGE, fit_intercept=False).fit(np.hstack([views, members]), errors)
        weights, by_topic = np.split(ridge.coef_.T, [views.shape[1]])
        leanings = dict(state["topics"])
        for topic, own in zip(topics, by_topic, strict=True):
            leanings[topic] = leanings.get(topic, 0) + _TOPIC_WEIGHT * own
        return {**state, "weights": state["weights"] + weights, "topics": leanings}

    def load(self, state: zsc.State) -> Callable[[Sequence[zsc.Mention]], zsc.Scores]:
        return lambda mentions: zsc.Scores(_SHARPNESS * _scores(state, self._features(state, mentions), mentions))

    def _from_opinions(self) -> zsc.State:
        """Where the tones lie among this encoder's vectors, as some model-written opinions show it."""
        from sklearn.linear_model import Ridge

        written = tomllib.loads(files(__package__).joinpath("opinions.toml").read_text("utf-8"))
        rows = [(tone, topic, text) for tone, own in written.items() for topic, text in own]
        mentions = [
            zsc.Mention(text, zsc.Label(topic, (topic,)), (zsc.Passage(text, 0),), (1.0,)) for _, topic, text in rows
        ]
        views = self._views(mentions)
        mean = views.mean(axis=1, keepdims=True)
        scale = np.linalg.norm(views - mean, axis=2, keepdims=True).mean(axis=1, keepdims=True)
        passages, texts = (
            Ridge().fit(own, _targets([tone for tone, _, _ in rows])).coef_.T for own in (views - mean) / scale
        )
        bias = [0, -self.neutral_margin, 0]
        weights = np.vstack([(1 - self.text_share) * passages, self.text_share * texts, bias])
        return {"mean": mean, "scale": scale, "weights": weights, "topics": {}}

    def _features(self, state: zsc.State, mentions: Sequence[zsc.Mention]) -> zsc.Array:
        return np.hstack([*(self._views(mentions) - state["mean"]) / state["scale"], np.ones((len(mentions), 1))])

    def _views(self, mentions: Sequence[zsc.Mention]) -> zsc.Array:
        """Two vectors for each mention, (2, n, d): the mean of its passages, and its surroundings."""
        passages = [_asked(self.passage_template, own.text, one.topic) for one in mentions for own in one.passages]
        texts = [_asked(self.text_template, _surroundings(one), one.topic) for one in mentions]
        vectors = self.encoder.encode([*passages, *texts])
        weighted = vectors[: len(passages)] * np.concatenate([one.weights for one in mentions])[:, None]
        starts = np.cumsum([0, *(len(one.passages) for one in mentions[:-1])])
        return np.stack([np.add.reduceat(weighted, starts), vectors[len(passages) :]])


def _asked(template: str, text: str, topic: zsc.Label) -> str:
    name = next(iter(topic.names), "overall experience")
    return text.join(piece.replace("{topic}", name) for piece in template.split("{}", 1))


def _surroundings(mention: zsc.Mention) -> str:
    best = mention.passages[0]
    return mention.text[max(best.start - _CHARACTERS_AROUND, 0) : best.end + _CHARACTERS_AROUND]


def _targets(tones: Sequence[str]) -> zsc.Array:
    return np.asarray(np.equal.outer(tones, zsc.TONES) - 1 / 3)


def _scores(state: zsc.State, features: zsc.Array, mentions: Sequence[zsc.Mention]) -> zsc.Array:
    leanings = [state["topics"].get(one.topic.id, np.zeros(3)) for one in mentions]
    return np.asarray(features @ state["weights"] + leanings)
