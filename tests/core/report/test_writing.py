import pytest

import zsc

TEXTS = ["a late goal", None, "my bank loan", "the match"]


def test_a_report_from_python_shows_the_texts_and_the_fits_warnings(toy, tmp_path):
    with pytest.warns(zsc.ZscWarning):
        classifier = toy(["sport", "money", "travel"], teacher_rows=5).fit(TEXTS)

    zsc.write_report(classifier, iter(TEXTS), str(tmp_path / "report.html"))

    page = (tmp_path / "report.html").read_text("utf-8")
    assert "my bank loan" in page
    assert "`teacher_rows` has no effect without `teacher`" in page
    assert "No rows got the label &#39;travel&#39;" in page


def test_predictions_of_other_texts_are_refused(toy, tmp_path):
    classifier = toy().fit(TEXTS)

    with pytest.raises(zsc.ZscError, match="differ in length"):
        zsc.write_report(classifier, TEXTS, tmp_path / "report.html", predictions=classifier.classify(TEXTS[:2]))


def test_a_comparison_has_a_section_for_each_evaluation(toy, tmp_path):
    evaluation = zsc.evaluate(toy(), TEXTS, ["sport", None, "money", "money"])

    zsc.write_comparison([evaluation, evaluation], tmp_path / "report.html")

    assert (tmp_path / "report.html").read_text("utf-8").count("<dd>66.7%</dd>") == 2
