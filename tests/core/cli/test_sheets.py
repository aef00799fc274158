from pathlib import Path

import openpyxl
import pytest

SHEETS = {
    # Left to itself, zsc would take the first sheet with the right header.
    "Old": "label,text\nred,loan\nblue,goal",
    "Classes": "label\nsport\nmoney",
    "Tickets": "text\na late goal",
    "Checked": "text,label\na late goal,money",
}


@pytest.fixture
def run_on(zsc_command, toy_flags):
    Path("in.csv").write_text(SHEETS["Tickets"])
    book = openpyxl.Workbook()
    for title, text in SHEETS.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save("book.xlsx")
    return lambda file, sheets, *flags: zsc_command(
        "run", file, *toy_flags, "--labels-file", "book.xlsx", *(f"--sheet={name}" for name in sheets), *flags
    )


@pytest.mark.parametrize(("file", "sheets"), [("in.csv", ["classes"]), ("book.xlsx", ["Tickets", "Classes"])])
def test_each_use_of_a_workbook_reads_the_sheet_that_is_named_for_it(run_on, file, sheets):
    assert run_on(file, sheets).stdout.splitlines()[1:] == ["a late goal,sport,0.7311"]
    assert run_on(file, [*sheets, "Checked"], "--examples", "book.xlsx").stdout.endswith("a late goal,money,1.0\n")


@pytest.mark.parametrize(
    ("file", "sheets", "message"),
    [
        ("in.csv", ["Classes", "May"], "No input is a workbook with the sheet 'May'"),
        ("in.csv", ["Classes", "Checked"], "No input is left to read the sheet 'Checked'"),
        ("book.xlsx", ["Tickets"], "Give --sheet once for each"),
        ("book.xlsx", [], "Give --sheet once for each"),
    ],
)
def test_names_that_do_not_match_the_uses_are_refused(run_on, file, sheets, message):
    assert message in run_on(file, sheets).stderr
