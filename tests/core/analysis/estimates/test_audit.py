from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import zsc


def file_of(rows=4000, shares=(0.6, 0.3, 0.09, 0.01), skill=(0.5, 1.0)):
    """A classifier that is as right as it is sure, and whose mistakes all go to `b` or `c`."""
    dice = np.random.default_rng(0)
    truth, confidence = dice.choice(list("abcd"), rows, p=shares), dice.uniform(*skill, rows)
    wrong = np.where(truth == "b", "c", "b")
    return np.where(dice.random(rows) < confidence, truth, wrong), truth, confidence


def checked(truth, rows=150, seed=0):
    drawn = set(np.random.default_rng(seed).choice(len(truth), rows, replace=False))
    return [label if at in drawn else None for at, label in enumerate(truth)]


def holds(interval, value):
    return interval.low <= value <= interval.high


def test_intervals_cover_the_truth_even_for_a_rare_class_and_beat_the_checked_rows_alone():
    predicted, truth, confidence = file_of(2000)
    covered, widths = [], []
    for seed in range(400):
        sample = checked(truth, seed=seed)
        result = zsc.audit(predicted, sample, confidence, census=True)
        covered.append([holds(result.shares[label], np.mean(truth == label)) for label in "abcd"])
        covered[-1].append(holds(result.accuracy, np.mean(predicted == truth)))
        low, high = binomtest(sample.count("a"), 150).proportion_ci(method="wilson")
        widths.append((result.shares["a"].high - result.shares["a"].low) / (high - low))

    assert np.mean(covered, axis=0).min() >= 0.93
    assert np.mean(widths) < 0.8
    assert not holds(result.shares["b"], result.uncorrected["b"])
    assert sum(share.estimate for share in result.shares.values()) == pytest.approx(1, abs=0.005)


def test_a_class_that_no_checked_row_has_still_gets_room():
    result = zsc.audit(["a"] * 990 + ["b"] * 10, ["a"] * 100 + [None] * 900)

    assert result.shares["b"].low == 0
    assert result.shares["b"].high > 0.03


def test_checking_every_row_leaves_the_doubt_of_a_sample_of_that_size():
    labels = ["a"] * 30 + ["b"] * 70
    result = zsc.audit(labels, labels)

    assert result.shares["a"][1:] == pytest.approx(binomtest(30, 100).proportion_ci(method="wilson"))
    assert (result.to_dict()["interval"], "population" in result.meaning) == ("population", True)


def test_checking_every_row_of_a_census_leaves_no_doubt():
    result = zsc.audit(list("aabb"), ["A ", "b", "b", "b"], census=True).to_dict()

    assert result["accuracy"] == {"estimate": 0.75, "low": 0.75, "high": 0.75}
    assert result["shares"]["a"] == {"estimate": 0.25, "low": 0.25, "high": 0.25}
    assert (result["checked"], result["groups"], result["threshold"]) == (4, {}, None)


def test_blank_rows_are_left_out_and_a_withheld_answer_is_right_only_if_nothing_fits():
    frame = pd.DataFrame({"predicted": ["a", None, None, None], "confidence": [0.9, None, 0.3, 0.2]})
    result = zsc.audit(frame.predicted, ["a", np.nan, "a", "(none)"], frame.confidence)

    assert (result.rows, result.accuracy.estimate) == (3, pytest.approx(2 / 3))
    assert result.shares["(none)"].estimate == pytest.approx(1 / 3)


@pytest.mark.parametrize("both", ["a|b", ["b", "a"]])
def test_a_row_with_several_labels_counts_for_each(both):
    result = zsc.audit([both, "a"], ["b | a", "a"])

    assert [share.estimate for share in result.shares.values()] == [1, 0.5]
    assert result.accuracy.estimate == 1


def test_a_label_that_zsc_never_gave_is_a_class_and_is_pointed_out():
    with pytest.warns(zsc.ZscWarning, match="'biling'.*'billing'"):
        assert set(zsc.audit(["billing", "login"], ["biling", "login"]).shares) == {"billing", "biling", "login"}


def test_a_threshold_is_rarely_less_precise_than_promised():
    predicted, truth, confidence = file_of(2000)
    found = [zsc.audit(predicted, checked(truth, 200, seed), confidence, precision=0.8).threshold for seed in range(60)]
    precisions = [np.mean((predicted == truth)[confidence >= one.min_confidence]) for one in found if one]

    assert len(precisions) > 30
    assert sum(precision < 0.8 for precision in precisions) <= 3
    assert all(one.answered == np.mean(confidence >= one.min_confidence) for one in found if one)


def test_without_a_threshold_it_says_whether_more_rows_would_help():
    predicted, truth, confidence = file_of(skill=(0.97, 1))
    few = zsc.audit(predicted, checked(truth, 30), confidence, precision=0.95)
    assert few.threshold is None
    assert f"About {few.more_rows} more" in few.advice

    predicted, truth, confidence = file_of(skill=(0.4, 0.6))
    assert "unlikely" in zsc.audit(predicted, checked(truth), confidence, precision=0.95).advice


def test_each_group_has_its_own_shares():
    predicted, truth, confidence = file_of()
    by = np.where((truth == "a") & (np.arange(len(truth)) % 2 == 0), "North", "south")
    groups = zsc.audit(predicted, checked(truth), confidence, [*by[:-2], "SOUTH ", None]).groups

    assert list(groups) == ["North", "south", "(blank)"]
    assert holds(groups["North"].shares["a"], 1)
    assert groups["south"].shares["a"].high < 0.6
    assert groups["(blank)"].shares["a"][1:] == (0, 1)


@pytest.mark.parametrize(
    "dates",
    [
        [date(2025, 2, 3), pd.Timestamp("2025-01-31 10:00"), "2025-01-02T08:00:00Z"],
        ["03/02/2025", "31/01/2025 10:00", "2/1/25"],
        ["2/3/2025", "1/31/2025 10:00 AM", "1/2/2025"],
        ["03.02.2025", "05.01.2025", "02.01.2025"],
        ["3 Feb 2025", "January 31, 2025", "02-Jan-25"],
        ["2025/02/03", "2025/1/31", "2025/01/02"],
    ],
)
def test_dates_are_grouped_by_month(dates):
    groups = zsc.audit(list("aab"), list("aab"), by=dates).groups

    assert {name: group.rows for name, group in groups.items()} == {"2025-01": 2, "2025-02": 1}


@pytest.mark.parametrize("values", [["9", "10"], ["1.2.10", "1.10.3"], ["Wave 9", "Wave 10"]])
def test_numbers_and_versions_are_not_dates(values):
    assert list(zsc.audit(list("ab"), list("ab"), by=values).groups) == values


def test_rows_that_are_not_random_are_refused():
    predicted, truth, confidence = file_of()
    with pytest.raises(zsc.ZscError, match="not a random sample"):
        zsc.audit(predicted, np.where(confidence < 0.52, truth, None), confidence)

    sample = checked(truth)
    with pytest.raises(zsc.ZscError, match="also given as examples"):
        zsc.audit(predicted, sample, np.where(list(map(bool, sample)), 1, confidence))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"checked": [None, ""]}, "No row has been checked"),
        ({"checked": ["a"]}, "2 entries and `checked` has 1"),
        ({"checked": "ab"}, "is one str"),
        ({"confidence": [0.5, 80]}, "from 0 to 1"),
        ({"confidence": [0.5, None]}, "no confidence"),
        ({"precision": 0.9}, "needs each row's confidence"),
        ({"precision": 95}, "such as 0.95"),
        ({"by": ["01/02/2025", "03/04/2025"]}, "day or the month"),
    ],
)
def test_bad_input_is_explained(keywords, message):
    with pytest.raises(zsc.ZscError, match=message):
        zsc.audit(**{"predicted": ["a", "b"], "checked": ["a", "b"]} | keywords)


def taught(teacher):
    """A teacher has answered 400 of 1,000 rows, and zsc is 99% right on the others."""
    dice = np.random.default_rng(0)
    confidence = np.concatenate([np.ones(400), dice.uniform(0.8, 0.99, 600)])
    right = np.concatenate([np.arange(400) < 400 * teacher, np.arange(600) >= 6])
    return ["a"] * 999 + ["b"], np.where(right, ["a"] * 999 + ["b"], "b"), confidence


@pytest.mark.parametrize(("teacher", "least", "most"), [(0.7, 0, 2), (1, 38, 40)])
def test_a_teachers_rows_are_tested_for_a_threshold_like_any_other(teacher, least, most):
    predicted, truth, confidence = taught(teacher)
    audits = [zsc.audit(predicted, checked(truth, 200, seed), confidence, precision=0.9) for seed in range(40)]
    found = [one for one in audits if one.threshold]

    assert least <= len(found) <= most
    assert all(one.threshold.answered == np.mean(confidence >= one.threshold[0]) for one in found)
    assert all("not for new texts" in one.advice for one in found)


def test_the_accuracy_of_zscs_own_answers_is_stated_apart():
    predicted, truth, confidence = taught(0.7)
    whole = zsc.audit(predicted, truth, confidence)
    audits = [zsc.audit(predicted, checked(truth, seed=seed), confidence) for seed in range(40)]

    assert (whole.accuracy.estimate, whole.own_accuracy.estimate, whole.given_rows) == (0.874, 0.99, 400)
    assert sum(holds(one.own_accuracy, 0.99) for one in audits) >= 37
    assert zsc.audit(["a"] * 4, ["a", "a", None, None], [1, 1, 1, 0.5]).own_accuracy is None


@pytest.mark.parametrize("typed", ["DELIVERY", "delivery.", " Delivery ;", '"delivery"'])
def test_the_spellings_of_a_label_are_one_class(typed):
    result = zsc.audit([typed, "delivery", "delivery", "login"], ["delivery", typed, "Delivery!", "log in"])

    assert (result.uncorrected, result.accuracy.estimate) == ({"delivery": 0.75, "login": 0.25}, 1)


def test_labels_that_differ_in_a_sign_stay_apart():
    result = zsc.audit(["C", "C#", "C++", "C++"], ["c", "c#.", "C++", "C#"])

    assert {label: share.estimate for label, share in result.shares.items()} == {"C#": 0.5, "C": 0.25, "C++": 0.25}


def test_checked_labels_may_be_joined_by_any_sign_and_none_needs_no_brackets():
    result = zsc.audit([["a", "b"], ["a", "c"], None], ["b, a", "a#c", "None."], [0.9, 0.9, 0.2])

    assert (result.accuracy.estimate, set(result.shares)) == (1, {"a", "b", "c", "(none)"})


def test_no_label_means_the_catch_all_if_zsc_gave_one():
    result = zsc.audit(["a", "Other"], ["a", "(none)"])

    assert (result.accuracy.estimate, set(result.shares)) == (1, {"a", "Other"})


def test_withheld_answers_have_their_uncorrected_share():
    assert zsc.audit(["a", None], ["a", "a"], [0.9, 0.4]).uncorrected == {"a": 0.5, "(none)": 0.5}


def test_names_that_share_the_part_before_a_bar_stay_whole():
    names = ["Billing | Refund", "Billing | Invoice", "Login"]

    assert set(zsc.audit(names, names).shares) == set(names)


def test_a_group_without_a_checked_row_follows_zscs_count_with_the_widest_interval():
    result = zsc.audit(list("ababcc"), [*"abab", None, None], by=list("xxxxyy"))

    assert result.groups["y"].shares["c"][1:] == (0, 1)
    assert result.groups["y"].shares["c"].estimate > 0.6


def test_months_may_be_named():
    dates = ["January 2026", "Apr 5 2026", "April 2026"]

    assert list(zsc.audit(list("aab"), list("aab"), by=dates).groups) == ["2026-01", "2026-04"]
