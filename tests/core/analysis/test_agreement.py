import krippendorff
import numpy as np
import pytest

import zsc

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")


def coded(dice, coders, rows, shares, care, missing=0.0):
    """Each coder gives the true class with the chance `care`, and otherwise guesses. The true alpha is its square."""
    truth, guesses = dice.choice(len(shares), rows, p=shares), dice.choice(len(shares), (coders, rows), p=shares)
    codes = np.where(dice.random((coders, rows)) < care, truth, guesses).astype(float)
    return np.where(dice.random(codes.shape) < missing, np.nan, codes)


def published(codes):
    return krippendorff.alpha(codes, level_of_measurement="nominal")


@pytest.mark.parametrize(("coders", "missing"), [(2, 0), (2, 0.3), (3, 0.4), (7, 0.6)])
def test_alpha_is_the_published_librarys(coders, missing):
    codes = coded(np.random.default_rng(coders), coders, 120, [0.5, 0.3, 0.2], 0.8, missing)
    result = zsc.agree(dict(enumerate(codes)))
    assert result.rows == ((~np.isnan(codes)).sum(axis=0) > 1).sum()
    assert result.alpha.estimate == pytest.approx(published(codes))
    by_label = {str(code): published(np.where(np.isnan(codes), np.nan, codes == code)) for code in (0.0, 1.0, 2.0)}
    assert result.labels == pytest.approx(by_label)
    assert list(result.labels) == sorted(by_label, key=by_label.get)


def test_the_interval_is_as_wide_as_the_estimates_vary_and_ignores_the_order():
    dice = np.random.default_rng(0)
    samples = [coded(dice, 3, 300, [0.5, 0.3, 0.2], 0.8, 0.2) for _ in range(300)]
    estimate, low, high = alpha = zsc.agree(dict(enumerate(samples[0]))).alpha
    assert low < estimate < high
    assert high - low == pytest.approx(2 * 1.96 * np.std(list(map(published, samples))), rel=0.15)
    assert zsc.agree(dict(enumerate(samples[0][::-1, ::-1]))).alpha == alpha


def test_a_few_rows_without_a_dispute_prove_little():
    few, many = (zsc.agree({"a": ["x", "y"] * pairs, "b": ["x", "y"] * pairs}) for pairs in (5, 100))
    assert few.alpha.estimate == few.alpha.high == 1
    assert few.alpha.low < 0.667 < 0.95 < many.alpha.low
    assert many.verdict == "The agreement is enough to rely on the labels."
    assert "could change" in few.verdict


def test_zsc_takes_each_coders_place_and_stays_out_of_alpha():
    answers = {"a": ["x", "y", "x", "y"], "b": ["x", "y", "y", None], "c": ["x", "x", None, None]}
    alone, result = zsc.agree(answers), zsc.agree(answers, predicted=["X", "y", None, "y"])
    assert (result.alpha, result.labels, alone.zsc_matching) == (alone.alpha, alone.labels, None)
    assert result.coders == {"a": (3, 0.5, 0.5), "b": (3, 0.5, 0.5), "c": (2, 0.5, 1.0)}
    assert (result.matching, result.zsc_matching) == (4 / 8, 5 / 8)
    assert result.disputed == {1: {"a": "y", "b": "y", "c": "x"}, 2: {"a": "x", "b": "y"}}


def test_spellings_and_the_order_of_several_labels_do_not_matter():
    result = zsc.agree(
        {
            "a": ["food|wait time", "food", "wait time", "(none)", "food|wait time", "cost, fees", "food|wait time"],
            "b": ["Wait_Time | FOOD", "food.", ["wait time"], "(None)", "wait time, food", "Cost, fees", "food"],
        }
    )
    assert result.disputed == {6: {"a": "food|wait time", "b": "food"}}
    wait = published([[1, 0, 1, 0, 1, 0, 1], [1, 0, 1, 0, 1, 0, 0]])
    assert result.labels == pytest.approx({"wait time": wait, "food": 1, "(none)": 1, "Cost, fees": 1})


def test_tones_count_if_every_coder_gave_them():
    toned = {"a": ["food=positive", "staff=negative"], "b": ["Food = Negative", "staff=negative"]}
    result = zsc.agree(toned)
    assert list(result.disputed) == [0]
    assert result.labels == {"Food=negative": 0, "Food=positive": 0, "Food": 1, "staff": 1, "staff=negative": 1}
    with pytest.warns(zsc.ZscWarning, match="c gave no tones"):
        assert zsc.agree(toned | {"c": ["food", "staff"]}, toned["a"]).zsc_matching == 1
    with pytest.raises(zsc.ZscError, match="`predicted` has none"):
        zsc.agree(toned, ["food", "staff"])


def test_a_label_in_every_answer_has_no_alpha():
    assert zsc.agree({"a": ["x|y", "x"], "b": ["x|y", "x"]}).labels == {"y": 1, "x": None}


def test_a_mistyped_label_and_a_coder_without_shared_rows_are_named():
    with pytest.warns(zsc.ZscWarning, match="'biling'.*Did you mean 'billing'"):
        zsc.agree({"a": ["billing", "billing"], "b": ["billing", "biling"]})
    with pytest.warns(zsc.ZscWarning, match="left out: c"):
        result = zsc.agree({"a": ["x", "y", None], "b": ["x", "y", None], "c": [None, None, "x"]})
    assert (result.rows, list(result.coders)) == (2, ["a", "b"])


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([["x"], ["y"]], "must map each coder's name"),
        ({"a": ["x", "y"]}, "two coders or more"),
        ({"a": ["x", "y"], "b": ["x"]}, r"\[1, 2\] entries"),
        ({"a": ["x", ""], "b": [None, "y"]}, "No row has answers from two coders"),
        ({"a": ["x", "x", "y"], "b": ["x", "X", None]}, "Every answer in the shared rows is 'x'"),
    ],
)
def test_what_has_no_alpha_is_refused(answers, cause):
    with pytest.raises(zsc.ZscError, match=cause):
        zsc.agree(answers)
