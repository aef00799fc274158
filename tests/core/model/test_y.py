"""`fit` and `score` read `y` alike, however it is spelt."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import cross_val_predict, cross_val_score

import zsc

TEXTS = ["a late goal", "a bank loan", "the match", "my bank"]
CODED = [zsc.Label("0", ("sport",)), zsc.Label("1", ("money",))]


@pytest.mark.parametrize(
    "y", [[0, 1, 0, 1], np.array([0.0, 1, 0, 1]), ["0.0", " 1", "0", "1.00"], ["SPORT", "Money", "sport", "money"]]
)
def test_codes_and_names_are_matched_in_fit_and_in_score(toy, y):
    assert toy(CODED).fit(TEXTS).score(TEXTS, y) == 1
    assert list(toy(CODED).fit(TEXTS[::-1], y).predict(TEXTS)) == ["1", "0", "1", "0"]


def test_a_column_of_codes_may_have_blanks(toy):
    assert list(toy(CODED).fit_predict(TEXTS, pd.Series([1, None, None, 0]))) == ["1", "1", "0", "0"]


@pytest.mark.parametrize("numbered", [False, True])
def test_scikit_learns_meta_estimators_read_the_right_columns(toy, numbered):
    names = ["lion", "kiwi", "jade", "iris", "hawk", "goat", "fern", "elk", "dove", "crab", "bee", "ant"]
    labels = [zsc.Label(str(number), (name,)) for number, name in enumerate(names)] if numbered else names
    texts = [f"{name} {word}" for word in ("one", "two", "three", "four") for name in names]
    y = np.array((list(range(12)) if numbered else names) * 4)
    classifier = toy(labels, progress=False)

    table = cross_val_predict(classifier, texts, y, cv=2, method="predict_proba")

    assert list(np.unique(y)[table.argmax(axis=1)]) == list(y)
    assert list(cross_val_score(classifier, texts, y, cv=2)) == [1, 1]
    members = [("first", classifier)]
    for ensemble in (
        VotingClassifier(members),
        VotingClassifier(members, voting="soft"),
        StackingClassifier(members, cv=2),
    ):
        assert list(ensemble.fit(texts, y).predict([f"{name} five" for name in names])) == list(y[:12])


def test_labels_may_have_numbers_of_their_own(toy):
    assert cross_val_score(toy(CODED), TEXTS, [0, 1, 0, 1], cv=2).tolist() == [1, 1]


def test_numbers_that_cannot_be_matched_with_the_labels_are_refused(toy):
    with pytest.raises(zsc.ZscError, match="just the labels that occur in y"):
        cross_val_predict(toy(["art", "money", "sport"]), TEXTS, ["sport", "money"] * 2, cv=2, method="predict_proba")
    with pytest.raises(zsc.ZscError, match="If it is a class's code"):
        toy().fit(TEXTS, np.array([0, 1, 0, 1]))


def test_an_id_that_is_no_text_is_refused(toy):
    with pytest.raises(zsc.ZscError, match="Write it as '0'"):
        toy([zsc.Label(0), zsc.Label(1)]).fit(TEXTS)


def test_an_old_label_counts_for_the_class_that_it_was_merged_into(toy):
    labels = [zsc.Label("account", ("billing", "login")), zsc.Label("sport", ("sport", "login"))]

    assert list(toy(labels).fit(["a goal"], ["Billing"]).predict(["a goal"])) == ["account"]
    with pytest.raises(zsc.ZscError, match="'login', which is not among"):
        toy(labels).fit(["a goal"], ["login"])


@pytest.mark.parametrize(
    "both",
    [
        ["sport", "money"],
        ("Money", "sport"),
        {"sport", "money"},
        "sport | money",
        '["sport", "money"]',
        "['money', 'sport']",
    ],
)
def test_several_labels_come_in_any_form_and_order(toy, both):
    texts, y = ["goal bank loan", "a goal"], [both, ["sport"]]

    assert toy(multi_label=True).fit(texts).score(texts, y) == 1
    assert sorted(toy(multi_label=True).fit(texts, y[::-1]).predict(["a goal"])[0]) == ["money", "sport"]
    with pytest.raises(zsc.ZscError, match=r"multi.label"):
        toy().fit(texts, y)


def test_score_weighs_the_rows_and_counts_an_unknown_label_as_wrong(toy):
    assert toy().fit(TEXTS).score(TEXTS, ["sport", "money", "money", "golf"], sample_weight=[3, 3, 1, 1]) == 0.75
