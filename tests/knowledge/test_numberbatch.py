import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import zsc
from zsc_knowledge import vector_files
from zsc_knowledge.numberbatch import Numberbatch
from zsc_knowledge.vector_table import numberbatch_form

ENGLISH = b"5 2\n##_hours 0 1\nball_game 4 3\nclub 0.3 0.4\nnothing 0 0\nsport 2 0\n"
MULTILINGUAL = "4 2\n/c/en/ball 1 1\n/c/en/sport 1 0\n/c/fr/sport 0 1\n/c/fr/vélo 1 2\n".encode()


def source(tmp_path, content, name="vectors.txt", **options):
    (tmp_path / name).write_bytes(content)
    return Numberbatch(path=tmp_path / name, **options)


def neighbours(source, term, limit=2):
    return [word.text for word in source.related([term], limit)[term]]


@pytest.mark.parametrize(
    ("term", "language", "form"),
    [
        ("Absolute  Value", "en", "absolute_value"),
        ("to take a walk", "en", "take_walk"),
        ("The", "en", "the"),
        ("a la carte", "fr", "a_la_carte"),
        ("24 hours", "en", "##_hours"),
        ("3D", "en", "3d"),
        ("3 in 10", "en", "#_in_##"),
        ("well-being!", "en", "well_being"),
        ("U.S.", "en", "u.s"),
        ("Women\u2019s health", "en", "women's_health"),
        ("खेल", "hi", "खेल"),
    ],
)
def test_terms_are_spelt_as_numberbatch_spells_them(term, language, form):
    assert numberbatch_form(term, language) == form


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vectors.txt", ENGLISH),
        ("vectors.txt.gz", gzip.compress(ENGLISH)),
        ("fasttext.vec", ENGLISH.replace(b"\n", b" \r\n")),
    ],
    ids=["plain", "gzipped", "padded"],
)
def test_neighbours_are_ranked_by_cosine(tmp_path, name, content):
    found = source(tmp_path, content, name).related(["The Sport", "48 hours", "unknown", "nothing", ""], 2)

    assert found == {
        "The Sport": [("ball game", pytest.approx(0.8), "numberbatch"), ("club", pytest.approx(0.6), "numberbatch")],
        "48 hours": [("club", pytest.approx(0.8), "numberbatch"), ("ball game", pytest.approx(0.6), "numberbatch")],
    }


def test_no_known_term_gives_nothing(tmp_path):
    assert source(tmp_path, ENGLISH).related(["unknown"], 5) == {}


def test_a_multilingual_file_gives_one_language(tmp_path):
    assert neighbours(source(tmp_path, MULTILINGUAL), "sport", 1000) == ["ball"]
    assert neighbours(source(tmp_path, MULTILINGUAL, language="fr"), "sport", 1000) == ["vélo"]
    with pytest.raises(zsc.ZscError, match="no terms in the language 'de'"):
        neighbours(source(tmp_path, MULTILINGUAL, language="de"), "sport")


def test_a_file_with_capitals_and_digits_is_searched_as_typed(tmp_path):
    cased = source(tmp_path, b"4 2\nApple 1 0\nWindows_95 9 1\napple 0 1\npear 1 9\n")

    assert [neighbours(cased, term, 1) for term in ["Apple", "APPLE", "Windows 95"]] == [
        ["Windows 95"],
        ["pear"],
        ["Apple"],
    ]


def test_a_repeated_term_keeps_its_first_vector(tmp_path):
    found = source(tmp_path, b"4 2\nx 1 0\ny 4 3\ny 0 1\nz 3 4\n").related(["x"], 5)

    assert found == {"x": [("y", pytest.approx(0.8), "numberbatch"), ("z", pytest.approx(0.6), "numberbatch")]}


@pytest.mark.parametrize("name", ["word2vec.txt", "word2vec.bin", "word2vec.bin.gz", "fasttext.bin"])
def test_files_that_gensim_writes_give_the_neighbours_that_gensim_finds(tmp_path, name):
    from gensim.models.fasttext import FastText, save_facebook_model

    words = [f"{first}{second}" for first in "bcdfg" for second in "aeiou"]
    model = FastText([words], vector_size=8, min_count=1, bucket=50, workers=1, epochs=1)
    if name == "fasttext.bin":
        save_facebook_model(model, str(tmp_path / name))
    else:
        model.wv.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)

    found = Numberbatch(path=tmp_path / name).related(["do"], 10)["do"]

    expected, cosines = zip(*model.wv.most_similar("do", topn=10), strict=True)
    assert tuple(word.text for word in found) == expected
    np.testing.assert_allclose([word.score for word in found], cosines, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "not with a header"),
        ("v.txt", b"sport 1 0\n", "not with a header"),
        ("v.txt", b"3 2\nsport 1 0\n", "1 rows, but the header says 3"),
        ("v.txt", b"1 2\nsport 1 0\nclub 0 1\n", "2 rows, but the header says 1"),
        ("v.txt", b"2 2\nsport 1 0\nclub 1", "row 2 has 1 numbers"),
        ("v.txt", b"1 2\nsport one 0\n", "could not convert"),
        ("v.txt", b"1 2\nsport nan 0\n", "NaN"),
        ("v.txt", b"1 2\ncaf\xe9 1 0\n", "utf-8"),
        ("v.bin", b"2 2\nsport \0\0", "unexpected end"),
        pytest.param("v.bin", vector_files.FASTTEXT_MAGIC + b"\0\0", "fastText", id="cut fastText"),
        pytest.param("v.txt.gz", ENGLISH, "Not a gzipped file", id="not gzipped"),
        pytest.param("v.txt.gz", gzip.compress(ENGLISH)[:-10], "ended before", id="cut gzip"),
    ],
)
def test_a_damaged_file_is_explained_and_leaves_no_table(tmp_path, cache_folder, name, content, message):
    with pytest.raises(zsc.ZscError, match=message):
        source(tmp_path, content, name).related(["sport"], 1)
    assert not list(cache_folder.rglob("vectors.f32"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": Path("absent.txt")}, r"numberbatch\.path is absent\.txt"),
        ({"path": Path("a.txt"), "url": "http://127.0.0.1/a.txt"}, "Keep one"),
        ({"url": "a.txt"}, "not a web address"),
        ({"language": "English"}, "lower-case code"),
    ],
)
def test_check_names_the_option_to_put_right(options, message):
    with pytest.raises(zsc.ZscError, match=message):
        Numberbatch(**options).check()


def test_an_edited_file_is_converted_again(tmp_path):
    assert neighbours(source(tmp_path, b"2 1\nx 1\ny 1\n"), "x") == ["y"]
    assert neighbours(source(tmp_path, b"2 1\nx 1\nzz 1\n"), "x") == ["zz"]


def test_a_later_start_imports_no_heavy_library(tmp_path):
    converted = source(tmp_path, ENGLISH)
    converted.related(["sport"], 1)
    script = """
import pathlib, sys
from zsc_knowledge.numberbatch import Numberbatch
print(Numberbatch(path=pathlib.Path(sys.argv[1])).related(["sport"], 1)["sport"][0].text)
print({"gensim", "nltk", "requests", "scipy", "sklearn", "torch"} & set(sys.modules))
"""

    assert subprocess.check_output([sys.executable, "-c", script, converted.path], text=True) == "ball game\nset()\n"


def test_rows_of_the_real_files_are_read(shared):
    samples = shared / "knowledge/numberbatch"
    assert neighbours(Numberbatch(samples / "en-10rows.txt.gz"), "10000 metres", 1) == ["#### metres"]
    afrikaans = Numberbatch(samples / "multilingual-10rows.txt.gz", language="af")
    assert neighbours(afrikaans, "1 Konings", 1) == ["2 konings"]
