from types import SimpleNamespace

import numpy as np
import pytest

import zsc
from zsc import testing
from zsc_plugins.encoders.contextual import Contextual
from zsc_plugins.standard.self_training import SelfTraining


def trained(part, task, logits):
    return part.load(part.fit({}, task, zsc.Scores(logits)))(task.texts, zsc.Scores(logits))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_surest_answers_teach_the_rest(classes):
    dice, truth = np.random.default_rng(0), np.arange(300) % classes
    vectors = dice.normal(size=(300, classes)) + 8 * np.eye(classes)[truth]
    logits = np.eye(classes)[truth] + dice.normal(size=(300, classes))
    task = zsc.Task([zsc.Label(str(one)) for one in range(classes)], list(map(str, range(300))))
    encoder = SimpleNamespace(encode=lambda texts: vectors[list(map(int, texts))])

    assert (logits.argmax(axis=1) == truth).mean() < 0.8
    assert (trained(SelfTraining(encoder), task, logits).logits.argmax(axis=1) == truth).all()


def test_a_label_that_few_texts_match_keeps_them():
    logits = 5 * np.eye(3)[[2, *np.arange(23) % 2]]

    answers = trained(SelfTraining(testing.ToyEncoder()), testing.toy_task(), logits).logits.argmax(axis=1)

    assert list(np.flatnonzero(answers == 2)) == [0]


@pytest.mark.usefixtures("on_the_cpu")
def test_rounds_of_tuning_make_the_model_surer_of_its_answers(tiny_mask):
    def sureness(rounds):
        encoder = Contextual(tiny_mask, precision="float32")
        part = SelfTraining(encoder, rounds=rounds, tune=True, learning_rate=1e-3, rounds_learning_rate=3e-3)
        return trained(part, testing.toy_task(), np.eye(3)[np.arange(24) % 3]).probabilities.max(axis=1).mean()

    assert sureness(30) > sureness(0) + 0.1


def test_tuning_needs_an_encoder_that_can_be_tuned():
    with pytest.raises(zsc.ZscError, match="cannot be tuned"):
        SelfTraining(testing.ToyEncoder(), tune=True).check()
