import pytest

from zsc import ZscError
from zsc.files import limits
from zsc.files.source import ReadOptions

ROWS = [["007", "Late, and the café was shut"], ["NA", "Please refund me; now"]]
CLEAN = 'id,NAME\n007,"Late, and the café was shut"\nNA,Please refund me; now\n'
SEMICOLONS = 'id;NAME\n007;Late, and the café was shut\nNA;"Please refund me; now"\n'
TABS = "id\tNAME\n007\tLate, and the café was shut\nNA\tPlease refund me; now\n"
SAVED = {
    "clean": CLEAN,
    "mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": SEMICOLONS,
    "tabs": TABS,
    "pipes": TABS.replace("\t", "|"),
    "declared": "sep=;\n" + SEMICOLONS,
    "empty rows": "\n" + CLEAN.replace("\nNA", "\n,\n  \nNA") + "\n\n",
    "title": "Tickets\n" + CLEAN,
    "padded title": "Tickets,\n,\n" + CLEAN,
    "title with a comma": "Tickets, March\n\n" + SEMICOLONS,
    "notes": "# Source: desk\nExported:,2024-03-01\n" + CLEAN,
}


@pytest.mark.parametrize("name", ["text", "comment"])
@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_saved_reads_as_the_clean_one(file, grid, form, name):
    assert grid(file("A.CSV", SAVED[form].replace("NAME", name))) == [["id", name], *ROWS]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_excels_unicode_text_is_a_table_whatever_encoding_is_named(file, grid, name, encoding):
    path = file(name, ("\ufeff" + TABS).encode(encoding))
    assert grid(path, ReadOptions(encoding="cp1252")) == [["id", "NAME"], *ROWS]


def test_other_encodings_are_named_by_the_user(file, grid):
    path = file("a.csv", ("text\n" + "plain\n" * 5000 + "café\n").encode("cp1252"))
    with pytest.raises(ZscError, match=r"line 5002, is not utf-8 text.*encoding="):
        grid(path)
    assert grid(path, ReadOptions(encoding="cp1252"))[-1] == ["café"]
    with pytest.raises(ZscError, match="no text encoding named 'ansi-x'"):
        grid(path, ReadOptions(encoding="ansi-x"))


@pytest.mark.parametrize("name", ["text", "review", "What went wrong, if anything?"])
def test_one_column_keeps_its_commas_and_semicolons(file, grid, name):
    texts = ["Good, but slow", "Call, text, or email; any", '"Great" he said, twice', "Costs 1,200", "Fine", "Meh"]
    path = file("a.csv", "\n".join([name, *texts, '"Quoted, in full"']))
    assert grid(path) == [[name], *([text] for text in texts), ["Quoted, in full"]]


def test_one_column_with_a_comma_in_every_text(file, grid):
    assert grid(file("a.csv", "review\nGood, slow\nBad, quick\n")) == [["review"], ["Good, slow"], ["Bad, quick"]]


def test_rows_with_an_empty_text_stay(file, grid):
    assert grid(file("a.csv", 'text\na\n""\n\n  \nb\n')) == [["text"], ["a"], [""], ["b"]]
    assert grid(file("a.csv", "id,text\n1,\n2\n")) == [["id", "text"], ["1", ""], ["2", ""]]


@pytest.mark.parametrize(
    "rows",
    [
        [["type", "body"], ["text", "hello"], ["image", "a cat"]],
        [["", "type", "body"], ["0", "text", "hello"], ["1", "image", "a cat"]],
        [["review"], *[["good"]] * 10, ["text"], ["bad"]],
    ],
)
def test_a_cell_that_says_text_is_no_header(file, grid, rows):
    assert grid(file("a.csv", "\n".join(map(",".join, rows)))) == rows


def test_a_title_may_be_the_columns_name(file, grid):
    assert grid(file("a.csv", "Notes\nid,notes\n1,a\n"), expect=["notes"]) == [["id", "notes"], ["1", "a"]]


def test_headings_that_group_columns_are_left_out(file, grid):
    path = file("a.csv", "Who,,What,\nid,name,note,sum\n1,Al,late,5\n")
    assert grid(path) == [["id", "name", "note", "sum"], ["1", "Al", "late", "5"]]


@pytest.mark.parametrize("name", ["review", "What did you think?"])
def test_a_title_over_one_column_is_not_its_name(file, grid, name):
    assert grid(file("a.csv", f"March report\n\n{name}\nIt came late\n")) == [[name], ["It came late"]]


def test_spaces_after_separators_go_only_when_every_row_has_them(file, grid):
    assert grid(file("a.csv", 'id, text\n1, "a, b"\n2, c\n'))[1:] == [["1", "a, b"], ["2", "c"]]
    assert grid(file("a.csv", "id , text\n1,a\n2, c\n"))[1:] == [["1", "a"], ["2", " c"]]


def test_a_separator_closing_every_row_is_no_surplus(file, grid):
    assert grid(file("a.csv", "id,text\n1,a,\n2,b,\n")) == [["id", "text"], ["1", "a"], ["2", "b"]]


def test_unquoted_tsv_may_begin_a_text_with_a_quotation(file, grid):
    assert grid(file("a.tsv", 'text\tid\n"Hi" he said\t1\nb\t2\n'))[1:] == [['"Hi" he said', "1"], ["b", "2"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,a\n2,"open\n3,c\n', "line 3, has a quote that is not closed"),
        ('id,text\n1,"open\n2,b\n3,"c"\n', "line 2, has a quote that is not closed"),
        ('Title\nid,text\n1,"open\n', "line 3, has a quote that is not closed"),
        ('id,"text\n1,a\n', "line 1, has a quote that is not closed"),
        ('"text\na\n', "line 1, has a quote that is not closed"),
        ('text\na\n"open\nb\n', "line 3, has a quote that is not closed"),
        ('id,text\n1,"a\nb"\n2,c, d\n', "line 4, has 3 fields where the header has 2"),
        ("id,text,note\n1,a,\n2,b, c,\n", "line 3, has 4 fields"),
        ("id,text\n", "a header and no rows"),
        ("\n \n", "it is empty"),
        (b"", "it is empty"),
        ("id,text\n1,a\n".encode("utf-16-le"), "encoding='utf-16-le'"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(file, grid, content, message):
    with pytest.raises(ZscError, match=message):
        grid(file("a.csv", content))


def test_long_cells_are_read_up_to_the_limit(file, grid):
    assert grid(file("a.csv", "id,text\n1," + "x" * 200_000))[1] == ["1", "x" * 200_000]
    with pytest.raises(ZscError, match="line 2, is over the limit"):
        grid(file("a.csv", "id,text\n1," + "x" * limits.CELL_CHARACTERS))


def test_a_header_that_starts_with_a_hash_is_no_comment(file, grid):
    assert grid(file("a.csv", "# of items,note\nfew,late\nmany,wet\n"))[0] == ["# of items", "note"]
    assert grid(file("a.csv", "# Source: desk\nnote\nlate\n")) == [["note"], ["late"]]


def test_a_cell_that_says_text_does_not_make_its_row_the_header(file, grid):
    rows = [["message", "channel"], ["The bank is shut", "email"], ["The team won the match", "text"], ["Hi", "email"]]
    content = "message,channel\nThe bank is shut,email\n,\nThe team won the match,text\nHi,email\n"

    assert grid(file("a.csv", content)) == rows


def test_records_above_a_header_are_not_taken_for_a_title(file, grid):
    with pytest.raises(ZscError, match=r"Row 4 .* may be records"):
        grid(file("a.csv", "1,bank loans\n2,cup final\n\nid,text\n3,sports news\n"))
    assert grid(file("a.csv", "Report,News\nOwner,Al\n\nid,text\n3,cup\n")) == [["id", "text"], ["3", "cup"]]


def test_rows_above_the_header_that_may_be_data_need_a_choice(file, grid):
    path = file("a.csv", "query\nbank loans\ncup final\ntext\nsports news\n")

    with pytest.raises(ZscError, match=r"(?s)from 'query' on, may be records.*`text_columns`.*header_rows=0"):
        grid(path)
    assert len(grid(path, expect=["query"])) == 5
    assert grid(path, expect=["text"]) == [["text"], ["sports news"]]
