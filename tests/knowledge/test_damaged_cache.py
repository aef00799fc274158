import shutil

import pytest

import zsc
from zsc_knowledge.numberbatch import Numberbatch
from zsc_knowledge.probase import Probase

VECTORS = b"3 2\nsport 1 0\ntennis 4 3\nmoney 0 1\n"


@pytest.fixture
def look_up(tmp_path, serve, tiny_sentence):
    (tmp_path / "dump.txt").write_text("game\tsport\t3\nhobby\tsport\t1\n")
    server = serve(lambda request: request.send(b'{"game": 1}' if "Score" in request.path else VECTORS))
    sources = {
        "index": Probase(path=tmp_path / "dump.txt"),
        "service": Probase(url=server.url),
        "vectors": Numberbatch(url=f"{server.url}/v.txt"),
        "vocabulary": "vocabulary",
    }
    settings = {"vocabulary": {"sentence-small.model": tiny_sentence}}
    return lambda name, **options: zsc.lookup(sources[name], "sport", 2, settings=settings.get(name), **options)


FILES = [
    ("index", "probase/*.sqlite"),
    ("index", "digests/" + "?" * 32),
    ("service", "probase/replies/*.json"),
    ("vectors", "vectors/*/vectors.f32"),
    ("vectors", "vectors/*/index.json"),
    ("vocabulary", "vocabulary/*.npy"),
]


@pytest.mark.parametrize(("source", "pattern"), [*FILES, ("vectors", "downloads/*.txt")])
def test_a_file_with_a_few_wrong_bytes_is_named_and_made_again(look_up, cache_folder, capsys, source, pattern):
    expected = look_up(source)
    (file,) = (cache_folder / "knowledge").glob(pattern)
    file.write_bytes(file.read_bytes()[:-4] + b"7777")

    assert look_up(source) == expected != []
    assert f"{file} is damaged" in capsys.readouterr().err


@pytest.mark.parametrize(("source", "pattern"), FILES)
def test_a_cut_file_is_made_again_in_a_cache_without_checksums(look_up, cache_folder, capsys, source, pattern):
    expected = look_up(source)
    shutil.rmtree(cache_folder / "checksums")
    (file,) = (cache_folder / "knowledge").glob(pattern)
    file.write_bytes(file.read_bytes()[:5])
    capsys.readouterr()

    assert look_up(source, progress=False) == expected
    assert capsys.readouterr().err == ""
