import pickle
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pytest

import zsc
from zsc import testing
from zsc_plugins.standard.anchors import Anchors

TASK = testing.toy_task()


@dataclass
class Counting:
    """A slow scorer, which notes the texts that it scores."""

    scored: Counter = field(default_factory=Counter)

    def fit(self, words, task):
        return {"labels": len(words)}

    def load(self, state):
        def score(texts):
            self.scored.update(texts)
            return zsc.Scores(testing.ToyEncoder().encode(texts)[:, : state["labels"]])

        return score


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_scorer_in_a_blend_under_a_clusterer_scores_each_text_once():
    slow, encoder = Counting(), testing.ToyEncoder()
    settings = {"encoder": encoder, "blend.scorers": [slow], "anchored.encoders": [encoder]}

    zsc.Classifier(TASK.labels, pipeline="fast", settings=settings).fit(TASK.texts).predict(TASK.texts)

    assert {slow.scored[text] for text in TASK.texts} == {1}


def test_an_exception_in_a_part_is_no_mistake_of_the_users(toy, monkeypatch):
    monkeypatch.setattr(Anchors, "fit", lambda *_: 1 / 0)

    with pytest.raises(zsc.PartError, match="The scorer 'anchors' failed: ZeroDivisionError") as raised:
        toy(settings={"scorer": "anchors"}).fit(["a goal"])

    assert not isinstance(raised.value, zsc.ZscError)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


class Versioned:
    """Gives every text the label at the place that its state names."""

    state_version = 2

    def fit(self, words, task):
        return {"place": 0}

    def upgrade(self, state, version):
        return {"place": state["place"] + version - 1}

    def load(self, state):
        assert list(state) == ["place"]
        return lambda texts: zsc.Scores(np.tile(np.eye(2)[state["place"]], (len(texts), 1)))


def test_a_part_upgrades_an_older_state_and_a_newer_one_is_refused(toy, monkeypatch):
    pickled = pickle.dumps(toy(settings={"scorer": Versioned()}).fit(["a goal"]))
    assert list(pickle.loads(pickled).predict(["a goal"])) == ["money"]

    monkeypatch.setattr(Versioned, "state_version", 3)
    assert list(pickle.loads(pickled).predict(["a goal"])) == ["sport"]

    monkeypatch.setattr(Versioned, "state_version", 1)
    with pytest.raises(zsc.ZscError, match="older than the one that this model was fitted with"):
        pickle.loads(pickled).predict(["a goal"])
