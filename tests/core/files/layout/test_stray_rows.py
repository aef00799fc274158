"""Rows and cells that are no texts, or may be none."""

import csv
import json

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

import zsc
from zsc import ZscError
from zsc.files.formats.reading import open_table
from zsc.files.layout.other_rows import set_aside

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")

TEXTS = ["The lift was out of order", "Our room faced the car park", "Breakfast ran out early"]
ROWS = [["Comment", "Nights"], *([text, 2] for text in TEXTS)]


@pytest.fixture(params=["csv", "xlsx"])
def sheet(request, file, workbook):
    def make(rows):
        lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
        return file("a.csv", lines) if request.param == "csv" else workbook(Data=rows)

    return make


BY_ID = [["No.", "Comment"], *([number, text] for number, text in enumerate(TEXTS))]
ALONE = [row[:1] for row in ROWS]
FRAMED = {
    "totals": [*ROWS, ["GRAND TOTAL:", "$6.00"], ["Average", 2]],
    "units": [ROWS[0], ["(free text)", "(nights)"], *ROWS[1:]],
    "rule": [ROWS[0], ["---", "---"], *ROWS[1:]],
    "filters": [*ROWS, ["Total", 6], [], ["Applied filters: none"]],
    "plain notes": [*ROWS, [], [], ["For internal use only"], ["Seaside Hotels"]],
    "no gap": [*ROWS, ["Source: the front desk"]],
    "commas": [*ROWS, [], ["Source: the front desk", " the bar", " the spa"]],
    "under ids": [*BY_ID, [], ["For internal use only"], ["Printed by:", "Al"]],
    "named": [*BY_ID, ["Total", 3], ["3 rows selected"], ["Note", "Weekends are left out"]],
    "cut at a comma": [*ROWS, [], ["From the front desk", " unchecked"], ["Do not share"]],
    "counted": [*BY_ID, ["Total", "3 responses"]],
    "footnote": [*ALONE, [], ["* Two answers were translated"]],
    "one column": [*ALONE, [], ["Exported on 1 March 2025"], ["Seaside Hotels"]],
}


def labelled(path, name):
    texts = zsc.read_texts(path)
    zsc.write_labelled(texts, [zsc.Prediction("x", 0.5, labels=("x",))] * len(texts), path.with_name(name))
    return path.with_name(name)


@pytest.mark.parametrize("form", FRAMED)
def test_units_totals_and_notes_are_no_texts(sheet, capsys, form):
    texts = zsc.read_texts(sheet(FRAMED[form]))

    assert (list(texts), len(texts)) == (TEXTS, 3)
    assert "no label" in capsys.readouterr().err


TITLED = {
    "title": [["Guest survey"], ["Exported:", "2025-03-01"], [], *BY_ID],
    "title over one column": [["Guest survey"], *ALONE],
    "wide title": [["Guest survey", " March", " all sites"], [], *ROWS],
}


def words_in(rows):
    return [word for row in rows for cell in row if cell is not None for word in str(cell).replace(",", " ").split()]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("form", [*FRAMED, *TITLED])
def test_every_row_comes_back_and_is_read_again_in_the_same_way(sheet, form, name):
    rows = (FRAMED | TITLED)[form]
    path = labelled(sheet(rows), name)
    with path.open(encoding="utf-8-sig") as stream:
        written = list(csv.reader(stream) if name == "out.csv" else openpyxl.load_workbook(path).active.values)
    again = zsc.read_texts(path)
    added = ["predicted", "confidence", *["x", "0.5"] * 3]

    assert [word for word in words_in(written) if word not in added] == words_in(rows)
    assert [word for word in words_in(written) if word in added] == added
    assert (list(again), again.labels("predicted")) == (TEXTS, ["x"] * 3)


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
@pytest.mark.parametrize("form", ["totals", "units", "filters", "under ids", "title"])
def test_they_come_back_in_formats_that_have_only_records_too(sheet, form, name):
    rows = (FRAMED | TITLED)[form]
    table, count = set_aside(open_table(labelled(sheet(rows), name)))

    assert (count, [row[-2] for row in table.rows()]) == (3, ["x"] * 3)
    assert words_in(row[:-2] for row in table.all_rows()) == words_in(row for row in rows if "Comment" not in row)


def test_a_table_with_no_header_may_have_a_title_and_notes(sheet):
    rows = [["Guest survey"], [], [9, "Cold and dark"], *BY_ID[1:], ["Total", 4], [], ["Source: the front desk"]]
    assert list(zsc.read_texts(sheet(rows))) == ["Cold and dark", *TEXTS]


def test_an_unlabelled_record_at_either_end_of_an_output_is_still_one(file):
    rows = [{"No.": 1}, {"No.": 2, "text": TEXTS[0], "predicted": "x"}, {"No.": 3, "text": "Cold", "predicted": "x"}]
    assert len(zsc.read_texts(file("a.json", json.dumps([*rows, {"No.": 4}])))) == 4


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, ["Thin walls"]],
        [*ROWS, ["Average", 2]],
        [*ROWS, ["Note: I could not sleep"]],
        [*ROWS, ["Exported photos were blurred"]],
        [*ROWS, [], ["Thin walls", 1]],
        [*ROWS, [], ["My room was cold"]],
        [*ROWS, [], ["Cold", 1], [], ["Thin walls"]],
        [*ROWS, ["Cold"], [], ["Thin walls"]],
        [*BY_ID, [], ["", "Thin walls"]],
        [*ALONE, [], ["Thin walls"]],
        [*ALONE, ["Bar total: 20 euros but charged 35"]],
        [*ALONE, ["Note: the desk lost the booking"]],
        [*ALONE, ["Printed in 2024 and never updated"]],
        [*ALONE, ["* Thin walls"]],
        [*ROWS, ["Downloaded the app in 2024 and the key never worked"]],
        [*ROWS, ["Cold"], ["Note: the desk lost the booking"]],
        [*BY_ID, ["", "Note: the desk lost the booking"]],
        [["Rating", "Comment"], *(["Poor", text] for text in TEXTS), ["Average", "2 cockroaches"]],
        [["Comment"], *([f"* {text}"] for text in TEXTS)],
    ],
)
def test_a_last_answer_with_its_other_cells_blank_is_a_text(sheet, rows):
    assert len(zsc.read_texts(sheet(rows))) == len([row for row in rows[1:] if row])


def test_a_formula_with_no_stored_value_is_an_error_only_among_the_texts(workbook):
    rows = [*ROWS, *ROWS[1:] * 20]
    assert len(zsc.read_texts(workbook(Data=[*rows, ["Cold", "=B2*2"], ["Total", "=SUM(B2:B9)"]]))) == 64
    with pytest.raises(ZscError, match="sheet 'Data', cell A65, holds a formula with no stored value"):
        zsc.read_texts(workbook(Data=[*rows, ["=A2&A3", 1]]))
    with pytest.raises(ZscError, match="cell A2, holds a formula"):
        zsc.read_examples(workbook(Data=[["text", "label"], ["=C2", "noise"]]))


def test_a_formulas_error_is_no_text(sheet):
    assert list(zsc.read_texts(sheet([*ROWS, ["#N/A", 1], ["#REF!", 1], ["#1 hotel", 1]]))) == [
        *TEXTS,
        "",
        "",
        "#1 hotel",
    ]


def test_a_repeated_header_does_not_make_the_first_one_a_record(sheet):
    assert list(zsc.read_texts(sheet([*ROWS, *ROWS]))) == [*TEXTS, "", *TEXTS]


def test_the_totals_of_an_excel_table_get_no_label_in_any_language(workbook, tmp_path):
    path = workbook(Data=[*ROWS, ["Ergebnis", "=SUBTOTAL(109,B2:B4)"]])
    book = openpyxl.load_workbook(path)
    book.active.add_table(Table(displayName="Stays", ref="A1:B5", totalsRowCount=1))
    book.save(path)

    zsc.write_labelled(zsc.read_texts(path), [zsc.Prediction("x", 0.5, labels=("x",))] * 3, tmp_path / "b.xlsx")

    written = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert [cell.value for cell in written["C"]] == ["predicted", "x", "x", "x", None]


def test_sheets_with_one_header_need_a_choice(workbook):
    path = workbook(March=ROWS, April=ROWS[:2])
    with pytest.raises(ZscError, match=r"(?s)'March', 'April' .*`sheet`"):
        zsc.read_texts(path)
    assert list(zsc.read_texts(path, sheet="April")) == TEXTS[:1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,The lift\nwas out of order\n2,Cold and dark\n", "line 3, is no whole row"),
        ("id,text\nT-1,Cold and dark\nT-2,The lift is out\nThanks\n", "line 4, is no whole row"),
        ("id,text\n1,The lift is out\n\nKind regards\n2,Cold and dark\n", "line 4, is no whole row"),
        ("id,text\n1,The lift\nwas out, as ever\n2,Cold and dark\n", "line 3, is no whole row"),
        ("name,text\nAl,The lift\nwas out of order\nJo,Cold and dark\n", "line 3, is no whole row"),
        ("text,n\nCold,1\nThe lift\nwas out of order,4\n", "line 4, is no whole row"),
        ("id\ttext\tn\n1\tThe lift\nwas out of order\t4\n2\tCold\t5\n", "line 3, is no whole row"),
        ('"id,text"\n"1,The lift"\n"2,""Cold, dark"""\n', "seems to hold whole rows"),
        ("id\n101\n102\n", "only numbers or dates"),
        ("id,text;;\n1,The lift;;\n2,Cold and dark;;\n", "seems to hold whole rows"),
    ],
)
def test_a_damaged_export_is_refused(file, content, message):
    with pytest.raises(ZscError, match=message):
        zsc.read_texts(file("a.csv", content))
