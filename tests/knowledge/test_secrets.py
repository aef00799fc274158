import base64
import traceback
from contextlib import contextmanager

import pytest

import zsc
from zsc_knowledge import download
from zsc_knowledge.numberbatch import Numberbatch
from zsc_knowledge.probase import Probase

SECRET = "sesame"
VECTORS = b"2 2\nsport 1 0\nmoney 0 1\n"
ADDRESSES = [
    "http://ann:sesame@HOST/v.txt",
    "http://ann:open sesame@HOST/v.txt",
    "http://ann:p@sesame\\ł@HOST/v.txt",
    "http://HOST/v.txt?subscription-key=sesame",
]


def at(server, address):
    return address.replace("HOST", server.url.removeprefix("http://"))


def answer(request):
    request.send(b'{"game": 1}' if "ScoreByProb" in request.path else VECTORS)


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_secret_reaches_the_server_but_no_file_and_no_message(serve, tmp_path, capsys, monkeypatch, address):
    @contextmanager
    def progress(title, total):
        print(title)
        yield lambda amount: None

    monkeypatch.setattr(zsc, "progress", progress)
    server = serve(answer)
    settings = {"encoder": "word-vectors", "word-vectors.url": at(server, address), "probase.url": at(server, address)}
    classifier = zsc.Classifier(["sport", "money"], pipeline="match", knowledge="probase", settings=settings)

    classifier.fit(["sport"]).save(tmp_path / "model")

    assert len(server.requests) == 3
    for request in server.requests:
        login = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic "))
        assert SECRET in request.path + login.decode()
    written = [f"{file.relative_to(tmp_path)} {file.read_bytes()}" for file in tmp_path.rglob("*") if file.is_file()]
    assert SECRET not in "".join([*written, *capsys.readouterr()])


@pytest.mark.parametrize("source", [lambda url: Probase(url=url, retries=0), lambda url: Numberbatch(url=url)])
@pytest.mark.parametrize(
    "fail",
    [lambda request: None, lambda request: request.send(b"", 401), lambda request: request.send(b"bad key sesame")],
    ids=["dropped", "refused", "echoed"],
)
@pytest.mark.parametrize("address", [ADDRESSES[0], "http://HOST/v.txt?x=sesame"])
def test_no_failure_shows_a_secret_even_in_its_traceback(serve, monkeypatch, source, fail, address):
    monkeypatch.setattr(download, "RETRIES", 0)
    part = source(at(serve(fail), address))

    with pytest.raises(zsc.ZscError) as caught:
        part.related(["sport"], 1)

    assert SECRET not in "".join(traceback.format_exception(caught.value)) + repr(part)


@pytest.mark.parametrize(
    "address", ["ann:sesame@h/v", "http://ann:se/sesame@h", "http://ann:12#sesame@h", "ftp://sesame"]
)
def test_a_faulty_address_is_refused_without_being_shown(address):
    with pytest.raises(zsc.ZscError, match=r"probase\.url is not a web address.*%2F") as caught:
        Probase(url=address).check()

    assert SECRET not in str(caught.value)


def test_a_saved_model_finds_its_download_without_the_password_or_says_what_it_lacks(serve, tmp_path, monkeypatch):
    server = serve(lambda request: request.send(VECTORS, 200 if request.headers["Authorization"] else 401))
    settings = {"encoder": "word-vectors", "word-vectors.url": at(server, ADDRESSES[0])}
    zsc.Classifier(["sport", "money"], pipeline="match", settings=settings).fit(["sport"]).save(tmp_path / "model")

    assert list(zsc.Classifier.load(tmp_path / "model").predict(["money"])) == ["money"]

    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "another machine"))
    with pytest.raises(zsc.ZscError, match="needs a valid password or key"):
        zsc.Classifier.load(tmp_path / "model").predict(["money"])
