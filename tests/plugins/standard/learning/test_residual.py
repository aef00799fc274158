import pickle
import random
from collections import Counter

import numpy as np
import pytest

import zsc
from zsc_plugins.standard.learning import correction, gaussian_process
from zsc_plugins.standard.learning.gaussian_process import Hyperparameters, Inputs, Regression, centred, kernel
from zsc_plugins.standard.learning.second_opinion import weighed


def fit(classifier, texts, examples):
    return classifier.fit([*texts, *examples], [None] * len(texts) + list(examples.values()))


def score(classifier, truth):
    return classifier.score([*truth], truth.values())


def test_without_examples_it_changes_nothing(pupil, jargon):
    texts = list(jargon())

    with_learner, without = (pupil(settings={"learner": name}).fit([*texts]) for name in ("residual", "none"))

    assert with_learner.classify([*texts]) == without.classify([*texts])
    assert with_learner.estimate_ is None


def test_a_few_examples_teach_what_the_names_do_not_say(pupil, jargon):
    texts = jargon()

    assert score(pupil().fit([*texts]), texts) < 0.65
    assert score(fit(pupil(), texts, jargon(9, seed=1)), texts) > 0.95


def test_examples_of_one_class_do_not_take_over_the_others(pupil, jargon):
    texts = jargon()

    classifier = fit(pupil(), texts, jargon(8, ["sport"], seed=1))

    assert score(classifier, texts) > 0.9


def test_a_list_of_mistakes_does_not_turn_the_right_answers_wrong(pupil, jargon):
    texts = jargon()
    answers = dict(zip(texts, pupil().fit_predict([*texts]), strict=True))
    mistakes = dict([(text, label) for text, label in texts.items() if answers[text] != label][:10])

    classifier = fit(pupil(), texts, mistakes)

    assert score(classifier, {text: label for text, label in texts.items() if answers[text] == label}) > 0.9


def test_the_confidence_follows_how_often_the_examples_are_right(pupil, jargon):
    texts, clean, dice = jargon(), jargon(120, seed=1), random.Random(0)
    noisy = {
        text: dice.choice(["sport", "money", "food"]) if dice.random() < 0.6 else own for text, own in clean.items()
    }

    sure, unsure = (fit(pupil(), texts, own).predict_proba([*texts]).max(axis=1).mean() for own in (clean, noisy))

    assert sure > 0.9
    assert 0.45 < unsure < 0.7


def test_it_learns_several_labels_a_text(pupil, jargon):
    def pairs(count, seed):
        singles, dice = list(jargon(2 * count, seed=seed).items()), random.Random(seed)
        groups = [dice.sample(singles, dice.choice([1, 2])) for _ in range(count)]
        return {" ".join(text for text, _ in own): sorted({label for _, label in own}) for own in groups}

    texts = pairs(100, 0)

    assert score(fit(pupil(multi_label=True), texts, pairs(80, 1)), texts) > 0.85


def test_it_learns_which_texts_fit_no_label(pupil, jargon):
    def with_other(truth):
        return {text: "Other" if label == "food" else label for text, label in truth.items()}

    texts = with_other(jargon())

    classifier = fit(pupil(["sport", "money"], other="Other"), texts, with_other(jargon(30, seed=1)))

    assert score(classifier, texts) > 0.95
    assert classifier.estimate_.accuracy > 0.9


def test_it_still_abstains_on_a_text_like_no_example(pupil, jargon):
    examples = jargon(30, seed=1)
    classifier = fit(pupil(abstain=True), jargon(), examples)
    like_an_example = next(text for text, label in examples.items() if label not in text) + " again"

    assert list(classifier.predict(["quite unrelated words", like_an_example])) == [
        None,
        examples[like_an_example[:-6]],
    ]


def test_more_examples_than_the_support_are_all_learnt_from(pupil, jargon, monkeypatch, tmp_path):
    for module in (gaussian_process, correction):
        monkeypatch.setattr(module, "MOST_SUPPORT", 40)
    texts = jargon()

    classifier = fit(pupil(), texts, jargon(900, seed=1))

    assert score(classifier, texts) == 1
    assert len(classifier._fit.model.states["residual"]["correction"]["prior"]) == 40
    assert classifier.estimate_.rows == 900


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_file_in_which_every_text_is_an_example_can_be_fitted(pupil, jargon, count):
    texts = jargon(count)

    classifier = pupil().fit([*texts], texts.values())

    assert score(classifier, texts) == 1
    assert classifier.predict(["a late goal"])[0] in classifier.classes_


def test_a_saved_or_pickled_model_gives_the_same_answers(pupil, jargon, toy_plugin, tmp_path):
    classifier, new = fit(pupil(), jargon(), jargon(12, seed=1)), list(jargon(20, seed=2))
    classifier.save(tmp_path / "model")

    loaded, unpickled = (
        zsc.Classifier.load(tmp_path / "model", plugins=[toy_plugin]),
        pickle.loads(pickle.dumps(classifier)),
    )

    assert loaded.classify(new) == unpickled.classify(new) == classifier.classify(new)
    assert unpickled.estimate_ == classifier.estimate_


def test_a_refit_gives_what_a_first_fit_gives_without_fitting_the_first_stages_again(jargon, monkeypatch):
    from zsc.testing import ToyEncoder
    from zsc_plugins.auto.anchored import Anchored
    from zsc_plugins.encoders.sentence import Sentence

    fits, real_fit = Counter(), Anchored.fit
    monkeypatch.setattr(Anchored, "fit", lambda *given: fits.update("x") or real_fit(*given))
    monkeypatch.setattr(Sentence, "encode", ToyEncoder.encode)
    monkeypatch.setattr(Sentence, "model_info", lambda self: zsc.ModelInfo("toy", "1"))
    monkeypatch.setattr(Sentence, "too_long", lambda self, texts: np.zeros(len(texts), bool))
    truth = jargon()
    y = [label if row < 20 else None for row, label in enumerate(truth.values())]

    def new():
        return zsc.Classifier(["sport", "money", "food"], pipeline="fast", cache=False)

    refitted = new().fit([*truth]).fit([*truth], y)
    assert fits.total() == 1
    assert refitted.predict_proba([*truth]) == pytest.approx(new().fit([*truth], y).predict_proba([*truth]), abs=1e-5)
    refitted.set_params(balanced=True).fit([*truth], y)
    assert fits.total() == 3


def test_the_regression_is_the_gaussian_process_also_without_some_examples():
    dice = np.random.default_rng(0)
    rows = Inputs([zsc.unit_length(dice.normal(size=(30, 40)))], dice.dirichlet(np.ones(3), 30))
    truth, hyper, kept = (
        np.eye(3)[dice.integers(3, size=30)],
        Hyperparameters([1.0, 0.3, 0.1], 0.2, 0.7),
        np.arange(5, 30),
    )
    alike = kernel(rows, rows, hyper.weights)
    residuals = centred(truth) - hyper.trust * centred(rows.prior)

    expected = alike[:5, 5:] @ np.linalg.solve(alike[5:, 5:] + 0.2 * np.eye(25), residuals[kept])

    found = alike[:5] @ Regression(rows, truth, hyper).coefficients(without=np.arange(5))
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_second_opinion_that_is_always_wrong_gets_no_share():
    state = {"weights": np.eye(2), "biases": np.zeros(2), "share": 0.6}
    truth = np.tile(np.eye(2), (45, 1))

    assert weighed(state, truth, truth, truth)["share"] == pytest.approx(0.54)
    assert weighed(state, truth, 1 - truth, truth)["share"] == 0
