import numpy as np
import pytest
from scipy.special import softmax

import zsc
from zsc import Label, Word
from zsc_plugins.standard.prompt import Prompt

LABELS = [Label("x", ("a",)), Label("y", ("b",))]
WORDS = {"x": [Word("a", 1, "name"), Word("cd", 0.5, "toy"), Word("d", 0.5, "toy")], "y": [Word("b", 1, "name")]}
# The logits of those four words for the text below.
TEXT, LOGITS = "a bb ccc d", np.array([1 + 2, (3 + 1) / 2, 1, 2])


@pytest.fixture
def chances(letters):
    def score(texts=(TEXT,), words=WORDS, fitted_on=(TEXT,), **options):
        scorer = Prompt(encoder=letters, **{"prior": "none"} | options)
        return softmax(scorer.load(scorer.fit(words, zsc.Task(LABELS, fitted_on)))(texts).logits, axis=1)

    return score


def test_mean_log_is_the_mean_of_the_words_log_probabilities(chances):
    logs = np.log(softmax(LOGITS))

    np.testing.assert_allclose(chances()[0], softmax([logs[:3].mean(), logs[3]]), rtol=1e-5)


def test_mean_is_the_mean_of_the_words_probabilities(chances):
    means = np.array([softmax(LOGITS)[:3].mean(), softmax(LOGITS)[3]])

    np.testing.assert_allclose(chances(scoring="mean")[0], means / means.sum(), rtol=1e-5)


@pytest.mark.parametrize("scoring", ["mean", "mean-log"])
def test_an_own_share_of_one_leaves_only_the_names(chances, scoring):
    np.testing.assert_allclose(chances(own_share=1, scoring=scoring)[0], softmax(LOGITS[[0, 3]]), rtol=1e-5)


def test_a_description_is_skipped(chances):
    words = WORDS | {"y": [*WORDS["y"], Word("dddd", 1, "description")]}

    np.testing.assert_array_equal(chances(words=words), chances())


def test_capitalised_averages_both_forms(chances):
    assert chances(["BBBB"])[0, 1] < 0.5
    np.testing.assert_allclose(chances(["BBBB"], capitalised=True)[0], softmax([(2 + 0) / 2 / 3, 4 / 2]), rtol=1e-5)


@pytest.mark.parametrize("scoring", ["mean", "mean-log"])
def test_the_prior_removes_what_all_texts_favour(chances, scoring):
    texts = [f"aaaaaaaaa {letter} {number}" for letter in "ab" for number in range(10)]

    assert set(chances(texts, fitted_on=texts, scoring=scoring).argmax(axis=1)) == {0}
    assert list(chances(texts, fitted_on=texts, scoring=scoring, prior="texts").argmax(axis=1)) == [0] * 10 + [1] * 10


def test_a_single_text_is_not_its_own_prior(chances):
    assert chances(["b" * 9], fitted_on=["b" * 9], prior="texts")[0, 1] > 0.9


def test_the_mean_log_state_has_one_row_a_label(letters):
    assert Prompt(encoder=letters).fit(WORDS, zsc.Task(LABELS, [TEXT]))["head"]["rows"].shape == (2, 8)
