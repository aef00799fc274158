import gzip
import json
from pathlib import Path

import pytest

import zsc
from zsc_knowledge.probase import Probase


def dump(tmp_path, content):
    path = tmp_path / "dump.txt"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Probase(path=path)


def scores(found):
    return {term: [(word.text, word.score) for word in words] for term, words in found.items()}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"probase\.path.*probase\.url.*hearst"),
        ({"path": Path("a.txt"), "url": "http://127.0.0.1"}, "Keep one"),
        ({"path": Path("absent.txt")}, "not a file"),
        ({"url": "127.0.0.1:80"}, "not a web address"),
        ({"url": "http://127.0.0.1:port"}, "not a web address"),
    ],
)
def test_check_names_the_option_to_put_right(options, message):
    with pytest.raises(zsc.ZscError, match=message):
        Probase(**options).check()


@pytest.mark.parametrize("option", ["timeout", "retries", "workers"])
def test_a_number_out_of_range_is_refused(option):
    with pytest.raises(zsc.ZscError, match=rf"probase\.{option} the value -1"):
        zsc.lookup("probase", "dog", settings={"probase.url": "http://127.0.0.1", f"probase.{option}": -1})


def test_counts_are_normalised_over_the_concepts_returned(tmp_path):
    source = dump(tmp_path, "pet\tdog\t2\nanimal\tdog\t6\nmammal\tdog\t2\ncity\tnew york\t9\n")

    assert source.related(["Dog", " New  York", "animal", ""], 2) == {
        "Dog": [zsc.Word("animal", 0.75, "probase"), zsc.Word("pet", 0.25, "probase")],
        " New  York": [zsc.Word("city", 1.0, "probase")],
    }


def test_pairs_that_differ_only_in_case_are_one(tmp_path):
    source = dump(tmp_path, "fruit\tapple\t4\ncompany\tapple\t3\nCompany\tApple\t3\n")

    assert scores(source.related(["apple"], 5)) == {"apple": [("company", 0.6), ("fruit", 0.4)]}


def test_a_slice_without_counts_is_scored_by_rank(tmp_path):
    source = dump(tmp_path, "pet\tdog\nbrand\tford\nanimal\tdog\n")

    assert scores(source.related(["dog"], 5)) == {"dog": [("pet", 2 / 3), ("animal", 1 / 3)]}


def test_nothing_in_a_line_or_a_term_is_syntax(tmp_path):
    source = dump(tmp_path, "\ufeffnull\tnan\t1\r\n\r\nsize\t\"12\t1\r\nauthor\to'brien\t1\r\ncafé\t007\t1")

    assert scores(source.related(["nan", '"12', "o'brien", "007", "7", "%", "' or ''='"], 5)) == {
        "nan": [("null", 1.0)],
        '"12': [("size", 1.0)],
        "o'brien": [("author", 1.0)],
        "007": [("café", 1.0)],
    }


def test_the_index_follows_the_content_not_the_name(tmp_path, cache_folder):
    source = dump(tmp_path, "pet\tdog\t1\n")
    source.related(["dog"], 1)
    Probase(path=source.path.rename(tmp_path / "moved.txt")).related(["dog"], 1)
    assert len(list(cache_folder.rglob("*.sqlite"))) == 1

    assert scores(dump(tmp_path, "animal\tdog\t1\n").related(["dog"], 1)) == {"dog": [("animal", 1.0)]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("concept\tinstance\tcount\n", "Line 1 "),
        ("pet,dog,3\n", "Line 1 .*separated by tabs"),
        ("pet\tdog\t3\npet\tcat\n", "Line 2 "),
        ("pet\tdog\t0\n", "Line 1 "),
        ("pet\tdog\t" + "9" * 30, "Line 1 "),
        pytest.param(gzip.compress(b"pet\tdog\t3\n"), "Unpack it", id="gzipped"),
    ],
)
def test_a_bad_dump_is_explained_and_leaves_no_index(tmp_path, cache_folder, content, message):
    with pytest.raises(zsc.ZscError, match=message):
        dump(tmp_path, content).related(["dog"], 1)
    assert not list(cache_folder.rglob("*.sqlite"))


def test_the_real_slice_agrees_with_the_recorded_reply_and_the_paper(shared):
    found = Probase(path=shared / "knowledge/probase/top100k-pairs-no-counts.tsv").related(
        ["Microsoft", "Chrysler"], 10
    )

    recorded = json.loads((shared / "knowledge/probase/ScoreByProb-microsoft-top10.json").read_text())
    assert [word.text for word in found["Microsoft"]] == list(recorded)
    assert [word.text for word in found["Chrysler"][:5]] == ["brand", "company", "manufacturer", "automaker", "vehicle"]


def test_rows_of_the_real_dump_are_read(shared):
    found = Probase(path=shared / "knowledge/probase/dump-sample.tsv").related(["age", "lefse"], 1)

    assert scores(found) == {"age": [("factor", 1.0)], "lefse": [("norwegian food", 1.0)]}
