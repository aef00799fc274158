import json
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import zsc

CLASSES = np.array(["pay", "hours", "bosses"], object)


def survey(rows, checked, right=0.85, shares=(0.5, 0.3, 0.2), seed=0):
    """zsc's labels, the checked ones and the truth. A wrong label is always "pay", so counting them is biased."""
    dice = np.random.default_rng(seed)
    truth = dice.choice(CLASSES, rows, p=shares)
    return np.where(dice.random(rows) < right, truth, "pay"), np.where(np.arange(rows) < checked, truth, None), truth


def waves(*parts, by="file", **more):
    predicted, checked, _ = map(np.concatenate, zip(*parts, strict=True))
    names = np.repeat([f"w{at}" for at in range(len(parts))], [len(part[0]) for part in parts])
    return zsc.tabulate(predicted, checked, by={by: names}, **more)


def holds(interval, value):
    return interval.low <= value <= interval.high


def test_the_json_has_the_shape_of_the_contract():
    table = waves(survey(300, 50), survey(200, 50, seed=1), by="site", score=np.arange(500) % 11)
    found, ends = json.loads(json.dumps(table.to_dict(), allow_nan=False)), ["estimate", "low", "high"]

    assert list(found) == ["rows", "checked", "interval", "shares", "by", "differences", "drivers"]
    assert (found["rows"], found["checked"], found["interval"]) == (500, 100, "population")
    assert {label: list(share) for label, share in found["shares"].items()} == dict.fromkeys(CLASSES, ends)
    a, b = found["by"]["site"].values()
    assert (list(a), a["rows"], b["rows"]) == (["rows", "shares"], 300, 200)
    assert len(found["differences"]) == 3
    for one in found["differences"]:
        assert list(one) == ["by", "label", "a", "b", "difference", "p", "significant"]
        assert (one["by"], one["a"], one["b"], list(one["difference"])) == ("site", "w0", "w1", ends)
        change = b["shares"][one["label"]]["estimate"] - a["shares"][one["label"]]["estimate"]
        assert one["difference"]["estimate"] == pytest.approx(change)
    assert [(list(one), list(one["effect"])) for one in found["drivers"]] == [(["label", "effect"], ends)] * 3
    assert "drivers" not in zsc.tabulate(["a", "b"]).to_dict()


def test_without_checked_rows_the_shares_are_weighted_counts_and_are_called_uncorrected():
    table = zsc.tabulate(["a", "b", "b", "b"], weight=[3, 1, 1, 0])

    assert (table.rows, table.shares["a"].estimate) == (3, pytest.approx(0.6))
    assert "uncorrected" in table.notes[0]
    assert "uncorrected" in table.method
    assert "1 row with a weight of 0" in table.method


def test_a_census_without_checked_rows_has_no_width_and_no_test():
    table = waves(survey(500, 0), survey(500, 0, shares=(0.1, 0.1, 0.8)), census=True)

    assert len(set(table.shares["pay"])) == 1
    assert (table.interval, table.significant) == ("census", [])
    assert "No difference is tested" in table.findings[0]


def test_a_table_and_an_audit_give_the_same_figures():
    predicted, checked, _ = survey(600, 120)
    sites = ["north", "south", "west"] * 200
    for census in False, True:
        audit = zsc.audit(predicted, checked, by=sites, census=census)
        table = zsc.tabulate(predicted, checked, by={"site": sites}, census=census)

        assert (table.shares, table.by["site"], table.accuracy) == (audit.shares, audit.groups, audit.accuracy)


def test_labels_that_worsen_are_no_change_in_the_shares():
    """Counted as they are, these labels show a change every time."""
    alarms, uncorrected, covered = [], [], []
    for seed in range(100):
        parts = survey(1000, 150, right=0.95, seed=seed), survey(1000, 100, right=0.6, seed=1000 + seed)
        table = waves(*parts, weight=np.random.default_rng(seed).lognormal(0, 0.5, 2000))
        alarms.append(bool(table.significant))
        uncorrected.append(bool(waves(*((own, [None] * 1000, true) for own, _, true in parts)).significant))
        covered += [holds(one.difference, 0) for one in table.differences]
        covered += [holds(group.shares["pay"], 0.5) for group in table.by["file"].values()]

    assert np.mean(alarms) <= 0.07 < 0.95 < np.mean(uncorrected)
    assert 0.93 <= np.mean(covered) <= 0.99


def test_a_true_change_is_found_and_put_in_words():
    table = waves(survey(2000, 300), survey(2000, 300, shares=(0.3, 0.3, 0.4), seed=1))

    assert {(one.label, one.difference.low > 0) for one in table.significant} == {("pay", False), ("bosses", True)}
    assert any(finding.startswith("bosses rose from ") for finding in table.findings)


def test_a_wave_with_no_checked_row_is_not_corrected_by_anothers():
    table = waves(survey(1000, 200), survey(1000, 0, shares=(0.1, 0.1, 0.8)))

    assert table.by["file"]["w1"].shares["bosses"][1:] == (0, 1)
    assert not table.significant
    assert "50% of the base is in waves or groups with no checked row" in table.notes[0]


def test_a_small_group_is_marked_and_never_significant():
    table = zsc.tabulate(["a"] * 100 + ["b"] * 129, by={"site": ["x"] * 100 + ["y"] * 100 + ["z"] * 29})

    assert {name: group.small for name, group in table.by["site"].items()} == {"x": False, "y": False, "z": True}
    assert {(one.a, one.b) for one in table.significant} == {("x", "y")}
    assert "small has under 30 rows" in table.key


def test_a_group_with_few_checked_rows_has_a_steady_estimate_and_a_wide_interval():
    predicted, checked = ["b"] + ["a"] * 1049, ["b"] + ["a"] * 39 + [None] * 1008 + ["b", "a"]
    share = zsc.tabulate(predicted, checked, by={"site": ["x"] * 1000 + ["y"] * 50}).by["site"]["y"].shares["b"]

    assert share.low <= share.estimate < 0.1 < 0.8 < share.high


def test_na_and_blank_are_one_missing_group_that_is_not_compared():
    sites = ["North", "north. ", "NA", "", None, np.nan, pd.NA, "N/A", "South"] * 40
    table = zsc.tabulate(list("aabbbbbba") * 40, by={"site": sites})

    assert [(name, group.rows) for name, group in table.by["site"].items()] == [
        ("North", 80), ("South", 40), ("(missing)", 240),
    ]  # fmt: skip
    assert {(one.a, one.b) for one in table.differences} == {("North", "South")}


def test_a_numeric_code_is_one_group_however_a_tool_exported_it():
    codes = ["1", "1", "1.0", "-1", "-2", "1.1", "1.10", "#NULL!", "."]

    assert [(name, own.rows) for name, own in zsc.tabulate(["a"] * 9, by={"code": codes}).by["code"].items()] == [
        ("-2", 1), ("-1", 1), ("1", 3), ("1.1", 1), ("1.10", 1), ("(missing)", 2),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("month", ["2024-12", "2025-01", "2025-04"]),
        ("quarter", ["2024-Q4", "2025-Q1", "2025-Q2"]),
        ("year", ["2024", "2025"]),
    ],
)
def test_dates_are_grouped_in_the_order_of_time(period, names):
    days = [date(2025, 4, 1), date(2024, 12, 31), date(2024, 12, 31) + timedelta(1), None]
    for column in days, pd.to_datetime(pd.Series(days)), ["1 April 2025", "31/12/2024", "2025-01-01", "NA"]:
        assert list(zsc.tabulate(list("abab"), by={"day": column}, period=period).by["day"]) == [*names, "(missing)"]


def test_crossed_breakdowns_compare_the_waves_within_each_site():
    by = {"site": ["north"] * 200 + ["south"] * 200, "file": (["q1"] * 100 + ["q2"] * 100) * 2}
    table = zsc.tabulate(["a"] * 100 + ["b"] * 100 + ["a", "b"] * 100, by=by, cross=[("site", "file")])
    crossed = {(one.a, one.b): one.significant for one in table.differences if one.by == "site+file"}

    assert crossed == {("north / q1", "north / q2"): True, ("south / q1", "south / q2"): False}


def test_a_parent_counts_a_row_once_at_every_level():
    rows = ["work > pay > bonus|work > pay > salary", "work > hours", "work > pay > bonus", "place"]
    shares = [(label, share.estimate) for label, share in zsc.tabulate(rows).shares.items()]

    assert shares == [
        ("work", 0.75), ("work > pay", 0.5), ("work > pay > bonus", 0.5), ("work > pay > salary", 0.25),
        ("work > hours", 0.25), ("place", 0.25),
    ]  # fmt: skip


def test_corrected_children_add_up_to_their_parent():
    names = {"pay": "work > pay", "hours": "work > hours", "bosses": "people", None: None}
    predicted, checked, _ = ([names[one] for one in column] for column in survey(1000, 150))
    shares = {label: share.estimate for label, share in zsc.tabulate(predicted, checked).shares.items()}

    assert shares["work > pay"] + shares["work > hours"] == pytest.approx(shares["work"])
    assert shares["work"] + shares["people"] == pytest.approx(1)


def test_several_labels_may_be_lists_or_joined():
    lists = zsc.tabulate([["a", "b"], ["b"], [], ["b", "a"]])

    assert lists.shares == zsc.tabulate(["a|b", "b", "", "b|a"]).shares
    assert {label: share.estimate for label, share in lists.shares.items()} == {"b": 0.75, "a": 0.5, "(none)": 0.25}
    assert "more than 100%" in lists.method


def test_checked_tones_correct_zscs_and_a_bare_topic_keeps_it():
    predicted = ["food=positive|service=negative"] * 100
    checked = ["Food = Negative|service"] * 25 + ["food=positive|service"] * 75
    table = zsc.tabulate(predicted, checked, census=True)

    assert table.tones == {"food": pytest.approx([0.25, 0, 0.75]), "service": pytest.approx([1, 0, 0])}
    assert table.accuracy.estimate == pytest.approx(0.75)
    assert "In 100 checked rows a topic has no tone" in table.notes[0]


def test_wrong_labels_shrink_an_effect_and_checked_rows_restore_it():
    dice = np.random.default_rng(0)
    true = dice.random((4000, 3)) < 0.3
    seen, score = true ^ (dice.random((4000, 3)) < 0.15), true @ [-2, 1, 0] + dice.normal(7, 1, 4000)
    predicted = [list(CLASSES[row]) for row in seen]
    checked = [list(CLASSES[row]) if at < 300 else None for at, row in enumerate(true)]
    plain, corrected = (zsc.tabulate(predicted, own, score=score) for own in (None, checked))

    assert plain.drivers[0].effect.low > -1.6
    assert "is uncorrected" in plain.about_drivers
    assert [one.label for one in corrected.drivers] == ["pay", "bosses", "hours"]
    assert all(holds(one.effect, effect) for one, effect in zip(corrected.drivers, (-2, 0, 1), strict=True))


def test_with_one_topic_a_row_an_effect_is_against_the_other_rows():
    table = zsc.tabulate(["a", "b"] * 20 + ["c", "a"], score=[1, 4] * 20 + [4, "NA"])

    assert [(one.label, one.small) for one in table.drivers] == [("a", False), ("b", False), ("c", True)]
    assert table.drivers[0].effect.estimate == pytest.approx(-3)
    assert "cannot be held equal" in table.about_drivers
    assert "41 rows with a score" in table.about_drivers


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"weight": [1, -2, 1]}, "Row 2 has the negative weight -2"),
        ({"weight": [1, 1, None]}, "Row 3 has no weight"),
        ({"weight": [1, np.inf, 1]}, "Row 2 has the weight 'inf'"),
        ({"weight": ["1,250", "1", "1"]}, "Row 1 .* thousands or decimals"),
        ({"weight": ["0,5", "1.250", "1"]}, "Row 2 .* the point could mark thousands or decimals"),
        ({"weight": [0, 0, 0]}, "No row has a weight above 0"),
        ({"score": [1, 2, "good"]}, "Row 3 has the score 'good', which is no number"),
        ({"score": [1, 2, "6 - Don't know"]}, "Row 3 has the score .* which is no number"),
        ({"score": [1, 2, "7-8"]}, "Row 3 has the score '7-8', which is no number"),
        ({"score": [0, 99, 10]}, "Row 2 has the score 99, among ratings"),
        ({"score": [None, 5, -99]}, "Row 3 has the score -99, among ratings"),
        ({"confidence": [1, 85, 1]}, "Row 2 has the confidence 85"),
        ({"checked": [None, "b=glad", None]}, "Row 2 is checked as 'b=glad'"),
        ({"by": {"site": ["x"]}}, "`predicted` has 3 entries and `site` has 1"),
        ({"by": ["x", "y", "z"]}, "Give each breakdown a name"),
        ({"by": {"site": list("xyz")}, "cross": [("site", "wave")]}, "Cannot cross"),
        ({"period": "week"}, "month, quarter, year"),
    ],
)
def test_bad_input_is_named(given, message):
    with pytest.raises(zsc.ZscError, match=message):
        zsc.tabulate(list("aba"), **given)


def test_a_share_does_not_rise_from_a_month_to_a_group_that_is_no_date():
    table = zsc.tabulate(list("aab") * 40, by={"date": ["2025-01-05", "2025-02-05", "unknown"] * 40})

    assert table.findings[0].startswith("By date, a is 100.0% in 2025-01 and 0.0% in unknown")


@pytest.mark.parametrize(
    ("low", "high", "gap"),
    [("0 (Not at all likely)", "10 - Extremely likely", 10), ("Poor, at best (1)", "5 stars", 4), (40, 99, 59)],
)
def test_a_scales_ends_may_have_words_and_a_larger_scale_may_have_99(low, high, gap):
    table = zsc.tabulate(["a", "b"] * 10, score=[low, high] * 10)

    assert table.drivers[-1].effect.estimate == pytest.approx(gap)
