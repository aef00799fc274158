import json
from pathlib import Path

import openpyxl
import pytest

import zsc

MIXED = "The match was superb but the bank was awful"


@pytest.fixture
def plugins(mood_plugins):
    return [word for plugin in mood_plugins for word in ("--plugin", plugin)]


@pytest.fixture
def run(zsc_command, plugins):
    Path("in.csv").write_text(f"id,text\n1,{MIXED}\n2,\n3,=the loan was ropey\n4,my bank is ropey\n")
    usual = [*plugins, "--pipeline", "moody", "--labels", "sport,money"]
    return lambda *flags, file="in.csv": zsc_command("run", file, *usual, *flags)


def test_a_run_writes_tones_and_passages_and_its_model_does_so_again(run, zsc_command, plugins, rows_of):
    result = run("--sentiment", "-o", "out.csv", "--passages", "quotes.csv", "--save", "model")
    zsc_command("predict", "model", "in.csv", *plugins, "-o", "again.csv", "--passages", "quotes2.csv")

    assert [(row["predicted"], row["sentiment"]) for row in rows_of("out.csv")[:3]] == [
        ("money|sport", "negative|positive"),
        ("", ""),
        ("money", "neutral"),
    ]
    assert list(rows_of("quotes.csv")[0]) == ["row", "label", "sentiment", "confidence", "passage"]
    assert [(row["row"], row["label"], row["sentiment"], row["passage"]) for row in rows_of("quotes.csv")[:3]] == [
        ("1", "money", "negative", "the bank was awful"),
        ("1", "sport", "positive", "The match was superb"),
        ("3", "money", "neutral", "'=the loan was ropey"),
    ]
    assert (rows_of("again.csv"), rows_of("quotes2.csv")) == (rows_of("out.csv"), rows_of("quotes.csv"))
    assert "money 33% 67% 0%" in " ".join(result.stderr.split())


@pytest.mark.parametrize("name", ["quotes.xlsx", "quotes.parquet", "quotes.jsonl", "quotes.tsv"])
def test_passages_need_no_tones_and_take_any_format(run, name):
    run("--multi-label", "--passages", name, "-o", "out.csv")

    assert list(zsc.read_texts(name, "passage"))[:2] == ["the bank was awful", "The match was superb"]
    assert "sentiment" not in Path("out.csv").read_text()


def test_a_passage_stays_within_one_of_the_joined_columns(run, rows_of):
    Path("two.csv").write_text("subject,body\nHelp,the bank is shut\n")
    run("--text-column", "subject", "--text-column", "body", "--passages", "quotes.csv", file="two.csv")

    assert [row["passage"] for row in rows_of("quotes.csv")] == ["the bank is shut"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--passages", "in.csv"], "in.csv"),
        (["--passages", "a.csv", "-o", "a.csv"], "Give each a place of its own"),
        (["--passages", "quotes.doc"], "Cannot tell a format"),
    ],
)
def test_passages_replace_nothing(run, flags, message):
    result = run(*flags)

    assert (result.exit_code, "Labelled" in result.stderr, message in result.stderr) == (2, False, True)


def test_a_column_of_the_users_is_not_written_over(run, rows_of):
    Path("own.csv").write_text("text,sentiment\nthe goal was superb,mine\n")
    run("--sentiment", "-o", "out.csv", file="own.csv")
    run("--sentiment", "--output-column", "topic", "-o", "named.csv", file="own.csv")

    assert [rows_of("out.csv")[0][name] for name in ("sentiment", "zsc_sentiment")] == ["mine", "positive"]
    assert rows_of("named.csv")[0]["topic_sentiment"] == "positive"


def test_a_tone_that_was_corrected_in_the_output_is_learnt_and_no_guess_is(run, rows_of):
    run("--sentiment", "-o", "out.csv")
    Path("fixed.csv").write_bytes(Path("out.csv").read_bytes().replace(b"neutral", b"Negative", 1))
    result = run("--sentiment", "--examples", "fixed.csv", "-o", "new.csv")

    assert "changed (1) or confirmed (0)" in " ".join(result.stderr.split())
    assert [row["sentiment"] for row in rows_of("new.csv")[2:]] == ["negative", "negative"]
    assert "No label in the column" in run("--multi-label", "--examples", "fixed.csv").stderr


def test_examples_may_have_their_tones_in_a_column_of_their_own(run, rows_of):
    Path("examples.csv").write_text("text,label,sentiment\nthe goal was ropey,sport,negative\n")
    run("--sentiment", "--examples", "examples.csv", "-o", "out.csv")

    assert rows_of("out.csv")[3]["sentiment"] == "negative"
    assert run("--examples", "examples.csv").exit_code == 0


@pytest.mark.parametrize(
    ("sheet", "label"),
    [
        ("text,sentiment,label\na goal,negative,sport", "sport=negative"),
        ("text,label,sentiment\na goal,sport;money,negative; positive", "sport=negative|money=positive"),
        ("text,label,sentiment\na goal,sport|money,|negative", "sport|money=negative"),
        ("text,label,sentiment\na goal,1=sport,negative", "1=sport=negative"),
        ("text,label,sentiment\na goal,sport=positive;money,negative", "sport=positive;money"),
        ("text,label,sentiment,zsc_predicted,zsc_sentiment\na goal,sport,negative,sport,neutral", "sport=negative"),
        ("text,predicted,confidence,sentiment,label\na goal,sport,0.5,neutral,sport", "sport"),
    ],
)
def test_the_users_tones_are_read_however_the_sheet_has_them_and_zscs_are_not(tmp_path, sheet, label):
    (tmp_path / "known.csv").write_text(sheet)

    assert zsc.read_texts(tmp_path / "known.csv", "text").labels(sentiment=True) == [label]


def test_tones_that_do_not_fit_their_labels_are_not_dropped_in_silence(tmp_path):
    (tmp_path / "known.csv").write_text("text,label,sentiment\na goal,sport|money,negative\n")

    with pytest.raises(zsc.ZscError, match="Give each label one of negative"):
        zsc.read_examples(tmp_path / "known.csv", sentiment=True)


def test_a_review_offers_the_pairs_and_is_learnt_from(run, rows_of):
    run("--sentiment", "--review", "review.xlsx", "-o", "out.csv")
    book = openpyxl.load_workbook("review.xlsx")
    header, *rows = book.worksheets[0].iter_rows()
    next(row for row in rows if row[1].value == "my bank is ropey")[-1].value = book["Classes"]["A1"].value
    book.save("filled.xlsx")
    run("--sentiment", "--examples", "filled.xlsx", "-o", "new.csv")

    assert [cell.value for cell in header[-2:]] == ["sentiment", "label"]
    assert [row["sentiment"] for row in rows_of("new.csv")[2:]] == ["negative", "negative"]


def test_eval_finds_the_topics_among_the_pairs(zsc_command, plugins):
    Path("gold.csv").write_text(f"text,label\n{MIXED},sport=positive|money=negative\na goal,Sport = negative\n")
    command = ["eval", "gold.csv", *plugins, "--pipeline", "moody", "--sentiment"]
    (figures,) = json.loads(zsc_command(*command, "--json").stdout)

    assert (figures["micro_f1"], figures["tone_accuracy"]) == pytest.approx((1, 2 / 3))
    assert "pair F1" in zsc_command(*command).stdout


def test_the_report_splits_each_topic_by_tone_and_marks_its_passages(run):
    Path("in.csv").write_text("text\nThe match <x was superb but the bank was awful\n")
    run("--sentiment", "--report", "report.html")
    page = Path("report.html").read_text()

    assert "Tone by topic" in page
    assert "<mark>The match &lt;x was superb</mark> but the bank was awful" in page
    assert "superb but <mark>the bank was awful</mark>" in page


def test_a_command_without_tones_still_reads_examples(zsc_command, toy_flags):
    Path("known.csv").write_text("text,label\na goal,sport\n")
    flags = "--labels", "sport,money", "--examples", "known.csv"

    assert "goal" in zsc_command("words", "known.csv", *toy_flags, *flags).stdout
