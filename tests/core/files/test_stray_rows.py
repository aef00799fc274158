"""Rows and cells that are no texts, or may be none."""

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

import zsc
from zsc import ZscWarning

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")

TEXTS = ["The lift was out of order", "Our room faced the car park", "Breakfast ran out early"]
ROWS = [["Comment", "Nights"], *([text, 2] for text in TEXTS)]


@pytest.fixture(params=["csv", "xlsx"])
def sheet(request, file, workbook):
    def make(rows):
        lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
        return file("a.csv", lines) if request.param == "csv" else workbook(Data=rows)

    return make


def test_notes_below_the_table_bring_a_warning(sheet):
    with pytest.warns(ZscWarning, match="from 'Applied filters: none' on, stands apart"):
        zsc.read_texts(sheet([*ROWS, [], ["Applied filters: none"]]))


@pytest.mark.parametrize("end", [[["Thin walls"]], [[], ["Thin walls", 1]], [[], ["Cold", 1], [], ["Thin walls"]]])
def test_an_empty_row_or_a_short_one_does_not(sheet, end):
    assert list(zsc.read_texts(sheet([*ROWS, *end])))[-1] == "Thin walls"


def test_a_formulas_error_is_no_text(sheet):
    assert list(zsc.read_texts(sheet([*ROWS, ["#N/A", 1], ["#REF!", 1], ["#1 hotel", 1]]))) == [
        *TEXTS,
        "",
        "",
        "#1 hotel",
    ]


def test_a_repeated_header_is_not_also_doubted(sheet):
    with pytest.warns(ZscWarning) as caught:
        zsc.read_texts(sheet([*ROWS, *ROWS]))
    assert ["appears again" in str(warning.message) for warning in caught] == [True]


def test_the_totals_of_an_excel_table_get_no_label_in_any_language(workbook, tmp_path):
    path = workbook(Data=[*ROWS, ["Ergebnis", "=SUBTOTAL(109,B2:B4)"]])
    book = openpyxl.load_workbook(path)
    book.active.add_table(Table(displayName="Stays", ref="A1:B5", totalsRowCount=1))
    book.save(path)

    zsc.write_labelled(zsc.read_texts(path), [zsc.Prediction("x", 0.5, labels=("x",))] * 3, tmp_path / "b.xlsx")

    written = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert [cell.value for cell in written["C"]] == ["predicted", "x", "x", "x", None]


def test_a_sheet_with_the_same_header_is_not_left_out_quietly(workbook):
    with pytest.warns(ZscWarning, match="and not 'April'"):
        zsc.read_texts(workbook(March=ROWS, April=ROWS))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,The lift\nwas out of order\n2,Cold\n", "line 3, has too few fields"),
        ("id\ttext\tn\n1\tThe lift\nwas out of order\t4\n2\tCold\t5\n", "line 3, has too few fields"),
        ('"id,text"\n"1,The lift"\n"2,""Cold, dark"""\n', "seems to hold whole rows"),
        ("id\n101\n102\n", "only numbers or dates"),
        ("id,text;;\n1,The lift;;\n2,Cold and dark;;\n", "seems to hold whole rows"),
    ],
)
def test_a_damaged_export_brings_a_warning(file, content, message):
    with pytest.warns(ZscWarning, match=message):
        zsc.read_texts(file("a.csv", content))
