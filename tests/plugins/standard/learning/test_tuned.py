import random

import pytest

import zsc
from zsc import testing
from zsc_plugins.encoders.sentence import Sentence
from zsc_plugins.standard.learning.tuned import Tuned


def texts_told_by_one_word(count, seed):
    dice, fillers = random.Random(seed), ["the", "a", "of", "and", "to", "in", "is", "it", "was", "for", "on", "with"]
    return {
        " ".join(dice.sample([word, *dice.choices(fillers, k=9)], 10)): label
        for word, label in dice.choices([("good", "sport"), ("bad", "money")], k=count)
    }


@pytest.fixture(scope="module")
def fits(tiny_sentence):
    texts, examples = list(texts_told_by_one_word(100, 0)), texts_told_by_one_word(16, 1)

    def fit(**settings):
        settings |= {"sentence.model": tiny_sentence, "sentence.precision": "float32"}
        classifier = zsc.Classifier(["sport", "money"], pipeline="fast", settings=settings, progress=False, cache=False)
        return classifier.fit(texts, answers=examples)

    tuning = {"tuned.encoder": "sentence", "tuned.learning_rate": 0.001, "tuned.epochs": 10}
    return fit(), fit(learner="tuned", **tuning)


def test_it_learns_which_word_to_heed_where_the_untuned_vectors_hide_it(fits):
    truth = texts_told_by_one_word(200, 2)

    untuned, tuned = (one.score([*truth], truth.values()) for one in fits)

    assert tuned > max(0.97, untuned + 0.03)


def test_the_estimate_comes_from_a_fit_that_does_not_know_the_examples_by_heart(fits):
    assert fits[1].estimate_ == fits[0].estimate_


def test_a_saved_model_gives_the_same_answers_and_can_learn_more(fits, tmp_path):
    truth = texts_told_by_one_word(30, 3)
    fits[1].save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model")

    assert loaded.predict_proba([*truth]) == pytest.approx(fits[1].predict_proba([*truth]), abs=1e-5)
    assert loaded.fit([*truth], answers=texts_told_by_one_word(5, 4)).score([*truth], truth.values()) > 0.95


def test_it_keeps_the_contract_of_a_learner(tiny_sentence):
    testing.check_learner(Tuned(Sentence(tiny_sentence, precision="float32"), epochs=1))
