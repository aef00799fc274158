import zipfile
from datetime import UTC, date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter

from zsc import ZscError
from zsc.files import limits
from zsc.files.formats.reading import open_table
from zsc.files.formats.writing import check_format, write_table
from zsc.files.source import ReadOptions
from zsc.files.table import Table

DATA = [["id", "body"], [1, "The parcel came late again"], [2, "Please refund the charge"]]


def test_a_title_and_empty_rows_are_left_out(workbook, grid):
    assert grid(workbook(Data=[["Tickets"], [], DATA[0], DATA[1], [], [" "], DATA[2]])) == DATA


def test_cells_beyond_the_header_are_kept(workbook, grid):
    rows = [["It came late and wet", "ask Al"], ["Please refund the charge", "done"]]
    assert grid(workbook(Data=[["body"], *rows])) == [["body", ""], *rows]


def test_the_sheet_is_the_one_asked_for_or_the_one_with_the_texts(workbook, grid):
    assert grid(workbook(Cover=[["Read me"], ["March export"]], Empty=[], Data=DATA)) == DATA
    path = workbook(Data=DATA, March=[["text"], ["a"]], April=[["text", "n"], ["bb", 1]])
    assert grid(path) == [["text"], ["a"]]
    assert grid(path, ReadOptions(sheet=" april")) == [["text", "n"], ["bb", 1]]
    with pytest.raises(ZscError, match="`sheet` one of its sheets: 'Data', 'March', 'April'"):
        grid(path, ReadOptions(sheet="May"))


def test_a_formula_gives_its_saved_result_or_else_its_text(tmp_path, workbook, grid):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "sum"])
        sheet.write_string(1, 0, "a\r\nb")
        sheet.write_formula(1, 1, "=1+1", None, 2)
    assert grid(tmp_path / "a.xlsx")[1] == ["a\r\nb", 2]
    assert grid(workbook(Data=[["text"], ["=1+1"]]))[1] == ["=1+1"]


def test_text_is_never_written_as_anything_else(file, convert):
    texts = ["=1+1", "{=A1}", "#N/A", "007", "https://a.example", "<r>a & b</r>", "TRUE"]
    sheet = openpyxl.load_workbook(convert(file("a.csv", "\n".join(["text", *texts])), "a.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(text, "s") for text in texts]


def test_types_and_number_formats_come_back(workbook, convert, grid):
    row = ["a", 7, 0.25, True, date(2024, 3, 1), datetime(2024, 3, 1, 9, 30), time(9, 30), timedelta(hours=30)]
    path = workbook(Data=[["text", *"bcdefgh"], row])
    book = openpyxl.load_workbook(path)
    book.active["B2"].number_format = "000"
    book.save(path)
    written = path.with_name("b.xlsx")
    write_table(written, open_table(path).only([0]), {}, [[]])
    assert grid(written)[1] == row
    assert openpyxl.load_workbook(written).active["B2"].number_format == "000"
    assert grid(convert(path, "b.csv"))[1][4:6] == ["2024-03-01", "2024-03-01 09:30:00"]


def test_what_excel_would_alter_is_written_as_text(tmp_path, grid):
    row = [1234567890123456789, float("inf"), date(1850, 1, 1), datetime(2024, 3, 1, tzinfo=UTC)]
    write_table(tmp_path / "a.xlsx", Table("a", list("abcd"), lambda: iter([row])), {}, [[]])
    assert grid(tmp_path / "a.xlsx")[1] == ["1234567890123456789", "inf", "1850-01-01", "2024-03-01 00:00:00+00:00"]


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384], ids=["letters", "emoji"])
def test_a_cell_too_long_is_refused_and_never_cut(file, convert, tmp_path, text):
    path = file("a.csv", f"text\n{'x' * 32_767}\n{text}\n")
    message = "row 3, has 32,768 characters in column 'text'"
    with pytest.raises(ZscError, match=message):
        check_format(tmp_path / "a.xlsx", open_table(path), 2)
    with pytest.raises(ZscError, match=message):
        convert(path, "a.xlsx")
    assert list(tmp_path.iterdir()) == [path]


def test_too_many_rows_are_refused(file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "XLSX_ROWS", 3)
    check_format(tmp_path / "a.xlsx", added=2, table=open_table(file("a.txt", "a\nb\n")))
    with pytest.raises(ZscError, match="more rows than the 2"):
        check_format(tmp_path / "a.xlsx", added=2, table=open_table(file("a.txt", "a\nb\nc\n")))


def test_a_workbook_that_unpacks_too_large_is_refused(workbook, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 1000)
    with pytest.raises(ZscError, match="unpacks to"):
        open_table(workbook(Data=DATA))


def test_a_wrongly_stated_size_cuts_nothing(workbook, tmp_path, grid):
    with zipfile.ZipFile(workbook(Data=DATA)) as right, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as wrong:
        for name in right.namelist():
            wrong.writestr(name, right.read(name).replace(b'ref="A1:B3"', b'ref="A1:A1"'))
    assert grid(tmp_path / "b.xlsx") == DATA
