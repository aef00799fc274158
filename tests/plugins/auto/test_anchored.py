"""`blend` and `anchored` on made-up vectors, whose true classes are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import zsc
from zsc import testing
from zsc_plugins.standard.blend import Blend
from zsc_plugins.standard.calibration.confidence import with_confidence

pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
EVEN = {"ant": 150, "bee": 150, "cat": 150, "dog": 150}


@pytest.mark.parametrize(
    "sizes",
    [
        EVEN,
        {"ant": 400, "bee": 140, "cat": 75, "dog": 50},
        {"ant": 300, "bee": 300},
        {"ant": 480, "bee": 60, "cat": 60},
    ],
    ids=["even", "long tail", "half absent", "one at 80%"],
)
def test_the_texts_correct_the_names_whatever_the_class_sizes(on_clouds, file_of, sizes):
    texts, truth = file_of(**sizes)

    names_alone = on_clouds(corrected=False).fit(texts).score(texts, truth)
    corrected = on_clouds().fit(texts).score(texts, truth)

    assert names_alone < 0.9
    assert corrected > 0.95


def test_texts_that_the_fit_never_saw_do_as_well(on_clouds, file_of):
    texts, truth = file_of(**EVEN)

    assert on_clouds().fit(texts[::2]).score(texts[1::2], truth[1::2]) > 0.95


def test_the_order_of_rows_and_labels_changes_nothing(on_clouds, file_of):
    texts, _ = file_of(**EVEN)

    forward = on_clouds().fit(texts).predict_proba(texts)
    backward = on_clouds(["dog", "cat", "bee", "ant"]).fit(texts[::-1]).predict_proba(texts)

    np.testing.assert_array_equal(forward, backward)


def test_copies_of_a_filler_do_not_pull_the_other_rows_along(on_clouds, file_of):
    texts, _ = file_of(**EVEN)

    with_filler = on_clouds().fit(texts + ["See the attachment."] * 300).predict(texts)

    assert np.mean(with_filler == on_clouds().fit_predict(texts)) >= 0.995


@pytest.mark.parametrize("texts", [["ant 1"], ["ant 1"] * 50, ["ant 1", "bee 2"], [f"cat {row}" for row in range(5)]])
@pytest.mark.parametrize("balanced", [False, True])
def test_few_or_identical_rows_give_probabilities(on_clouds, texts, balanced):
    probabilities = on_clouds(balanced=balanced).fit(texts).predict_proba([*texts, "dog 9"])

    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_examples_teach_a_label_whose_name_means_nothing(on_clouds, file_of):
    texts, truth = file_of(**EVEN)
    labels, truth = ["ant", "bee", "cat", "Team Z"], ["Team Z" if label == "dog" else label for label in truth]
    examples = [f"dog {row}" for row in range(1000, 1005)]

    taught = on_clouds(labels).fit(texts + examples, [None] * len(texts) + ["Team Z"] * 5)

    assert taught.score(texts, truth) > 0.95
    assert taught.score(texts, truth) > on_clouds(labels).fit(texts).score(texts, truth)


class Fixed:
    """A scorer that gives each text random scores, times `scale`, and the first label a `head_start`."""

    def __init__(self, scale=1, head_start=0):
        self.scale, self.head_start = scale, head_start

    def fit(self, words, task):
        return {}

    def load(self, state):
        def score(texts):
            random = testing.ToyEncoder().encode(texts) @ np.random.default_rng(0).normal(size=(256, 3))
            return zsc.Scores(self.scale * random + [self.head_start, 0, 0])

        return score


def test_a_blend_takes_out_a_scorers_scale_and_a_head_start_that_any_text_gets():
    def blended(scorer):
        blend, task = Blend((scorer,)), testing.toy_task()
        return blend.load(blend.fit({}, task))(task.texts).logits

    np.testing.assert_allclose(blended(Fixed(scale=50, head_start=300)), blended(Fixed()), atol=1e-4)


def test_a_blend_needs_a_weight_for_each_scorer():
    with pytest.raises(zsc.ZscError, match="2 scorers and 1 weights"):
        Blend((Fixed(), Fixed()), (1.0,)).check()


@settings(max_examples=50, derandomize=True, deadline=None)
@given(arrays(float, st.tuples(st.just(1), st.integers(2, 9)), elements=st.floats(-50, 50)), st.floats(0.001, 0.999))
def test_calibration_sets_the_best_labels_chance_and_keeps_it_best(logits, chance):
    [probabilities] = zsc.Scores(with_confidence(logits, np.array([chance]), 2)).probabilities

    assert probabilities.argmax() == logits.argmax()
    assert probabilities.max() == pytest.approx(max(chance, 1.02 / logits.size))
