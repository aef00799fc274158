from pathlib import Path

import pytest


def test_a_corrected_review_file_feeds_back(run, rows_of):
    Path("in.csv").write_text("text,Label\nclub,x\ngoal match goal match goal,y\nclub,z\n")
    run("--review", "check.csv", "--review-rows", 1)
    lines = Path("check.csv").read_text("utf-8-sig").splitlines()
    assert lines == [
        "text,original_Label,predicted,confidence,predicted_2,confidence_2,label",
        "club,x,money,0.5,sport,0.5,",
    ]
    Path("check.csv").write_text(f"{lines[0]}\n{lines[1]}Sport\n")

    run("--examples", "check.csv", "-o", "out.csv")

    assert [row["predicted"] for row in rows_of("out.csv")] == ["sport"] * 3


def test_a_reviewed_text_that_looks_like_a_formula_keeps_its_label(run):
    Path("in.csv").write_text("text\n=support my goal\n")
    run("--review", "check.csv")
    Path("check.csv").write_text(Path("check.csv").read_text("utf-8-sig").rstrip() + "money\n")

    assert run("--examples", "check.csv").stdout.splitlines()[1] == "'=support my goal,money,1.0"


def test_an_example_of_the_catch_all_keeps_its_label_in_a_saved_model_too(run, zsc_command, toy_plugin):
    Path("known.csv").write_text("text,label\na late goal,other\n")

    first = run("--other", "Other", "--examples", "known.csv", "--top-k", 2, "--save", "model")
    again = zsc_command("predict", "model", "in.csv", "--plugin", toy_plugin, "--top-k", 2)

    assert first.stdout.splitlines()[1] == "007,a late goal,Other,1.0,sport,0.7311"
    assert again.stdout == first.stdout


def test_an_example_may_have_several_labels(run):
    Path("known.csv").write_text("text,label\na late goal,Money | sport\n")

    assert run("--multi-label", "--examples", "known.csv").stdout.splitlines()[1] == "007,a late goal,money|sport,1.0"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("known.csv", "id,text,label\n0,a late goal,sport#money\n"),
        ("known.jsonl", '{"id": 0, "text": "a late goal", "label": ["sport", "money"], "Comments": []}\n'),
    ],
)
def test_doccanos_exports_keep_both_labels(run, name, content):
    Path(name).write_text(content)

    assert "007,a late goal,money|sport,1.0" in run("--multi-label", "--examples", name).stdout
    assert "several labels, 'sport' and 'money'. Add --multi-label" in run("--examples", name).stderr


def test_a_later_correction_overrules_an_earlier_one(run):
    Path("sport.csv").write_text("text,label\na late goal,sport\n")
    Path("money.csv").write_text("text,label\na late goal,money\n")

    for first, last in ("sport", "money"), ("money", "sport"):
        result = run("--examples", f"{first}.csv", "--examples", f"{last}.csv")

        assert f"007,a late goal,{last},1.0" in result.stdout
        assert f"'a late goal' is {last!r}, not {first!r}" in result.stderr


@pytest.mark.parametrize("label", ["money|sport", "Other"])
def test_an_example_is_sure_and_is_neither_withheld_nor_asked_about_again(run, rows_of, label):
    Path("known.csv").write_text(f"text,label\na late goal,{label}\n")
    flags = ["--multi-label", "--other", "Other", "--min-confidence", 0.6]

    result = run("--examples", "known.csv", *flags, "--review", "check.csv")

    assert f"007,a late goal,{label},1.0" in result.stdout
    assert [row["id"] for row in rows_of("check.csv")] == ["3"]


def test_a_row_of_which_the_model_is_certain_can_still_be_reviewed(run, rows_of):
    Path("in.csv").write_text("text\n" + "goal " * 100)

    assert run("--review", "check.csv").stdout.endswith("sport,0.9999\n")
    assert len(rows_of("check.csv")) == 1


def test_a_review_file_is_replaced_only_until_it_is_filled_in(run):
    assert [run("--review", "check.csv").exit_code for _ in range(2)] == [0, 0]
    filled = "text;label\ncafé loan;money\n".encode("cp1252")
    Path("check.csv").write_bytes(filled)

    assert "will not replace it" in run("--review", "check.csv").stderr
    assert Path("check.csv").read_bytes() == filled


def test_an_example_named_like_a_catch_all_points_to_the_flag(run):
    Path("known.csv").write_text("text,label\nhello,Other\n")

    assert "add --other Other" in run("--examples", "known.csv").stderr
