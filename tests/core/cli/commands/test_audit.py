import csv
import json
from pathlib import Path

import openpyxl
import pytest

import zsc
from zsc.files.sheets.answers import answer_cells


def write(name, rows, encoding="utf-8", separator=","):
    with Path(name).open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def labelled(zsc_command):
    rows = [
        {
            "day": f"2025-0{1 + at % 3}-11",
            "text": f"the {'goal' if at % 4 else 'loan'} of the week {at // 2}",
            "predicted": "sport" if at % 8 else "money",
            "confidence": 0.5 + at % 50 / 100,
        }
        for at in range(400)
    ]
    write("out.csv", [*rows, dict.fromkeys(rows[0], "") | {"day": "2025-01-01"}])
    return rows


@pytest.fixture
def sample(labelled, zsc_command, rows_of):
    zsc_command("audit", "out.csv", "--draw", 100, "-o", "sample.csv")
    return [row | {"label": "sport" if "goal" in row["text"] else "money"} for row in rows_of("sample.csv")]


@pytest.fixture
def audit(zsc_command):
    return lambda *flags, file="sample.csv": zsc_command("audit", "out.csv", "--checked", file, *flags)


def test_the_sample_is_blind_and_shuffled_and_has_no_blank_row(labelled, zsc_command, rows_of):
    result = zsc_command("audit", "out.csv", "--draw", 999, "-o", "sample.csv")
    rows = rows_of("sample.csv")

    assert list(rows[0]) == ["day", "text", "zsc_row", "label"]
    assert {row["label"] for row in rows} == {""}
    numbers = [int(row["zsc_row"]) for row in rows]
    assert numbers != sorted(numbers) == list(range(1, 401))
    assert "zsc audit out.csv --checked sample.csv" in result.stderr


def test_the_figures_are_corrected_and_drawn(sample, audit):
    write("sample.csv", sample)
    figures = json.loads(audit("--json", "--by", "DAY", "--precision", 0.6, "--report", "audit.html").stdout)

    assert figures["checked"] == 100
    assert 0.125 < figures["shares"]["money"]["low"] < 0.25 < figures["shares"]["money"]["high"]
    assert {name: own["rows"] for name, own in figures["groups"].items()} == {
        "2025-01": 134, "2025-02": 133, "2025-03": 133,
    }  # fmt: skip
    assert figures["threshold"] == {"min_confidence": 0.5, "answered": 1}
    assert Path("audit.html").read_text().count('class="interval"') == 2 + 2 * 3
    assert "--min-confidence 0.5" in audit("--precision", 0.6, "--by", "day").stdout


def test_every_output_says_what_its_intervals_are_for(sample, audit):
    write("sample.csv", sample)
    widths = {}
    for kind, flags in {"population": [], "census": ["--census"]}.items():
        figures = json.loads(audit("--json", "--report", "audit.html", *flags).stdout)
        widths[figures["interval"]] = figures["accuracy"]["high"] - figures["accuracy"]["low"]

        for output in audit(*flags).stdout, Path("audit.html").read_text():
            assert ("are for a census" in output, "are for the population" in output) == (bool(flags), not flags), kind
    assert widths["census"] < 0.9 * widths["population"]


def test_sorting_and_a_spreadsheet_change_nothing(labelled, sample, audit):
    write("sample.csv", sample)
    clean = audit("--json").stdout
    saved = [row | {"day": "11/01/2025", "label": f" {row['label'].upper()}"} for row in sample]
    saved[0]["text"] = "#NAME?"
    write("sample.csv", sorted(saved, key=lambda row: row["text"]), "utf-16", "\t")
    write(
        "out.csv", [row | {"confidence": str(row["confidence"]).replace(".", ",")} for row in labelled], separator=";"
    )

    assert audit("--json").stdout == clean


def test_rows_are_found_by_their_texts_after_the_labelled_file_was_sorted(labelled, sample, audit):
    write("sample.csv", sample)
    clean = json.loads(audit("--json").stdout)
    write("out.csv", labelled[::-1])

    assert json.loads(audit("--json").stdout)["accuracy"] == pytest.approx(clean["accuracy"], abs=0.01)


def test_a_partly_filled_sample_counts_what_is_there_and_samples_add_up(sample, audit):
    write("sample.csv", sample[:60] + [row | {"label": ""} for row in sample[60:]])
    write("more.csv", sample[50:])

    assert "40 of the 100 rows" in audit().stderr
    assert json.loads(audit("--json").stdout)["checked"] == 60
    assert json.loads(audit("--json", "--checked", "more.csv").stdout)["checked"] == 100


def test_a_workbook_goes_round(labelled, zsc_command, audit):
    zsc_command("audit", "out.csv", "--draw", 20, "-o", "sample.xlsx")
    book = openpyxl.load_workbook("sample.xlsx")
    for row in book.worksheets[0].iter_rows(min_row=2):
        row[-1].value = "sport"
    book.save("sample.xlsx")

    assert json.loads(audit("--json", file="sample.xlsx").stdout)["checked"] == 20


def test_a_filled_sample_is_drawn_over_only_when_asked(sample, zsc_command, rows_of):
    write("sample.csv", sample)

    assert "will not replace it" in zsc_command("audit", "out.csv", "--draw", 5, "-o", "sample.csv").stderr
    assert rows_of("sample.csv") == sample
    zsc_command("audit", "out.csv", "--draw", 5, "-o", "sample.csv", "--overwrite")
    assert len(rows_of("sample.csv")) == 5


def test_a_report_replaces_a_persons_file_only_when_asked(sample, audit):
    write("sample.csv", sample)
    Path("audit.html").write_text("mine")

    assert "--overwrite" in audit("--report", "audit.html").stderr
    assert Path("audit.html").read_text() == "mine"
    audit("--report", "audit.html", "--overwrite")
    assert "accuracy" in Path("audit.html").read_text()


def test_rows_chosen_for_review_are_refused(run, audit, rows_of):
    run("-o", "out.csv", "--review", "review.csv")
    write("review.csv", [row | {"label": "sport"} for row in rows_of("review.csv")])

    assert "chose for review" in audit(file="review.csv").stderr


def test_mistakes_are_explained(sample, audit, zsc_command):
    assert "is checked yet" in audit().stderr
    assert "two steps" in zsc_command("audit", "out.csv").stderr
    assert "Add -o" in zsc_command("audit", "out.csv", "--draw", 5).stderr
    assert "no labels from zsc" in zsc_command("audit", "sample.csv", "--draw", 5, "-o", "x.csv").stderr
    write("sample.csv", [row | {"text": f"another {row['text']}"} for row in sample])
    assert "a text that out.csv lacks" in audit().stderr


def test_the_summary_calls_its_shares_uncorrected(run):
    assert "uncorrected" in run().stderr


def test_sorting_leaves_a_repeated_text_in_its_group(zsc_command, rows_of, audit):
    rows = [{"area": "ns"[at % 2], "text": "too slow by far", "predicted": "a", "confidence": 0.7} for at in range(60)]
    write("out.csv", rows)
    zsc_command("audit", "out.csv", "--draw", 20, "-o", "sample.csv")
    write("sample.csv", [row | {"label": "a" if row["area"] == "n" else "(none)"} for row in rows_of("sample.csv")])
    before = audit("--by", "area").stdout

    write("out.csv", sorted(rows, key=lambda row: row["area"]))

    assert audit("--by", "area").stdout == before


def test_a_second_draw_avoids_the_rows_that_became_examples(labelled, sample, zsc_command, rows_of):
    first = {int(row["zsc_row"]) for row in sample}
    write("out.csv", [row | {"confidence": 1} if at in first else row for at, row in enumerate(labelled, 1)])

    zsc_command("audit", "out.csv", "--draw", 100, "-o", "second.csv")

    assert len(first & {int(row["zsc_row"]) for row in rows_of("second.csv")}) < 50


def test_only_an_example_is_written_with_a_confidence_of_one():
    cells = [answer_cells(zsc.Prediction("a", chance, labels=("a",)), 1) for chance in (0.99999, 1.0)]

    assert cells == [["a", 0.9999], ["a", 1]]


@pytest.mark.parametrize("file", ["out.csv", "sample.csv"])
def test_units_totals_and_a_repeated_header_are_left_out(labelled, sample, audit, file):
    write("sample.csv", sample)
    clean = audit("--json").stdout
    lines = Path(file).read_text().splitlines()
    Path(file).write_text("\n".join([lines[0], ",,,-", *lines[1:], lines[0], "Total,,400,0.74"]))

    assert audit("--json").stdout == clean != ""


def test_a_sample_in_excels_plain_csv_is_read_with_the_flag_that_the_error_names(sample, audit):
    write("sample.csv", [row | {"note": "café"} for row in sample], "cp1252")

    assert "--checked-encoding cp1252" in audit().stderr
    assert json.loads(audit("--json", "--checked-encoding", "cp1252").stdout)["checked"] == 100


def test_zscs_own_accuracy_is_in_the_terminal_the_json_and_the_report(zsc_command, audit):
    rows = [{"text": f"text {at}", "predicted": "ab"[at % 2], "confidence": 1 if at < 6 else 0.6} for at in range(10)]
    write("out.csv", rows)
    write("sample.csv", [{"text": row["text"], "label": "ababababba"[at]} for at, row in enumerate(rows)])
    figures = json.loads(audit("--json", "--report", "audit.html").stdout)

    assert (figures["accuracy"]["estimate"], figures["own_accuracy"]["estimate"]) == (0.8, 0.5)
    assert "own answers, on the other 4 rows: 50.0%" in audit().stdout
    assert "<b>50.0%</b>" in Path("audit.html").read_text()


def test_a_column_named_for_dates_may_hold_excels_numbers(labelled, sample, audit):
    write("sample.csv", sample)
    write("out.csv", [row | {"day": 45658 + at % 59} for at, row in enumerate(labelled)])

    assert list(json.loads(audit("--json", "--by", "day").stdout)["groups"]) == ["2025-01", "2025-02"]
