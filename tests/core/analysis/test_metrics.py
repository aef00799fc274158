import pytest
from sklearn.metrics import f1_score

import zsc
from zsc.analysis.metrics import Confusion, Cutoff, measure, reliability


def answer(*labels, confidence=0.9):
    return zsc.Prediction(labels[0] if labels else None, confidence, None, labels, (((*labels, "a")[0], confidence),))


def test_the_calibration_error_weighs_each_bin_by_its_rows():
    table = reliability([0.95, 0.95, 0.55, 1.0], [True, False, True, True])

    assert table.error == pytest.approx(3 / 4 * (2.9 / 3 - 2 / 3) + 1 / 4 * 0.45)


def test_the_figures_agree_with_scikit_learn():
    truth, given = list("aaabbc"), list("aabbba")

    figures = measure([[label] for label in truth], [answer(label) for label in given])

    assert figures.accuracy == pytest.approx(4 / 6)
    assert figures.macro_f1 == pytest.approx(f1_score(truth, given, average="macro"))
    assert figures.confusions == [Confusion("a", "b", 1), Confusion("c", "a", 1)]


def test_a_threshold_trades_answered_rows_for_accuracy():
    given = [answer("a", confidence=0.9), answer("b", confidence=0.35), answer("a", confidence=0.5), answer()]

    cutoffs = {cutoff.min_confidence: cutoff for cutoff in measure([["a"]] * 4, given).thresholds}

    assert [cutoffs[least] for least in (0, 0.5, 0.9)] == [
        Cutoff(0, 3 / 4, 2 / 3),
        Cutoff(0.5, 2 / 4, 1),
        Cutoff(0.9, 1 / 4, 1),
    ]
    assert max(cutoffs) == 0.9


def test_several_labels_and_none():
    figures = measure([["a", "b"], [], ["b"]], [answer("a"), answer(), answer()])

    assert (figures.accuracy, figures.micro_f1, figures.answered) == pytest.approx((1 / 3, 0.5, 1 / 3))
