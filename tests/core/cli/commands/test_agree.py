import json
from pathlib import Path

import pandas as pd
import pytest

import zsc

TEXTS = ["a late goal", "my bank loan", "=the café match", "a loan for a goal"]
FIRST, SECOND = ["sport", "money", "sport", "sport"], ["sport", "money", "sport", "money"]
# One dispute in four rows, with five answers of one class and three of the other.
ALPHA = pytest.approx(1 - 7 * 1 / (5 * 3))


def sheet(labels, texts=TEXTS, **more):
    return pd.DataFrame({**more, "text": texts, "label": labels})


@pytest.fixture
def agree(zsc_command):
    sheet(FIRST).to_csv("a.csv", index=False)
    sheet(SECOND).to_csv("b.csv", index=False)

    def command(*arguments):
        done = zsc_command("agree", *arguments, "--json")
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return command


@pytest.mark.parametrize("with_ids", [False, True])
def test_the_counselling_coders_have_their_known_alpha(agree, shared, with_ids):
    coders = pd.read_csv(shared / "data" / "counselling_coders" / "coders.csv").groupby("coder")
    for seed, (name, rows) in enumerate(coders):
        own = rows.sample(frac=1, random_state=seed) if with_ids else rows[["text", "label"]]
        own.to_csv(f"{name}.csv", index=False)
    result = agree(*Path().glob("coder*.csv"))
    assert (result["rows"], result["coders"], round(result["alpha"]["estimate"], 4)) == (216, 10, 0.7367)


def test_formats_orders_spellings_and_unshared_rows_change_nothing(agree):
    clean = agree("a.csv", "b.csv")
    assert (clean["rows"], clean["alpha"]["estimate"], clean["labels"]) == (4, ALPHA, {"money": ALPHA, "sport": ALPHA})
    other = sheet(["money", *SECOND[:3], "Money.", None], ["mine alone", *(f"{text} " for text in TEXTS), "skipped"])
    other = other[::-1].rename(columns=str.title)
    other.to_json("b.jsonl", orient="records", lines=True)
    other.to_parquet("b.parquet")
    other.to_csv("b.tsv", sep="\t", encoding="cp1252", index=False)
    for file in ("b.jsonl", "b.parquet", "b.tsv"):
        assert agree(file, "a.csv", "--encoding", "cp1252") == clean


def test_repeats_are_paired_by_ids_but_not_by_a_coders_own_numbers(agree):
    texts, labels = ["ok", "ok", "a goal", "a loan"], ["sport", "money", "sport", "money"]
    sheet(labels, texts, id=[1, 2, 3, 4]).to_csv("a.csv", index=False)
    sheet(labels, texts, id=[1, 2, 3, 4])[:0:-1].to_csv("b.csv", index=False)
    assert zsc.read_coders("a.csv", "b.csv") == (texts, {"a": labels, "b": [None, *labels[1:]]})
    for numbers in ([1, 2, 3, 4], [4, 5, 6, 7]):
        sheet(labels[::-1], texts[::-1], id=numbers).to_csv("b.csv", index=False)
        with pytest.warns(zsc.ZscWarning, match="'ok' with different answers"):
            assert zsc.read_coders("a.csv", "b.csv")[1]["b"] == ["money", "sport", "sport", "money"]


def test_drawn_samples_and_review_sheets_are_read(agree, run, zsc_command):
    pd.DataFrame({"comment": TEXTS, "label": "old"}).to_csv("texts.csv", index=False)
    assert run("-o", "out.csv", "--review", "review.csv", file="texts.csv").exit_code == 0
    assert zsc_command("audit", "out.csv", "--draw", 4, "-o", "sample.xlsx").exit_code == 0
    review, sample = pd.read_csv("review.csv"), pd.read_excel("sample.xlsx")
    review["label"] = review["comment"].str.lstrip("'").map(dict(zip(TEXTS, FIRST, strict=True)))
    sample["label"] = [SECOND[row - 1] for row in sample["zsc_row"]]
    review.to_csv("review.csv", index=False)
    sample.to_csv("sample.csv", index=False)
    assert agree("review.csv", "sample.csv")["alpha"]["estimate"] == ALPHA


def test_the_settled_disputes_are_examples(agree, run, rows_of, zsc_command):
    for folder, file in (("north", "a.csv"), ("south", "b.csv")):
        Path(folder).mkdir()
        Path(file).rename(f"{folder}/label.csv")
    arguments = "north/label.csv", "south/label.csv", "-o", "disputed.csv"
    agree(*arguments)
    row = {"text": TEXTS[3], "by north/label.csv": "sport", "by south/label.csv": "money", "label": ""}
    assert rows_of("disputed.csv") == [row]
    pd.DataFrame([row | {"label": "money"}]).to_csv("disputed.csv", index=False)
    assert zsc.read_examples("disputed.csv") == [(TEXTS[3], "money")]
    assert run("--examples", "disputed.csv").exit_code == 0
    assert zsc_command("agree", *arguments).exit_code == 2
    assert rows_of("disputed.csv")[0]["label"] == "money"


def test_the_terminal_explains_alpha(agree, zsc_command):
    shown = zsc_command("agree", "a.csv", "b.csv").stdout
    assert "2 coders share 4 rows, and differ on 1. Two coders give the same answer 75.0% of the time." in shown
    assert "alpha: 0.533" in shown
    assert "too low to rely on the labels" in shown


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", ["a.csv"], "two sheets or more"),
        ("", ["a.csv", "b.csv", "./a.csv"], "are the same file"),
        ("", ["a.csv", "b.csv", "-o", "b.csv", "--overwrite"], "also an input"),
        ("text,label\nanother text,sport\n", ["a.csv", "c.csv"], "No row has answers from two coders"),
        ("text,label\na late goal,\n", ["a.csv", "c.csv"], "c answered 0"),
        ("text,label\na late goal,sport\n", ["a.csv", "c.csv"], "Every answer in the shared rows is 'sport'"),
        ("text,predicted\na late goal,sport\n", ["a.csv", "c.csv"], "c.csv has no column 'label'"),
    ],
)
def test_a_mistake_is_named(agree, zsc_command, content, arguments, cause):
    Path("c.csv").write_text(content)
    done = zsc_command("agree", *arguments)
    assert done.exit_code == 2
    assert cause in " ".join(done.stderr.split())
