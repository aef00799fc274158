import csv
from pathlib import Path

import openpyxl
import pytest

import zsc

ALL = "--by", "site", "--by", "date", "--weight", "weight", "--score", "rating"


@pytest.fixture
def refusal(zsc_command):
    def message(*arguments):
        result = zsc_command("table", *arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        return " ".join(result.stderr.split())

    return message


def test_the_command_gives_what_python_does(wave, check, figures):
    rows, checked = wave("q1.csv"), {int(row["zsc_row"]): row["label"] for row in check("q1.csv", "s1.csv")}
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    table = zsc.tabulate(
        columns["predicted"],
        map(checked.get, range(1, 401)),
        columns["confidence"],
        {name: columns[name] for name in ("site", "date")},
        columns["weight"],
        columns["rating"],
    )

    assert figures("q1.csv", "--checked", "s1.csv", *ALL) == table.to_dict()
    assert list(table.by["site"]) == ["north", "south", "(missing)"]


def test_files_are_waves_in_the_order_given_and_each_sample_finds_its_own(wave, check, figures, zsc_command):
    wave("may.csv"), wave("june.csv", step=2), check("may.csv", "a.csv"), check("june.csv", "b.csv")
    arguments = "may.csv", "june.csv", "--checked", "b.csv", "--checked", "a.csv", "--by", "site+file"
    found = figures(*arguments)

    assert (found["rows"], found["checked"], list(found["by"])) == (800, 240, ["file", "site", "site+file"])
    shares = {name: own["shares"]["pay"]["estimate"] for name, own in found["by"]["file"].items()}
    assert list(shares.items()) == [
        ("may.csv", pytest.approx(0.25, abs=0.03)),
        ("june.csv", pytest.approx(0.5, abs=0.03)),
    ]
    assert {one["by"] for one in found["differences"] if one["significant"]} == {"file", "site+file"}
    assert "pay rose from" in zsc_command("table", *arguments).stdout


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_table(wave, write, figures):
    rows = wave("q1.csv")
    clean = figures("q1.csv", *ALL)
    german = [
        {name.title(): str(cell).replace(".", ",") for name, cell in row.items()}
        | {"Date": ".".join(row["date"].split("-")[::-1]), "Site": row["site"].replace("NA", "") + " "}
        for row in rows
    ]
    write("de.csv", [*german[:9], dict.fromkeys(german[0], ""), *german[9:]], "Staff survey;;;;;;\n", "utf-8-sig", ";")
    book = openpyxl.Workbook()
    for row in [rows[0], *(row.values() for row in rows)]:
        book.active.append(list(row))
    book.save("q1.xlsx")

    assert figures("de.csv", *ALL) == figures("q1.xlsx", *ALL) == clean


def test_labels_from_elsewhere_need_no_confidence(write, figures):
    write("coded.csv", [{"id": at, "code": ["a", "b", "b", ""][at % 4]} for at in range(40)])
    found = figures("coded.csv", "--column", "code")

    assert (found["rows"], found["shares"]["a"]["estimate"]) == (30, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("labels", "tones", "others"),
    [
        ("predicted", "sentiment", {"confidence": 0.9}),
        ("zsc_predicted", "zsc_sentiment", {"zsc_confidence": 0.9}),
        ("cons_predicted", "cons_predicted_sentiment", {"cons_predicted_confidence": 0.9}),
    ],
)
def test_tones_are_read_from_beside_the_labels(labels, tones, others, write, figures):
    own = {} if tones == "sentiment" else {"sentiment": "neutral"}
    answers = [("food|service", "positive|negative"), ("food", "negative")]
    write("out.csv", [{"cons": "a meal", **own, labels: topics, **others, tones: tone} for topics, tone in answers])

    assert {label: share["estimate"] for label, share in figures("out.csv")["shares"].items()} == {
        "food": 1, "food=negative": 0.5, "food=positive": 0.5, "service": 0.5, "service=negative": 0.5,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"weight": -1}, "Row 8 of q2.csv has the negative weight -1."),
        ({"weight": ""}, "Row 8 of q2.csv has no weight."),
        ({"weight": "NA"}, "Row 8 of q2.csv has no weight."),
        ({"rating": "very good"}, "Row 8 of q2.csv has the score 'very good', which is no number."),
        ({"confidence": "high"}, "Row 8 of q2.csv has 'high' in 'confidence'"),
    ],
)
def test_a_bad_cell_is_named_by_its_row_in_its_own_wave(cells, message, wave, write, refusal):
    wave("q1.csv")
    rows = wave("q2.csv")
    rows[6] |= cells
    write("q2.csv", rows)

    assert message in refusal("q1.csv", "q2.csv", *ALL)


def test_a_row_with_no_answer_needs_no_weight(wave, write, figures):
    rows = wave("q1.csv")
    write("q1.csv", [*rows, rows[0] | dict.fromkeys(["text", "predicted", "confidence", "weight"], "")])

    assert figures("q1.csv", *ALL)["rows"] == 400


def test_waves_with_different_classes_are_refused_unless_the_user_knows_better(wave, write, refusal, figures):
    wave("q1.csv")
    write("q2.csv", [row | {"predicted": "bosses"} if at % 10 == 2 else row for at, row in enumerate(wave("q2.csv"))])

    assert "different classes. Row 4 of q2.csv has 'bosses', which no row of q1.csv has." in refusal("q1.csv", "q2.csv")
    assert "bosses" in figures("q1.csv", "q2.csv", "--same-classes")["shares"]


def test_a_sample_from_another_file_is_refused(wave, check, refusal):
    wave("q1.csv"), wave("q2.csv"), check("q2.csv", "s2.csv")

    assert "Row 2 of s2.csv has a text that q1.csv lacks" in refusal("q1.csv", "--checked", "s2.csv")


def test_other_mistakes_are_explained(wave, refusal):
    wave("q1.csv")

    assert "'site'" in refusal("q1.csv", "--by", "sight")
    assert "400 groups, and the limit is 200" in refusal("q1.csv", "--by", "text")
    assert "none of them twice" in refusal("q1.csv", "q1.csv")
    assert ".xlsx for a workbook" in refusal("q1.csv", "-o", "table.pdf")


@pytest.mark.parametrize(
    ("first", "second", "share"),
    [
        (["1,250", "750.0"], ["1250,0", "750"], 0.625),
        (["1.250", "1.250,0"], ["2500", "0"], 0.75),
    ],
)
def test_each_wave_has_its_own_decimal_mark(first, second, share, write, figures):
    for name, weights in ("q1.csv", first), ("q2.csv", second):
        rows = [{"text": "an answer", "weight": one, "predicted": "ab"[at]} for at, one in enumerate(weights)]
        write(name, rows, separator=";")

    assert figures("q1.csv", "q2.csv", "--weight", "weight")["shares"]["a"]["estimate"] == pytest.approx(share)


def test_another_waves_decimal_point_does_not_make_a_comma_mark_thousands(wave, write, refusal):
    wave("q1.csv")
    write("q2.csv", [row | {"weight": "1,250"} for row in wave("q2.csv")], separator=";")

    assert "Row 2 of q2.csv has the weight '1,250'" in refusal("q1.csv", "q2.csv", *ALL)


def test_the_rows_have_weights_and_scores_as_numbers_and_codes_as_they_were(write, zsc_command):
    names = "text", "weight", "rating", "price", "predicted"
    rows = [("too dear", "1,5", "7,5", "2.50", "1.1"), ("too slow", "0,5", "NA", "3.25", "1.10")]
    write("in.csv", [dict(zip(names, row, strict=True)) for row in rows], separator=";")
    zsc_command("table", "in.csv", "--weight", "weight", "--score", "rating", "-o", "out.xlsx")

    assert [row[1:5] for row in openpyxl.load_workbook("out.xlsx")["Rows"].values][1:] == [
        (1.5, 7.5, 2.5, "1.1"), (0.5, "NA", 3.25, "1.10"),
    ]  # fmt: skip


def test_a_sample_shows_its_own_question_and_counts_for_no_other(write, zsc_command, figures, refusal):
    labels = {"pros_predicted": "pay", "pros_predicted_confidence": 0.8}
    labels |= {"cons_predicted": "hours", "cons_predicted_confidence": 0.7}
    write("out.csv", [{"id": at, "pros": f"good pay {at}", "cons": f"long hours {at}", **labels} for at in range(40)])
    zsc_command("audit", "out.csv", "--output-column", "cons", "--draw", 10, "-o", "s.csv")
    drawn = csv.DictReader(Path("s.csv").read_text(encoding="utf-8-sig").splitlines())
    write("s.csv", rows := [row | {"label": "hours"} for row in drawn])

    assert list(rows[0]) == ["id", "cons", "zsc_row", "label"]
    assert figures("out.csv", "--column", "cons", "--checked", "s.csv")["checked"] == 10
    assert "a sample of the question 'cons'" in refusal("out.csv", "--column", "pros", "--checked", "s.csv")
