import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zsc
from zsc.files.cells import Literal, with_apostrophe, without_apostrophe

HARMLESS = [
    *("+44 20 7946 0000", "+1 (555) 010-9999", "+44(0)20 7946 0000", "-0,50 €", "-$5", "-5 °C", "-1e5", "-10 m2", "+1"),
    *("@shop", "@user123", "@bob12 thanks!", "@shop (London) is closed!!", "- late again (3 days)", "- Q3 was slow"),
    *("--", "-2+3", "+/- 5%", '- he said "no"', "-\n- two\n- points", "@shop see http://example.com/a1b2c3", "a=b"),
]
RUNNABLE = [
    *("=refund", "=1+1", " =1", "\t=1", "\r=1", "@SUM(1)", '+HYPERLINK("http://x")', '+HYPERLINK ("http://x")'),
    *("-cmd|' /C calc'!A0", "-2+3+cmd|x", "+A1", "-a1*2", "+$B$2", "-1+A1:B2", "+Sheet1!A1", "-A:A", "+LOG10(5)"),
    *("+'file:///x'#$a.A1", "+[book]Sheet!name", "-CHAR (65)", "+\nSUM(1)", "+ПОИСК(1)"),
]


def test_only_what_could_run_gains_an_apostrophe():
    assert [with_apostrophe(cell) for cell in HARMLESS] == HARMLESS
    assert [with_apostrophe(cell) for cell in RUNNABLE] == [f"'{cell}" for cell in RUNNABLE]


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@ A1(|", max_size=6))
def test_any_text_survives_csv(text):
    written = with_apostrophe(Literal(text)).encode()
    assert without_apostrophe(written.decode()) == text


def relabelled(path, name):
    texts = zsc.read_texts(path)
    zsc.write_labelled(texts, [zsc.Prediction()] * len(texts), path.with_name(name))
    return path.with_name(name)


def test_csv_comes_back_as_it_was_and_the_changes_are_counted(file, grid, capsys):
    path = file("a.csv", "text,phone,sum\n@shop hi,+44 20 7946 0000,\"-0,50 €\"\n=refund,'+1,'=1\n")

    written = relabelled(path, "b.csv")

    assert [row[:3] for row in grid(written)[1:]] == [
        ["@shop hi", "+44 20 7946 0000", "-0,50 €"],
        ["'=refund", "'+1", "'=1"],
    ]
    assert "before one cell" in capsys.readouterr().err
    assert list(zsc.read_texts(written)) == ["@shop hi", "=refund"]


@pytest.mark.parametrize("suffix", ["json", "jsonl", "parquet", "xlsx", "csv", "tsv"])
def test_an_apostrophe_outside_csv_belongs_to_the_text(file, suffix):
    texts = ["'=refund", "''=é", "'@shop", "=refund", "'tis"]
    path = file("a.json", json.dumps([{"text": text} for text in texts]))

    assert list(zsc.read_texts(path)) == texts
    assert list(zsc.read_texts(relabelled(path, f"b.{suffix}"))) == texts


def test_nested_members_and_lines_keep_their_apostrophes_too(file):
    assert list(zsc.read_texts(file("a.jsonl", '{"a": {"body": "\'=refund"}}\n'), "a.body")) == ["'=refund"]
    assert list(zsc.read_texts(file("a.txt", "'=refund\n"))) == ["'=refund"]
