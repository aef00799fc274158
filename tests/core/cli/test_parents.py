from pathlib import Path

import pytest

import zsc

SHEET = "Theme,Code,words\nPlay,sport,\n,chess,pawn\nWork,money,\nRest,,sofa\n"


@pytest.fixture
def label(zsc_command, toy_flags):
    Path("in.csv").write_text("text\nsport sport\na pawn\nmy money\nn/a\n")
    Path("labels.csv").write_text(SHEET)
    flags = [*toy_flags, "--labels-file", "labels.csv", "--set", "cleaners=non-answers", "-o", "out.csv"]
    return lambda *more: zsc_command("run", "in.csv", *flags, *more)


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET,
        "THEME;Sub-theme\nPlay;sport\nPlay;chess\nWork;money\nRest;\n",
        "Category,Subcategory\nPlay,\n,sport\n,chess\nWork,\nWork,money\nRest,\n",
        "Theme,Code,Label\nPlay,1.1,sport\nPlay,1.2,chess\nWork,2.1,money\nRest,3,\n",
        "Parent,Child\nPlay,sport\nPlay,chess\nWork,money\nRest,\n",
    ],
)
def test_a_sheet_of_themes_and_codes_is_a_hierarchy(sheet, tmp_path):
    (tmp_path / "labels.csv").write_text(sheet)

    ids = [label.id for label in zsc.read_labels(tmp_path / "labels.csv")]

    assert ids == ["Play > sport", "Play > chess", "Work > money", "Rest"]


@pytest.mark.parametrize(
    ("sheet", "ids"),
    [
        ("Code,Topic\nbill_01,Billing\ndel_02,Delivery\n", ["Billing", "Delivery"]),
        ("Theme,Code\nPhone,SMS\nPhone,WIFI\n", ["Phone > SMS", "Phone > WIFI"]),
    ],
)
def test_short_codes_are_children_only_if_they_share_a_theme(sheet, ids, tmp_path):
    (tmp_path / "labels.csv").write_text(sheet)

    assert [label.id for label in zsc.read_labels(tmp_path / "labels.csv")] == ids


def test_children_that_are_only_numbers_are_refused(tmp_path):
    (tmp_path / "labels.csv").write_text("Theme,Code\nBilling,1.1\nBilling,1.2\n")

    with pytest.raises(zsc.ZscError, match="Add a column 'label' with their names"):
        zsc.read_labels(tmp_path / "labels.csv")


def test_each_row_gets_its_parent_and_the_sum_of_its_labels(label, rows_of):
    label("--parents", "--top-k", 2)

    first, *_, last = rows = rows_of("out.csv")
    assert [row["predicted_parent"] for row in rows] == ["Play", "Play", "Work", ""]
    # The words in common give the four labels the logits 2, 0, 0 and 0.
    assert float(first["confidence_parent"]) == pytest.approx(0.8075, abs=1e-4)
    assert (last["text"], last["predicted"], last["confidence_parent"]) == ("n/a", "", "")


def test_the_summary_and_the_report_have_subtotals(label):
    shown = label("--parents", "--report", "report.html").stderr

    lines = [line.split()[:2] for line in shown.splitlines()]
    assert lines[lines.index(["Play", "2"]) :][:4] == [["Play", "2"], ["chess", "1"], ["sport", "1"], ["Work", "1"]]
    assert ["(non-answer)", "1"] in lines
    page = " ".join(Path("report.html").read_text(encoding="utf-8").split())
    assert '<th class="n">2</th> <th class="n">67%</th>' in page
    assert "<dt>non-answers</dt><dd>1</dd>" in page


def test_a_saved_model_remembers_the_parents(label, zsc_command, toy_plugin, rows_of):
    label("--parents", "--save", "model")

    zsc_command("predict", "model", "in.csv", "--plugin", toy_plugin, "--output-column", "why", "-o", "again.csv")

    assert list(rows_of("again.csv")[0]) == ["text", "why", "why_confidence", "why_parent", "why_confidence_parent"]


def test_several_labels_give_each_parent_once(toy):
    classifier = toy(["A > sport", "A > chess", "B > money"], parents=True, multi_label=True)

    [answer] = classifier.fit(["a"]).classify(["sport sport chess money"])

    assert (len(answer.labels), answer.parents) == (3, ("A", "B"))


def test_an_example_may_name_only_the_child(toy):
    assert list(toy(["A > sport", "B > money"]).fit_predict(["a"], ["Money"])) == ["B > money"]


def test_labels_without_parents_are_refused(toy):
    with pytest.raises(zsc.ZscError, match="--parents needs labels that have a parent"):
        toy(["wait >5 min", "money"], parents=True).fit(["a"])
