import gzip

import pytest

import zsc
from zsc_knowledge import download, vector_origin
from zsc_knowledge.numberbatch import Numberbatch

FILE = gzip.compress(b"2 2\nsport 1 0\ntennis 1 0\n")
FOUND = {"sport": [zsc.Word("tennis", 1.0, "numberbatch")]}


def first_byte(request):
    return int(request.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))


def breaking_after(count):
    def answer(request):
        start = first_byte(request)
        request.send(FILE[start : start + count], 206 if start else 200, {"Content-Length": len(FILE) - start})

    return answer


def look_up(server):
    return Numberbatch(url=f"{server.url}/vectors.txt.gz").related(["sport"], 1)


def downloads(cache_folder):
    files = (cache_folder / "knowledge/downloads").iterdir()
    return [file.name.partition("-")[2] for file in files if file.suffix != ".lock"]


@pytest.mark.parametrize(("language", "path"), [("en", "/english.txt.gz"), ("fr", "/all.txt.gz")])
def test_the_file_for_the_language_is_downloaded_once(serve, monkeypatch, language, path):
    server = serve(lambda request: request.send(FILE))
    monkeypatch.setattr(vector_origin, "ENGLISH_URL", f"{server.url}/english.txt.gz")
    monkeypatch.setattr(vector_origin, "MULTILINGUAL_URL", f"{server.url}/all.txt.gz")
    source = Numberbatch(language=language)

    source.check()
    assert server.requests == []
    assert source.related(["sport"], 1) == source.related(["sport"], 1) == FOUND
    assert [request.path for request in server.requests] == [path]


def test_a_broken_download_goes_on_from_where_it_stopped(serve, cache_folder):
    server = serve(breaking_after(20))

    assert look_up(server) == FOUND
    assert [first_byte(request) for request in server.requests] == list(range(0, len(FILE), 20))
    assert downloads(cache_folder) == ["vectors.txt.gz"]


@pytest.mark.parametrize(
    "answer", [breaking_after(len(FILE)), lambda request: request.send(FILE)], ids=["range obeyed", "range ignored"]
)
def test_the_next_run_resumes(serve, cache_folder, monkeypatch, answer):
    monkeypatch.setattr(download, "RETRIES", 0)
    server = serve(breaking_after(20))
    with pytest.raises(zsc.ZscError, match=r"Run again to resume.*numberbatch\.path"):
        look_up(server)
    assert downloads(cache_folder) == ["vectors.txt.gz.part"]

    server.answer = answer
    assert look_up(server) == FOUND
    assert [first_byte(request) for request in server.requests] == [0, 20]
    assert downloads(cache_folder) == ["vectors.txt.gz"]


def test_a_break_after_the_last_byte_loses_nothing(serve):
    replies = iter([(FILE, 200, {"Content-Length": len(FILE) + 1}), (b"", 416)])

    assert look_up(serve(lambda request: request.send(*next(replies)))) == FOUND


def test_a_file_labelled_as_gzip_encoded_is_kept_packed(serve):
    assert look_up(serve(lambda request: request.send(FILE, headers={"Content-Encoding": "gzip"}))) == FOUND


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"gone", 404, "status 404"),
        (b"<html>Sign in</html>", 200, "discarded: Not a gzipped file"),
        (gzip.compress(b"sport 1 0\n"), 200, "discarded: .*not with a header"),
        (gzip.compress(b"3 2\nsport 1 0\n"), 200, "discarded: .*the header says 3"),
    ],
    ids=["missing", "web page", "no header", "too few rows"],
)
def test_a_wrong_download_leaves_nothing_behind(serve, cache_folder, body, status, message):
    with pytest.raises(zsc.ZscError, match=message):
        look_up(serve(lambda request: request.send(body, status)))
    assert downloads(cache_folder) == []
