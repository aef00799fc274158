import csv
from pathlib import Path

import openpyxl
import pytest

import zsc

TEXTS = ["a late goal 🎉", "my bank loan", "goal and match", "the club", "a loan", "nothing of the kind here"]


@pytest.fixture
def label(run, tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))
    Path("in.csv").write_text("\n".join(["text", *TEXTS]), "utf-8")
    return run


@pytest.fixture
def edit(rows_of):
    def write(name, changes, column="predicted"):
        rows = [row | {column: changes.get(row["text"], row.get(column))} for row in rows_of(name)]
        with Path(name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([list(rows[0]), *(row.values() for row in rows)])

    return write


@pytest.mark.parametrize("naming", [[], ["--output-column", "topic"], ["--output-column", "label"]])
def test_only_the_changed_cell_of_a_workbook_is_learnt(label, naming):
    label("-o", "out.xlsx", *naming)
    book = openpyxl.load_workbook("out.xlsx")
    book.active["B2"], book.active["B3"] = "Money ", "MONEY."
    book.save("out.xlsx")

    result = label("--examples", "out.xlsx")

    assert [line for line in result.stdout.splitlines() if line.endswith(",1.0")] == [f"{TEXTS[0]},money,1.0"]
    assert "its own guesses (5)" in result.stderr


def test_a_change_outlasts_sorting_and_excels_plain_csv(label, edit, rows_of):
    label("-o", "out.csv")
    edit("out.csv", {TEXTS[0]: "money"})
    lines = [";".join(row.values()).replace(".", ",") for row in rows_of("out.csv")]
    Path("out.csv").write_text("\r\n".join(["text;predicted;confidence", *sorted(lines)]), "cp1252", "replace")

    assert zsc.read_examples("out.csv", encoding="cp1252") == [("a late goal ?", "money")]


def test_an_output_that_nobody_changed_teaches_nothing(label):
    label("-o", "out.csv")

    assert "No label in the column 'predicted' of out.csv has been changed" in label("--examples", "out.csv").stderr


def test_a_second_round_keeps_the_first_and_each_output_is_known_apart(label, edit):
    label("-o", "one.csv")
    edit("one.csv", {"a loan": "sport"})
    label("--examples", "one.csv", "-o", "two.csv")
    edit("two.csv", {"the club": "sport"})
    edit("two.csv", {"my bank loan": "1"}, "confidence")

    assert zsc.read_examples("one.csv") == [("a loan", "sport")]
    assert dict(zsc.read_examples("two.csv")) == {"a loan": "sport", "the club": "sport", "my bank loan": "money"}


def test_labels_that_are_left_when_most_were_cleared_are_confirmed(label, edit):
    label("-o", "out.csv")
    edit("out.csv", {TEXTS[0]: "", "a loan": "sport"})
    assert zsc.read_examples("out.csv") == [("a loan", "sport")]

    edit("out.csv", dict.fromkeys(TEXTS[:3], ""))
    assert len(zsc.read_examples("out.csv")) == 3


def test_withheld_rows_are_not_cleared_ones_and_one_that_was_filled_in_is_learnt(label, edit):
    label("-o", "all.csv")
    label("--min-confidence", 0.8, "-o", "out.csv")
    edit("out.csv", {"a loan": "money"})

    assert zsc.read_examples("out.csv") == [("a loan", "money")]


@pytest.mark.parametrize(("column", "cell"), [("text", "#NAME? the club"), ("confidence", "0.1234")])
def test_a_row_that_zsc_does_not_know_is_left_out_and_named(label, edit, column, cell):
    label("-o", "out.csv")
    edit("out.csv", {"a loan": "sport"})
    edit("out.csv", {"the club": cell}, column)

    with pytest.warns(zsc.ZscWarning, match="not as it wrote them .*the club"):
        assert zsc.read_examples("out.csv") == [("a loan", "sport")]


@pytest.mark.parametrize("cell", ["", "n/a"])
def test_without_its_confidence_a_correction_is_still_learnt_and_a_guess_is_not(label, edit, cell):
    label("-o", "out.csv")
    edit("out.csv", {"a loan": "sport"})
    edit("out.csv", {"a loan": cell, "the club": cell}, "confidence")

    assert zsc.read_examples("out.csv") == [("a loan", "sport")]


@pytest.mark.parametrize(("name", "column"), [("label", None), ("Topic", "topic")])
def test_renaming_zscs_column_confirms_nothing(label, edit, name, column):
    label("-o", "out.csv")
    edit("out.csv", {"a loan": "sport"})
    Path("out.csv").write_bytes(Path("out.csv").read_bytes().replace(b"predicted", name.encode()))

    assert zsc.read_examples("out.csv", label_column=column) == [("a loan", "sport")]


def test_a_persons_own_labels_all_count_even_where_zsc_gave_the_same(label, rows_of):
    label("-o", "out.csv")
    rows = rows_of("out.csv")
    between = [f"{row['text']},{row['predicted']},{row['predicted']},{row['confidence']}" for row in rows]
    Path("between.csv").write_text("\n".join(["text,predicted,label,confidence", *between]), "utf-8")
    rated = [f"{row['text']},{row['predicted']}," for row in rows]
    Path("rated.csv").write_text("\n".join(["text,label,confidence", *rated]) + "0.9", "utf-8")

    assert len(zsc.read_examples("between.csv")) == len(zsc.read_examples("rated.csv")) == len(TEXTS)


def test_after_the_cache_was_cleared_the_checked_labels_go_in_a_column_label(label, edit, zsc_command):
    label("-o", "out.csv")
    edit("out.csv", {"a loan": "sport"})
    zsc_command("cache", "clear")

    assert "cannot tell which labels" in label("--examples", "out.csv").stderr
    edit("out.csv", {"the club": "sport"}, "label")
    assert zsc.read_examples("out.csv") == [("the club", "sport")]


def test_a_review_file_gives_its_labels_and_what_was_typed_over_zscs(label, edit):
    label("-o", "out.csv", "--review", "check.csv")
    edit("check.csv", {"a loan": "tennis", "the club": "tennis"})
    edit("check.csv", {"the club": "sport"}, "label")

    assert zsc.read_examples("check.csv") == [("a loan", "tennis"), ("the club", "sport")]


def test_corrections_beside_a_column_label_of_the_users_own_are_a_question(label, edit):
    edit("in.csv", {"the club": "sport"}, "label")
    label("-o", "out.csv")
    assert zsc.read_examples("out.csv") == [("the club", "sport")]

    edit("out.csv", {"a loan": "sport"})
    with pytest.raises(zsc.ZscError, match="Give `label_column` the one to learn from"):
        zsc.read_examples("out.csv")
    assert zsc.read_examples("out.csv", label_column="predicted") == [("a loan", "sport")]


def test_a_label_typed_beside_a_non_answer_is_learnt(label, edit):
    texts = zsc.read_texts("in.csv")
    zsc.write_labelled(texts, [zsc.Prediction(non_answer=True)] * len(texts), "out.csv")
    edit("out.csv", {"a loan": "sport"})

    assert zsc.read_examples("out.csv") == [("a loan", "sport")]


@pytest.mark.parametrize("column", ["predicted", "topic"])
def test_eval_refuses_zscs_own_guesses_as_the_truth(label, edit, zsc_command, toy_flags, column):
    label("-o", "out.csv", *["--output-column", column] * (column != "predicted"))
    edit("out.csv", {TEXTS[0]: "money"}, column)

    result = zsc_command("eval", "out.csv", "--label-column", column, "--shots", 1, *toy_flags)

    assert result.exit_code == 2
    assert f"The column '{column}' of out.csv holds zsc's own guesses" in result.stderr


def test_eval_refuses_the_guesses_in_a_column_that_was_renamed(label, zsc_command, toy_flags):
    label("-o", "out.csv")
    Path("out.csv").write_bytes(Path("out.csv").read_bytes().replace(b"predicted", b"label"))

    assert "holds zsc's own guesses" in zsc_command("eval", "out.csv", *toy_flags).stderr


@pytest.mark.parametrize(("column", "status"), [("predicted,confidence", 2), ("topic,topic_confidence", 0)])
def test_of_an_unknown_file_eval_refuses_only_zscs_own_column(label, zsc_command, toy_flags, column, status):
    Path("rated.csv").write_text(f"text,{column}\na late goal,sport,0.67\nmy bank loan,money,0.8\n")

    assert zsc_command("eval", "rated.csv", "--label-column", column.split(",")[0], *toy_flags).exit_code == status
