import pickle

import zsc
from zsc.model.texts import draw_sample
from zsc.report import tally


def test_rows_are_counted_under_their_answers(make_report, answer):
    report, ranking = make_report(["a", "b"]), (("a", 0.55), ("b", 0.45))

    report.add("sure", answer("b", "a", 1.0))
    report.add("both", zsc.Prediction("a", 0.55, "b", ("a", "b"), ranking))
    report.add("withheld", zsc.Prediction(None, 0.55, "a", (), ranking))
    report.add("catch-all", zsc.Prediction("Other", 0.55, "a", ("Other",), ranking))
    report.add(" ", zsc.Prediction())

    assert (report.rows, report.blank) == (5, 1)
    assert report.counts == {"a": 1, "b": 2, "(none)": 1, "Other": 1}
    assert {place: rows for place, rows in enumerate(report.histogram) if rows} == {11: 3, 19: 1}
    assert report.close_calls == {("a", "b"): 3}
    assert [row.text for leaders in report.typical.values() for row in leaders.rows] == ["both", "sure"]


def test_typical_and_least_sure_texts_are_the_extremes_without_repeats(make_report, answer):
    report = make_report(["a", "b"])

    for percent in [*range(70, 100), 99, 51, 51, *range(52, 70)]:
        report.add(str(percent), answer("a", "b", percent / 100))

    assert [row.text for row in report.typical["a"].rows] == ["99", "98", "97"]
    assert [(row.number, row.text) for row in report.least_sure.rows[:2]] == [(32, "51"), (34, "52")]
    assert len(report.least_sure.rows) == tally.LEAST_SURE_ROWS


def test_a_withheld_answer_is_a_mistake_but_its_best_label_counts_for_reliability(make_report):
    report = make_report(["a", "b"])

    report.add("text", zsc.Prediction(None, 0.6, "a", (), (("a", 0.6), ("b", 0.4))), "a")

    assert report.outcomes == {("a", "(none)"): 1}
    assert report.reliability.bins == [(1, 0.6, 1.0)]


def test_the_sample_is_of_all_rows_and_memory_does_not_grow_with_them(make_report, monkeypatch):
    monkeypatch.setattr(tally, "MAPPED_TEXTS", 20)

    report = make_report(["a", "b", "c"], 20_000, truth=True)

    assert [row.text for row in report.sample()] == draw_sample((f"{row} text" for row in range(20_000)), 20, 0)
    assert len(pickle.dumps(report)) < 20_000


def test_only_the_start_of_a_huge_text_is_kept(make_report, answer):
    report = make_report(["a", "b"])

    report.add("word " * 100_000, answer("a", "b"))

    assert len(pickle.dumps(report)) < 10_000
