"""Whatever a file holds, reading it gives a result or a ZscError."""

import io
import json
import re
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import zsc
from zsc.files.layout.header import extent, find_header

pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

WORDS = ["text", "label", "id", "names", "words", "texts", "description", "topic", "comment", "predicted", "Total", "7"]
PIECES = [*WORDS, "It came late", "2024-03-01", "Note:", "# ", "sep=", "```", "---", '{"ImportId":', "é", "\ufeff"]
MARKS = [*",,,;\t|\n\n\n\r\"' []{}=.:\0\\"]
CELLS = st.lists(st.sampled_from(PIECES + MARKS), max_size=2).map("".join)
GRIDS = st.lists(st.lists(CELLS | st.sampled_from(WORDS), max_size=4), max_size=7)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS) | CELLS, inner, max_size=3),
    max_leaves=8,
)
TOML_LINES = st.builds("[{}]".format, CELLS) | st.builds(
    "{} = {}".format, st.sampled_from(WORDS), VALUES.map(json.dumps) | st.just("2024-03-01")
)
SOUP = st.lists(st.sampled_from(PIECES + MARKS), max_size=30).map("".join)
TABLES = st.builds(lambda rows, mark: "\n".join(map(mark.join, rows)), GRIDS, st.sampled_from([",", ";", "\t", ", "]))
JSON = st.lists(VALUES.map(json.dumps), min_size=1, max_size=3).map("\n".join)
CONTENTS = {
    ".csv": SOUP | TABLES,
    ".tsv": SOUP | TABLES,
    ".txt": SOUP | TABLES | JSON,
    ".json": SOUP | JSON,
    ".toml": SOUP | st.lists(TOML_LINES, max_size=4).map(lambda lines: "\n".join(["[a]", *lines])),
}


def draw_file(data, folder, suffix):
    path = folder / f"fuzz{suffix}"
    path.write_bytes(data.draw(CONTENTS[suffix].map(str.encode) | st.binary(max_size=20)))
    return path


@seeded
@given(rows=GRIDS, expect=st.lists(CELLS, max_size=2))
def test_the_header_is_a_row_that_holds_something(rows, expect):
    header = find_header(rows, expect)
    assert extent(rows[header.position]) if header else not any(map(extent, rows))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".json"])
@seeded
@given(data=st.data(), header_rows=st.sampled_from([None, None, 0, 2]))
def test_any_file_gives_a_text_for_each_row_or_is_refused(tmp_path_factory, suffix, data, header_rows):
    folder = tmp_path_factory.getbasetemp()
    try:
        texts = zsc.read_texts(draw_file(data, folder, suffix), header_rows=header_rows)
    except zsc.ZscError:
        return
    assert [type(text) for text in texts] == [str] * len(texts)
    zsc.write_labelled(texts, [zsc.Prediction()] * len(texts), folder / "fuzz-out.jsonl")


@pytest.mark.parametrize("suffix", CONTENTS)
@seeded
@given(data=st.data())
def test_any_labels_file_gives_labels_or_is_refused(tmp_path_factory, suffix, data):
    with suppress(zsc.ZscError):
        labels = zsc.read_labels(draw_file(data, tmp_path_factory.getbasetemp(), suffix))
        assert {type(item) for one in labels for item in (one.id, *one.names, *one.words, *one.texts)} == {str}


@seeded
@given(
    changes=st.lists(st.tuples(st.integers(0, 10**4), st.binary(max_size=3)), min_size=1, max_size=3), data=st.data()
)
def test_a_damaged_workbook_is_read_or_refused(tmp_path_factory, workbook_parts, changes, data):
    path, damaged = tmp_path_factory.getbasetemp() / "fuzz.xlsx", data.draw(st.sampled_from(sorted(workbook_parts)))
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in workbook_parts.items():
            for place, new in changes if name == damaged else ():
                part = part[: place % len(part)] + new + part[place % len(part) + 1 :]
            archive.writestr(name, part)
    with suppress(zsc.ZscError):
        texts = zsc.read_texts(path)
        zsc.write_labelled(texts, [zsc.Prediction()] * len(texts), path.with_name("fuzz-out.xlsx"))


@pytest.fixture(scope="module")
def workbook_parts():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.add_table(
            "A1:B3", {"data": [[1, "late"], [2.5, "cold"]], "columns": [{"header": "n"}, {"header": "text"}]}
        )
        sheet.set_column("A:A", 9, book.add_format({"num_format": 14}))
    with zipfile.ZipFile(stream) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not re.search("theme|docProps", name)}
