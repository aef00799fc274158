import re
from pathlib import Path

import openpyxl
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
    with pytest.raises(zsc.ZscError, match="None of the labels has a parent"):
        toy(["wait >5 min", "money"], parents=True).fit(["a"])


LEAVES = ["Play > Ball > sport", "Play > Ball > tennis", "Play > Board > chess", "Work > Bank > money"]
FILLED = "Play,Ball,sport\nPlay,Ball,tennis\nPlay,Board,chess\nWork,Bank,money\n"


@pytest.mark.parametrize(
    "header",
    [
        "Theme,Subtheme,Code",
        "Level 1,Level 2,Level 3",
        "L1,L2,L3",
        "Category,Sub-category,Sub-sub-category",
        "Category,Subcategory,Label",
        "Domain,Category,Subcategory",
        "Ebene 1,Ebene 2,Ebene 3",
        "Division,Team,Matter",
        "Our code frame\n\nLevel 1,Level 2,Level 3",
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        FILLED,
        "Play,Ball,sport\n,,tennis\n,Board,chess\nWork,Bank,money\n",
        "Play,,\n,Ball,\n,,sport\n,,tennis\n,Board,\n,,chess\nWork,,\n,Bank,\n,,money\n",
    ],
)
def test_a_sheet_may_have_any_number_of_levels(header, body, tmp_path):
    (tmp_path / "labels.csv").write_text(f"{header}\n{body}")

    assert [label.id for label in zsc.read_labels(tmp_path / "labels.csv")] == LEAVES


def test_merged_cells_and_branches_of_different_depths(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Tier 1", "Tier 2", "Tier 3", "Tier 4"], ["Play", "Ball", "Team", "rugby"], [None, None, None, "polo"]]
    for row in [*rows, [None, "chess"], ["Work", None, "money"]]:
        book.active.append(row)
    for cells in ("A2:A4", "B2:B3", "C2:C3"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "labels.xlsx")

    ids = [label.id for label in zsc.read_labels(tmp_path / "labels.xlsx")]

    assert ids == ["Play > Ball > Team > rugby", "Play > Ball > Team > polo", "Play > chess", "Work > money"]


@pytest.mark.parametrize("header", ["Owner,Class", "Category,Label", "Group,Intent"])
def test_a_column_beside_a_plain_list_is_no_level(header, tmp_path):
    (tmp_path / "labels.csv").write_text(f"{header}\nAnn,sport\nAnn,money\n")

    assert [label.id for label in zsc.read_labels(tmp_path / "labels.csv")] == ["sport", "money"]


def test_every_level_has_its_subtotal_without_a_flag(label):
    Path("labels.csv").write_text(f"Level 1,Level 2,Level 3\n{FILLED}")
    Path("in.csv").write_text("text\nsport\nmy sport\ntennis\nchess\nmoney\n")

    shown = label("--report", "report.html").stderr

    outline = [("Play", 4), ("  Ball", 3), ("    sport", 2), ("    tennis", 1), ("  Board", 1), ("    chess", 1)]
    outline += [("Work", 1), ("  Bank", 1), ("    money", 1)]
    assert [(name, int(rows)) for name, rows in re.findall(r"(?m)^( *\w+) +(\d+) +\d+%", shown)] == outline
    page = Path("report.html").read_text(encoding="utf-8")
    lines = re.findall(r'(?s)padding-left:(\d+)px">(\w+)<.*?class="n">(\d+)<', page)
    assert [(" " * (int(indent) // 8) + name, int(rows)) for indent, name, rows in lines] == outline


def test_a_row_with_several_labels_counts_once_under_each_parent(toy):
    classifier = toy(["Top > In > sport", "Top > In > chess", "Top > Out > money"], multi_label=True).fit(["a"])

    summary = zsc.summarise(classifier, classifier.classify(["sport chess money"]))

    assert {line.name: line.rows for line in summary.outline if not line.label} == {"Top": 1, "In": 1, "Out": 1}


def test_a_name_is_read_with_the_child_first_unless_the_user_gave_it():
    labels = ["Billing > Refund", "Staff > Night_shift > Rude", zsc.Label("Staff > Other", ("the staff",)), "Delivery"]

    found = zsc.Classifier(labels, pipeline="fast").find_words(["a text"])

    assert {label: [word.text for word in own] for label, own in found.words.items()} == {
        "Billing > Refund": ["Refund (Billing)"],
        "Staff > Night_shift > Rude": ["Rude (Staff Night shift)"],
        "Staff > Other": ["the staff"],
        "Delivery": ["Delivery"],
    }
    assert not any(label.words for label in found.labels)
