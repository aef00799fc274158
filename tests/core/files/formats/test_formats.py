"""The same texts, in each form that a user may bring."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import pytest

import zsc
from zsc import ZscError, ZscWarning
from zsc.files import limits

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")

TEXTS = ["The lift was out of order, all week", "Our room faced the café", "Breakfast ran out before nine"]
RECORDS = [{"stay": number, "words": text} for number, text in enumerate(TEXTS)]
FORMS = {
    "csv": "When,How was your stay?\n" + "".join(f'2025-01-05,"{text}"\n' for text in TEXTS),
    "tsv": "stay\twords\n" + "".join(f"7\t{text}\n" for text in TEXTS),
    "json": json.dumps(RECORDS, indent=1) + "\n",
    "jsonl": "".join(f"{json.dumps(record)}\n" for record in RECORDS),
    "txt": "\n".join(TEXTS) + "\n",
}


def zipped(content, name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize("form", FORMS)
def test_a_format_is_told_by_its_name_or_by_its_content(file, piped, form):
    for path in (file(f"a.{form}", FORMS[form]), file("a.txt", FORMS[form]), piped(FORMS[form])):
        assert list(zsc.read_texts(path)) == TEXTS


@pytest.mark.parametrize("form", FORMS)
def test_a_compressed_file_reads_as_the_plain_one(file, form):
    content = FORMS[form].encode()
    packed = {"gz": gzip.compress(content), "bz2": bz2.compress(content), "xz": lzma.compress(content)}

    for suffix, data in (packed | {"zip": zipped(content, f"a.{form}")}).items():
        assert list(zsc.read_texts(file(f"a.{form}.{suffix}", data))) == TEXTS
        with pytest.raises(ZscError, match="cannot be unpacked"):
            zsc.read_texts(file(f"cut.{form}.{suffix}", data[:-12]))


@pytest.mark.parametrize("form", FORMS)
def test_a_markdown_fence_is_no_part_of_the_file(file, form):
    assert list(zsc.read_texts(file(f"a.{form}", f"\n```{form}\n{FORMS[form]}```\n\n"))) == TEXTS


def test_a_fence_within_a_text_stays(file):
    assert list(zsc.read_texts(file("a.csv", '```\ntext\n"Run\n```\n\nthis"\n```'))) == ["Run\n```\n\nthis"]
    with pytest.raises(ZscError, match="does not end with one"):
        zsc.read_texts(file("a.txt", "```\nlate\n```\nHope this helps!\n"))


@pytest.mark.parametrize(
    "content",
    [TEXTS, {"stays": RECORDS}, {"text": TEXTS}, {"id": dict(enumerate("123")), "text": dict(enumerate(TEXTS))}],
)
def test_json_may_be_a_list_of_strings_a_list_under_a_key_or_columns(file, content):
    assert list(zsc.read_texts(file("a.json", json.dumps(content)))) == TEXTS


@pytest.mark.parametrize("content", [list(enumerate(TEXTS)), {"a": RECORDS[0], "b": RECORDS[1]}])
def test_json_of_another_shape_is_refused(piped, content):
    with pytest.raises(ZscError, match="zsc reads a list of objects"):
        zsc.read_texts(piped(json.dumps(content)))


def test_a_json_array_on_one_line_may_be_longer_than_a_text_may(file, monkeypatch):
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 100_000)

    assert list(zsc.read_texts(file("a.json", json.dumps(RECORDS * 2000)))) == TEXTS * 2000
    with pytest.raises(ZscError, match="If it holds the list of records, save that list alone"):
        zsc.read_texts(file("a.json", json.dumps({"stays": RECORDS * 2000})))


@pytest.mark.parametrize("depth", [101, 700, 50_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_deep_json_is_refused_with_its_line_and_the_limit(file, depth, opening, closing):
    with pytest.raises(ZscError, match=r"line 2, .* limit of 100 levels"):
        zsc.read_texts(file("a.jsonl", f'{{"text": "a"}}\n{{"text": "b", "x": {opening * depth}1{closing * depth}}}'))


def test_the_format_can_be_stated(file):
    assert list(zsc.read_texts(file("a.dat", FORMS["csv"]), format="csv")) == TEXTS
    assert list(zsc.read_texts(file("a.csv", "text\na,b\n"), format="lines")) == ["text", "a,b"]
    with pytest.raises(ZscError, match="`format`"):
        zsc.read_texts(file("a.dat", FORMS["csv"]))


def test_lines_that_may_be_a_table_name_the_flag(piped):
    with pytest.raises(ZscError, match=r"format='csv'.*format='lines'"):
        zsc.read_texts(piped("".join(f"{number},The lift was out of order\n" for number in range(5))))


def test_a_single_mail_is_one_text(file, grid):
    path = file("a.EML", "Subject: Lift\nContent-Transfer-Encoding: base64\n\nSXQgaXMgb3V0\n")
    assert grid(path) == [["file", "text"], ["a.EML", "Subject: Lift\n\nIt is out"]]


def test_a_folder_has_a_text_in_each_file(file, grid, tmp_path):
    (tmp_path / "may").mkdir()
    contents = {"10.txt": "ten\nlines\n", "2.TXT": "\ufefftwo", "may/a.md": "```\ncode\n```", "none.txt": ""}
    for name, content in (contents | {".DS_Store": "\0\0", "logo.png": "x"}).items():
        file(name, content)

    with pytest.warns(ZscWarning, match=r"get no label.*'logo\.png'\.$"):
        rows = grid(tmp_path)

    assert rows == [
        ["file", "text"],
        ["2.TXT", "two"],
        ["10.txt", "ten\nlines"],
        ["may/a.md", "```\ncode\n```"],
        ["none.txt", ""],
    ]


@pytest.mark.parametrize("text_first", [True, False])
@pytest.mark.parametrize("last", ['A screen of 15"', 'The 15" screen', "No quote"])
def test_a_quote_in_a_tsv_file_without_quoting_joins_no_rows(file, capsys, text_first, last):
    texts = ['"Best in town, they said', "It was not", last]
    lines = [f"{text}\tn" if text_first else f"n\t{text}" for text in ["text", *texts]]

    assert list(zsc.read_texts(file("a.tsv", "\n".join(lines)))) == texts
    assert "are each a whole row" in capsys.readouterr().err


def test_rows_that_a_quote_may_have_joined_need_a_choice(file):
    path = file("a.csv", 'id,text\n1,"Best\n2,no\n3,A 15"\n')
    with pytest.raises(ZscError, match=r"(?s)Lines 2 to 4 .*format='csv'"):
        zsc.read_texts(path)
    assert list(zsc.read_texts(path, format="csv")) == ["Best\n2,no\n3,A 15"]


@pytest.mark.parametrize("content", ['text\n"Hello\nThanks, order 15"\n', 'id,text\n1,"Hello\nThanks, order 15"\n'])
def test_a_quoted_text_may_end_in_a_number(file, content):
    assert list(zsc.read_texts(file("a.csv", content))) == ["Hello\nThanks, order 15"]


@pytest.mark.parametrize(
    ("name", "top", "gap"), [("a.csv", "text,n\n", "\n"), ("a.csv", "text,n\n", ",\r\n"), ("a.txt", "", "\n")]
)
def test_the_blank_lines_that_end_a_file_are_not_read_again(file, name, top, gap):
    path = file(name, f"{top}first\n{gap * 3000}second\n{gap * 150_000}")
    texts = zsc.read_texts(path)
    # Reading this byte would be an error.
    path.write_bytes(path.read_bytes()[:-1] + b"x")
    assert list(texts) == ["first", "second"]


def test_a_table_far_below_the_top_is_not_called_empty(file):
    with pytest.raises(ZscError, match="first 100 rows"):
        zsc.read_texts(file("a.csv", "\n" * 200 + "text\nlate\n"))


def test_records_that_share_hardly_any_keys_are_refused_at_a_limit(file):
    lines = [json.dumps({"text": "late", f"key {number}": 1}) for number in range(1500)]
    assert len(zsc.read_texts(file("a.jsonl", "\n".join(lines[:300])))) == 300
    with pytest.raises(ZscError, match=r"1,501 different keys.*limit of 2,000,000"):
        zsc.read_texts(file("a.jsonl", "\n".join(lines)))


@pytest.mark.parametrize(
    "content",
    [
        {"message": "The request went through", "data": {"stays": RECORDS}},
        {"users": [{"name": "Al"}] * len(TEXTS), "stays": [{"comment": text} for text in TEXTS]},
        {"source": "the survey of March", "responses": TEXTS},
    ],
)
def test_the_list_is_found_within_a_servers_reply(file, capsys, content):
    assert list(zsc.read_texts(file("a.json", json.dumps(content)))) == TEXTS
    assert "taken from the list" in capsys.readouterr().err


def test_several_lists_of_texts_need_a_choice(file):
    path = file(
        "a.json", json.dumps({"note": "All of March", "open": [{"comment": "cold"}], "closed": [{"body": "late"}]})
    )
    with pytest.raises(ZscError, match="several lists of records: 'open', 'closed'"):
        zsc.read_texts(path)
    assert list(zsc.read_texts(path, "body")) == ["late"]


def test_a_list_of_one_record_is_one_row(file):
    assert list(zsc.read_texts(file("a.json", '[{"body": "late again", "tags": [{"id": 1}]}]'))) == ["late again"]


@pytest.mark.parametrize(
    "content",
    [
        {"text": {"7": "late", "9": "cold"}},
        {"7": {"text": "late"}, "9": {"text": "cold"}},
        {"columns": ["text"], "index": ["7", "9"], "data": [["late"], ["cold"]]},
    ],
)
def test_a_table_from_pandas_keeps_its_index(file, grid, content):
    assert grid(file("a.json", json.dumps(content))) == [["index", "text"], ["7", "late"], ["9", "cold"]]


def test_a_renamed_workbook_and_utf_32_are_known_by_their_first_bytes(file, workbook):
    for content in (workbook(Data=[["text"], ["late"]]).read_bytes(), "text\nlate\n".encode("utf-32")):
        assert list(zsc.read_texts(file("a.csv", content))) == ["late"]
