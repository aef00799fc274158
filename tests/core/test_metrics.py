import pytest
from sklearn.metrics import f1_score

import zsc
from zsc.evaluation import Row, draw_shots, run_trial
from zsc.metrics import Confusion, measure, reliability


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


def test_several_labels_and_none():
    figures = measure([["a", "b"], [], ["b"]], [answer("a"), answer(), answer()])

    assert (figures.accuracy, figures.micro_f1, figures.answered) == pytest.approx((1 / 3, 0.5, 1 / 3))


def test_no_repeat_of_a_shot_is_scored(toy):
    rows = [
        Row(f"{word} {n}", (label,)) for word, label in [("goal", "sport"), ("loan", "money")] for n in range(5)
    ] * 2
    shots = draw_shots([zsc.Example(text, label) for text, (label,) in rows], 2, seed=0)

    trial = run_trial(toy(), rows, shots)

    assert len(trial.rows) == 12
    assert not {row.text for row in trial.rows} & {shot.text for shot in shots}


def test_held_out_rows_are_never_fitted_on(toy, monkeypatch):
    seen, fit = [], zsc.Classifier.fit
    monkeypatch.setattr(zsc.Classifier, "fit", lambda self, texts, y: fit(self, seen.extend(texts) or texts, y))
    rows = [Row(f"goal {n}", ("sport",)) for n in range(10)] * 2

    trial = run_trial(toy(), rows, unlabelled=[row.text for row in rows], holdout=True)

    assert len(set(seen)) == len({row.text for row in trial.rows}) == 5
    assert not set(seen) & {row.text for row in trial.rows}
