import pytest

from zsc import ZscError
from zsc.files.fields import Field, text_of
from zsc.files.formats.reading import open_table
from zsc.files.layout.text_columns import text_fields
from zsc.files.table import Table

LONG = "The parcel came late again"


def table(columns, *rows):
    return Table("a.csv", columns, lambda: map(list, rows))


def text_columns(table, requested=()):
    return [field.column for field in text_fields(table, requested)]


def test_a_column_is_found_regardless_of_case_and_padding():
    assert table(["id", " Body\u00a0"]).column("BODY") == 1
    assert text_columns(table(["body", "Body"]), ["Body", "body"]) == [1, 0]


def test_an_unknown_column_gets_the_choices_and_the_flag():
    with pytest.raises(ZscError, match=r"Did you mean 'body'\? Give `column` one of its columns: 'id', 'body'"):
        table(["id", "body"]).column("bdy", "label__column")


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        (["body", " TEXT "], [[LONG, "hi"]]),
        (["name", "body", "when", "link"], [["Al Smith", LONG, "1 March 2024 10:00", "https://a.example/b/c/d"]]),
        (["id", "query", "status"], [["AB12", "shoes", "open"], ["AB13", "red hat", "open"]]),
        (["城市", "评论"], [["北京", "包裹到得太晚了而且盒子破了"]]),
        (["label", "body", "zsc_predicted"], [["card is not working", LONG, "card is not working"]]),
    ],
)
def test_the_text_column_is_the_named_or_the_plainly_textual_one(columns, rows):
    assert text_columns(table(columns, *rows)) == [1]


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [
        (["id", "subject", "body"], [[1, LONG, LONG]], "could hold the texts: 'subject', 'body'"),
        (["text", "Text"], [[LONG, LONG]], "could hold the texts: 'text', 'Text'"),
        (["text", "text"], [[LONG, LONG]], "2 columns named 'text'"),
        (["id", "status"], [[1, "open"], [2, "open"]], r"No column .*`text_columns`.*'id', 'status'"),
    ],
)
def test_an_unclear_text_column_is_an_error(columns, rows, message):
    with pytest.raises(ZscError, match=message):
        text_columns(table(columns, *rows))


def test_a_rows_text_joins_the_cells_that_hold_something():
    row = ["Late", None, " ", float("nan"), 7, "half \ud83d"]
    assert text_of(row, [Field("", at) for at in range(6)]) == "Late 7 half \\ud83d"
    assert text_of(row, [Field("", at) for at in (1, 2, 3)]) == ""


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_row_is_named_as_a_spreadsheet_numbers_it(file, workbook, kind):
    rows = [[], ["May"], [], ["id", "text"], [], [1, "a late\ngoal"], [2, "a loan"], [], [], [3, "a match"]]
    lines = "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    table = open_table(workbook(one=rows) if kind == "xlsx" else file("in.csv", lines))

    assert [table.place(position).split()[1] for position in range(3)] == ["6", "7", "10"]
