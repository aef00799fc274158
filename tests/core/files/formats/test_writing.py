import errno
import os
import sys

import pytest

import zsc
from zsc import ZscError
from zsc.files.destination import check_destination
from zsc.files.formats.reading import open_table
from zsc.files.formats.writing import write_table
from zsc.files.sheets.answers import answer_names
from zsc.files.table import Table

ADDED = {"predicted": str, "confidence": float}
SUFFIXES = [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"]


def labelled(table):
    return (["café", 0.5] for _ in table.rows())


def test_csv_keeps_its_separator_and_opens_in_excel(file, tmp_path):
    table = open_table(file("a.csv", "id;text\n007;a, b\n"))
    write_table(tmp_path / "B.CSV", table, ADDED, labelled(table))
    assert (tmp_path / "B.CSV").read_bytes() == "\ufeffid;text;predicted;confidence\r\n007;a, b;café;0.5\r\n".encode()


def test_tsv_becomes_csv_with_commas(file, convert):
    assert convert(file("a.tsv", "id\ttext\n1\ta\n"), "b.csv").read_text("utf-8-sig") == "id,text\n1,a\n"


def test_standard_output_gets_plain_csv(file, capsysbinary):
    table = open_table(file("a.csv", 'text\n"a\rb"\n'))
    write_table(None, table, ADDED, labelled(table))
    assert capsysbinary.readouterr().out == 'text,predicted,confidence\n"a\rb",café,0.5\n'.encode()


def test_formulas_are_neutralised_and_counted_unless_verbatim(tmp_path, grid):
    formulas = ["=1+1", "+A1", "-2+A3", "@SUM(A1)", "\t=1", " =1"]
    harmless = ["-5", "+1.5e-3", "-1.234,5", "-5%", "-", "a=b"]
    rows = [[cell] for cell in formulas + harmless]
    table, path = Table("a", ["=text"], lambda: iter(rows)), tmp_path / "a.csv"

    assert write_table(path, table, {}, [[]] * len(rows)) == 7
    assert grid(path) == [["'=text"], *([f"'{cell}"] for cell in formulas), *([cell] for cell in harmless)]
    assert write_table(path, table, {}, [[]] * len(rows), verbatim=True) == 0
    assert grid(path) == [["=text"], *rows]


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("b.csv", "a,a,a_2,text"),
        ("b.xlsx", "a,a,a_2,text"),
        ("b.jsonl", "a,a_3,a_2,text"),
        ("b.parquet", "a,a_3,a_2,text"),
    ],
)
def test_repeated_headers_lose_no_cell(file, convert, grid, name, header):
    assert grid(convert(file("a.csv", "a,a,a_2,text\n1,2,3,4\n"), name)) == [header.split(","), list("1234")]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_half_an_emoji_can_be_written(file, convert, grid, suffix):
    written = convert(file("a.jsonl", r'{"text": "cut \ud83d"}'), f"b{suffix}")
    assert grid(written)[1] == ["cut \ud83d" if suffix == ".jsonl" else r"cut \ud83d"]


@pytest.mark.parametrize(
    ("columns", "prefix"),
    [(["text"], ""), ([" Confidence"], "zsc_"), (["predicted", "zsc_predicted"], "zsc_zsc_")],
)
def test_added_names_step_aside_together(columns, prefix):
    assert list(answer_names(Table("a", columns, lambda: iter([])), None, 1)) == [
        f"{prefix}predicted",
        f"{prefix}confidence",
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "full")], ids=["interrupt", "full"])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(file, tmp_path, suffix, failure):
    path = file(f"out{suffix}", "old")

    def rows():
        yield []
        raise failure

    with pytest.raises(type(failure)):
        write_table(path, Table("a", ["text"], lambda: iter([["a"]])), {}, rows())
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent/b.csv", "there is no folder"),
        (".", "it is a folder"),
        ("a.csv", "also an input"),
        pytest.param("b" * 300 + ".csv", "Cannot write", id="long"),
    ],
)
def test_a_bad_output_path_is_refused(file, tmp_path, name, message):
    path = file("a.csv", "text\na\n")
    with pytest.raises(ZscError, match=message):
        check_destination(tmp_path / name, [tmp_path / "absent.csv", path])


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_through_a_link(file, tmp_path, link):
    path = file("a.csv", "text\na\n")
    link(path, tmp_path / "b.csv")
    with pytest.raises(ZscError, match="also an input"):
        check_destination(tmp_path / "b.csv", [path])


def test_a_file_redirected_to_standard_input_is_an_input(file, piped, monkeypatch):
    path, dash = file("a.csv", "text\na\n"), piped("")
    with path.open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        with pytest.raises(ZscError, match="also an input"):
            check_destination(path, [dash])


def test_checking_a_good_path_changes_nothing(file, tmp_path):
    path = file("report.html", "old")
    check_destination(path, [], overwrite=True)
    check_destination(tmp_path / "new.html", [])
    assert [(found, found.read_text()) for found in tmp_path.iterdir()] == [(path, "old")]


def test_thousands_of_columns_of_one_name_are_numbered_in_turn(file, convert, grid):
    path = file("a.csv", "text" + ",note" * 15_000 + "\nlate" + ",1" * 15_000)
    assert grid(convert(path, "a.json"))[0] == ["text", "note", *(f"note_{number}" for number in range(2, 15_001))]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [([zsc.Prediction()], "differ in length"), ([zsc.Prediction()] * 3, "differ in length"), ("ab", "no confidence")],
)
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_predictions_that_do_not_match_the_texts_are_refused(file, tmp_path, suffix, predictions, message):
    with pytest.raises(ZscError, match=message):
        zsc.write_labelled(zsc.read_texts(file("a.txt", "one\ntwo\n")), predictions, tmp_path / f"b{suffix}")
    assert not (tmp_path / f"b{suffix}").exists()
