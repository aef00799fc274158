import gc
import subprocess
import sys
import tempfile
import tracemalloc

import pytest

from zsc import ZscError
from zsc.files import limits
from zsc.files.formats.reading import open_table
from zsc.files.source import ReadOptions


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello there, how are you", "Fine, thanks"],
        ["Late, again", "Broken, again", "Slow, again"],
        ['"An open quote', "a;b", "text", "Call, text, or email me"],
        ["Just the one"],
    ],
)
def test_plain_lines_are_all_texts(file, piped, grid, lines):
    content = "\r\n\r\n".join(lines)
    expected = [["text"], *([line] for line in lines)]
    assert grid(file("a.txt", content)) == expected
    assert grid(piped(content)) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,text\n1,hello\n", [["id", "text"], ["1", "hello"]]),
        ("id;body\n1;hello\n", [["id", "body"], ["1", "hello"]]),
        ("Text\nhello, you\n", [["Text"], ["hello, you"]]),
        ('{"text": "hello"}\n', [["text"], ["hello"]]),
    ],
)
def test_a_piped_table_is_told_by_its_header(piped, grid, content, expected):
    assert grid(piped(content)) == expected


def test_a_column_that_was_asked_for_marks_a_piped_header(piped, grid):
    assert grid(piped("body\nhello\n"), expect=["body"]) == [["body"], ["hello"]]


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_binary_formats_can_be_piped(file, convert, piped, grid, name):
    content = convert(file("a.csv", "text\nhello\n"), name).read_bytes()
    assert grid(piped(content)) == [["text"], ["hello"]]


def test_a_pipe_is_read_twice_and_its_copy_removed(piped, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    table = open_table(piped("one\ntwo\n"))
    assert list(table.rows()) == list(table.rows()) == [["one"], ["two"]]
    del table
    gc.collect()
    assert list(tmp_path.iterdir()) == []


def test_json_lines_have_the_keys_of_every_line(file, grid):
    path = file("a.jsonl", '{"text": "a\u2028b", "n": 1}\n\n{"tags": [1], "text": null}\n')
    assert grid(path) == [["text", "n", "tags"], ["a\u2028b", 1, None], [None, None, [1]]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2, is not a valid JSON object"),
        ("a.json", '[{"text": "a"}', "closing ] is missing"),
        ("a.jsonl", '{"text": "a", "text": "b"}', "'text' is repeated"),
        pytest.param("a.jsonl", "[" * 100_000, "line 1", id="nesting"),
        ("a.jsonl", "\n", "it is empty"),
        ("a.txt", "\n", "it is empty"),
        ("a.xlsx", "text\na\n", "not an xlsx workbook"),
        ("a.parquet", "text\na\n", "not a Parquet file"),
        ("a.xls", "anything", r"\.xls is not a known format"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(file, name, content, message):
    with pytest.raises(ZscError, match=message):
        open_table(file(name, content))


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(ZscError, match="a folder with no text files"):
        open_table(tmp_path)
    with pytest.raises(ZscError, match=r"Cannot read .*absent\.csv"):
        open_table(tmp_path / "absent.csv")


def test_only_a_workbook_has_sheets(file):
    with pytest.raises(ZscError, match="Leave out `sheet`"):
        open_table(file("a.csv", "text\na\n"), ReadOptions(sheet="Data"))


def test_too_many_columns_are_refused(file, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 2)
    with pytest.raises(ZscError, match="limit of 2 columns"):
        open_table(file("a.csv", "a,b,text\n1,2,3\n"))


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_a_file_streams_through_in_little_memory(file, convert, suffix):
    path = convert(file("a.csv", "id,text\n" + f"1,{'word ' * 400}\n" * 4000), f"b{suffix}")
    tracemalloc.start()
    convert(path, f"c{suffix}")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 3


def test_the_format_libraries_load_only_when_used():
    code = "import sys, zsc.cli; print({'openpyxl', 'pandas', 'pyarrow', 'xlsxwriter'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
