import os
import subprocess
import sys

import numpy as np
import pytest

import zsc
from zsc.runtime.vector_cache import FILE, VectorCache

TEXTS = ["a goal", "a loan", "a goal"]
WRITER = """
import sys, numpy as np
from zsc.runtime.vector_cache import VectorCache
for step in range(int(sys.argv[1])):
    VectorCache("model").put([f"{step}.{row}" for row in range(50)], np.full((50, 256), step))
    print(step, flush=True)
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def encodings(toy, tmp_path):
    """Runs a classifier, and says how often each of TEXTS has been encoded so far."""
    log = tmp_path / "log.txt"

    def run(labels=("sport", "money"), settings=(), **options):
        toy(labels, settings={"bag.log": log, **dict(settings)}, **options).fit_predict(TEXTS)
        return [log.read_text().splitlines().count(text) for text in TEXTS[:2]]

    return run


def test_a_text_is_encoded_once_whatever_the_labels(encodings):
    assert encodings() == [1, 1]
    assert encodings(["goal", "loan", "weather"]) == [1, 1]


@pytest.mark.parametrize(
    "change", [{"settings": {"bag.width": 64}}, {"settings": {"bag.version": "2"}}, {"cache": False}]
)
def test_another_setting_or_revision_encodes_again(encodings, change):
    encodings()

    assert encodings(**change) == [2, 2]


def test_what_was_written_before_a_kill_is_whole():
    with subprocess.Popen([sys.executable, "-c", WRITER, "2000"], stdout=subprocess.PIPE, text=True) as writer:
        for _ in range(5):
            writer.stdout.readline()
        writer.kill()

    found = VectorCache("model").get([f"{step}.{row}" for step in range(2000) for row in range(50)])

    assert len(found) >= 250
    assert len(found) % 50 == 0
    assert all((vector == int(text.split(".")[0])).all() for text, vector in found.items())


def test_two_runs_write_at_once():
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, "40"], stdout=subprocess.DEVNULL) for _ in range(2)]

    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(VectorCache("model").get([f"{step}.0" for step in range(40)])) == 40


def test_the_least_used_vectors_go_when_the_cache_is_full(monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_GB", "0.001")
    cache = VectorCache("model")
    for step in range(40):
        cache.put([f"{step}.{row}" for row in range(100)], np.ones((100, 256)))
        cache.get(["0.1"])

    assert sorted(cache.get(["0.0", "0.1", "39.99"])) == ["0.1", "39.99"]
    assert (zsc.cache_dir() / FILE).stat().st_size < 1_300_000


def test_a_new_release_of_zsc_keeps_the_vectors(encodings, monkeypatch):
    encodings()
    monkeypatch.setattr("importlib.metadata.version", lambda name: "99.0")

    assert encodings() == [1, 1]


@pytest.mark.parametrize("damage", [lambda whole: b"not a database" * 100, lambda whole: whole[: len(whole) // 2]])
def test_a_damaged_cache_is_named_and_built_again(encodings, capsys, damage):
    encodings()
    (zsc.cache_dir() / FILE).write_bytes(damage((zsc.cache_dir() / FILE).read_bytes()))

    assert encodings() == encodings() == [2, 2]
    assert f"{FILE} is damaged" in capsys.readouterr().err


def test_clearing_spares_other_files(encodings, zsc_command, tmp_path):
    encodings()
    (tmp_path / "cache/mine.txt").touch()

    zsc_command("cache", "clear")

    assert encodings() == [2, 2]
    assert (tmp_path / "cache/mine.txt").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("was_open", [False, True])
def test_only_its_user_can_read_the_cache(toy, tmp_path, monkeypatch, was_open):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))
    if was_open:
        zsc.cache_dir().mkdir(0o755)

    toy().fit(["a goal"])

    assert zsc.cache_dir().stat().st_mode & 0o777 == 0o700
