"""A workbook comes back as the user's own, with the new columns."""

import zipfile
from datetime import date, timedelta

import openpyxl
import pytest
import xlsxwriter

import zsc
from zsc import ZscError, ZscWarning


def label(path, name="out.xlsx", **options):
    """Gives each row its own text as the label, which shows where it lands."""
    texts = zsc.read_texts(path, **options)
    answers = [zsc.Prediction(text, 0.5, labels=(text,)) if text else zsc.Prediction() for text in texts]
    zsc.write_labelled(texts, answers, path.with_name(name))
    return path.with_name(name)


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def rich(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "rich.xlsx") as book:
        book.add_worksheet("Cover").write("A1", "Stays")
        sheet = book.add_worksheet("Data")
        sheet.merge_range("B1:D1", "Guests in May")
        sheet.write_row("B3", ["link", "room", "day", "stayed", "twice", "text"], book.add_format({"bold": True}))
        for row, text in (3, "=late"), (5, "a_x000D_b"), (6, "cold\r\nroom"):
            sheet.write_url(row, 1, f"https://example.org/{row}", string="Open")
            sheet.write_number(row, 2, 42, book.add_format({"num_format": "000" if row < 6 else "0.0"}))
            sheet.write_datetime(row, 3, date(2025, 5, row), book.add_format({"num_format": 14}))
            sheet.write_number(row, 4, 1.5, book.add_format({"num_format": "h:mm" if row < 6 else "[h]:mm"}))
            sheet.write_formula(row, 5, f"=C{row + 1}*2", None, 84)
            sheet.write_string(row, 6, text)
        sheet.write_comment("G4", "Call back")
        sheet.set_row(5, options={"hidden": True})
        sheet.autofilter("B3:G7")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$C$4:$C$7"})
        sheet.insert_chart("B10", chart)
    return tmp_path / "rich.xlsx"


def test_every_cell_and_every_other_part_is_as_it_was(rich):
    written = label(rich)
    before, after = (openpyxl.load_workbook(path)["Data"] for path in (rich, written))

    def look(cell):
        return cell.value, cell.number_format, cell.font.b, cell.hyperlink and cell.hyperlink.target

    assert all(look(after[cell.coordinate]) == look(cell) for row in before for cell in row)
    assert [name for name, part in parts_of(rich).items() if parts_of(written)[name] != part] == [
        "xl/worksheets/sheet2.xml"
    ]
    assert [cell.value for cell in after["I"][2:]] == ["confidence", 0.5, None, 0.5, 0.5]
    assert (after["H3"].font.b, after["H4"].value, after["H4"].data_type) == (True, "=late", "s")
    assert (after.auto_filter.ref, after.row_dimensions[6].hidden) == ("B3:I7", True)


def test_a_text_that_looks_like_excels_escape_is_decoded_once(rich):
    texts = ["=late", "a_x000D_b", "cold\r\nroom"]
    assert list(zsc.read_texts(rich)) == zsc.read_texts(label(rich)).labels("predicted") == texts


def test_chosen_rows_keep_their_links_and_number_formats(rich, tmp_path):
    zsc.write_labelled(zsc.read_texts(rich).sample(3), [zsc.Prediction()] * 3, tmp_path / "some.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "some.xlsx").active

    assert (sheet["A4"].value, sheet["A4"].hyperlink.target) == ("Open", "https://example.org/6")
    assert [cell.number_format for cell in sheet["B"][1:]] == ["000", "000", "0.0"]
    assert sheet["D4"].value == timedelta(hours=36)
    assert b'<xf numFmtId="14"' in parts_of(tmp_path / "some.xlsx")["xl/styles.xml"]


def test_a_duration_goes_to_csv_as_a_spreadsheet_shows_it(rich, grid):
    assert [row[3] for row in grid(label(rich, "out.csv"))[1:]] == ["36:00:00"] * 3


def test_an_excel_table_grows_to_hold_the_new_columns(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        columns = [{"header": "id"}, {"header": "text"}]
        book.add_worksheet().add_table("A1:B3", {"data": [[1, "late"], [2, "cold"]], "columns": columns})

    [table] = openpyxl.load_workbook(label(tmp_path / "a.xlsx")).active.tables.values()

    assert (table.ref, table.autoFilter.ref) == ("A1:D3", "A1:D3")
    assert table.column_names == ["id", "text", "predicted", "confidence"]


def test_further_header_rows_and_totals_keep_the_labels_on_their_rows(workbook):
    path = workbook(Data=[["text", "paid"], [None, "EUR"], ["late", 1], [], ["cold", 2], ["Total", "=SUM(B3:B5)"]])

    sheet = openpyxl.load_workbook(label(path)).active

    assert [cell.value for cell in sheet["C"]] == ["predicted", None, "late", None, "cold", None]


def test_a_sheet_without_a_header_gets_none(workbook):
    sheet = openpyxl.load_workbook(label(workbook(Data=[["late again"], ["cold room"]]), header_rows=0)).active
    assert list(sheet.values) == [("late again", "late again", 0.5), ("cold room", "cold room", 0.5)]


@pytest.mark.parametrize("top", [[], [["Guest survey"], []], [[7]]])
@pytest.mark.parametrize(("top_k", "name"), [(1, None), (2, None), (1, "topic")])
def test_a_sheet_without_a_header_can_be_audited_and_corrected(workbook, tmp_path, top, top_k, name):
    book = workbook(Data=[*top, [8, "The bus was late"], [9, "The room was cold"]])
    texts = zsc.read_texts(book, "column_2", header_rows=0)
    rankings = {"The bus was late": [("bus", 0.75), ("room", 0.25)], "The room was cold": [("room", 0.6), ("bus", 0.4)]}
    predictions = [
        zsc.Prediction(*ranking[0], labels=ranking[0][:1], ranking=ranking) if ranking else zsc.Prediction()
        for ranking in map(rankings.get, texts)
    ]
    zsc.write_labelled(texts, predictions, path := tmp_path / "out.xlsx", top_k=top_k, output_column=name)

    labelled = zsc.LabelledFile(path, output_column=name)
    assert (labelled.predicted[-2:], labelled.confidence[-2:]) == (["bus", "room"], [0.75, 0.6])
    assert labelled.draw(5, tmp_path / "sample.csv") == 2

    book = openpyxl.load_workbook(path)
    book.active.cell(book.active.max_row, 3, "heating")
    book.save(path)
    assert zsc.read_examples(path) == [("The room was cold", "heating")]


@pytest.mark.parametrize(
    "rows", [[["note", "kind", "score"], ["Late", "bus", 0.5]], [["Late", "bus", 4], ["Cold", "room", 1]]]
)
def test_other_numbers_in_the_last_column_are_no_confidences(workbook, rows):
    with pytest.raises(ZscError, match="has no labels from zsc"):
        zsc.LabelledFile(workbook(Data=rows))


def test_macros_stay_only_under_the_name_xlsm(tmp_path):
    (tmp_path / "macros.bin").write_bytes(b"macros")
    with xlsxwriter.Workbook(tmp_path / "a.xlsm") as book:
        book.add_worksheet().write_column("A1", ["text", "late"])
        book.add_vba_project(str(tmp_path / "macros.bin"))

    assert parts_of(label(tmp_path / "a.xlsm", "b.xlsm"))["xl/vbaProject.bin"] == b"macros"
    with pytest.warns(ZscWarning, match=r"end the output's name in \.xlsm"):
        parts = parts_of(label(tmp_path / "a.xlsm", "b.xlsx"))
    assert "xl/vbaProject.bin" not in parts
    assert b"macroEnabled" not in parts["[Content_Types].xml"]


def test_a_far_cell_with_only_a_format_adds_no_columns(tmp_path, grid):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "late"])
        for far in ("XFD2", "A1048576"):
            sheet.write_blank(far, None, book.add_format({"bold": True}))

    assert grid(label(tmp_path / "a.xlsx")) == [["text", "predicted", "confidence"], ["late", "late", 0.5]]


def test_the_input_is_never_written_over(rich):
    before = rich.read_bytes()
    with pytest.raises(ZscError, match="also an input"):
        label(rich, rich.name)
    assert rich.read_bytes() == before


def test_a_failure_while_labelling_is_not_blamed_on_the_workbook(rich, toy, tmp_path):
    texts = zsc.read_texts(rich)
    classifier = toy(settings={"scorer": "faulty"}).fit(texts)

    with pytest.raises(zsc.PartError):
        zsc.write_labelled(texts, classifier.stream(texts), tmp_path / "out.xlsx")
