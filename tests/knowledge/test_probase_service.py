import json
import threading
import time
from urllib.parse import parse_qs, urlsplit

import pytest

import zsc
from zsc_knowledge import web
from zsc_knowledge.probase import Probase

REPLY = b'{"animal": 0.75, "pet": 0.25}'
WORDS = [zsc.Word("animal", 0.75, "probase"), zsc.Word("pet", 0.25, "probase")]


def query(request):
    return parse_qs(urlsplit(request.path).query)


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def test_the_recorded_reply_comes_back_whole(serve, shared):
    recorded = shared / "knowledge/probase/ScoreByProb-microsoft-top10.json"
    server = serve(lambda request: request.send(recorded.read_bytes()))

    words = Probase(url=server.url).related(["Microsoft"], 10)["Microsoft"]

    assert [(word.text, word.score) for word in words] == list(json.loads(recorded.read_text()).items())


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_service_on_this_machine_is_not_reached_through_a_proxy(serve, scheme, monkeypatch):
    server, proxy = (serve(lambda request: request.send(REPLY)) for _ in range(2))
    for name in "http_proxy", "all_proxy":
        monkeypatch.setenv(name, proxy.url.replace("http", scheme))
    monkeypatch.setenv("no_proxy", "elsewhere.invalid")

    assert Probase(url=server.url).related(["Dog"], 2) == {"Dog": WORDS}
    assert not proxy.requests


@pytest.mark.parametrize("suffix", ["", "/", "/api/Concept", "/api/Concept/ScoreByProb"])
def test_the_base_address_may_end_anywhere_along_the_api_path(serve, suffix):
    server = serve(lambda request: request.send(REPLY))

    assert Probase(url=server.url + suffix).related(["Dog"], 2) == {"Dog": WORDS}
    assert [request.path for request in server.requests] == ["/api/Concept/ScoreByProb?instance=dog&topK=2"]


@pytest.mark.parametrize("term", ["at&t", "c# 100%", "x&topk=1", "são paulo", "../a?b+c"])
def test_a_term_reaches_the_service_as_text(serve, term):
    server = serve(lambda request: request.send(REPLY))

    Probase(url=server.url).related([term], 5)

    assert query(server.requests[0]) == {"instance": [term], "topK": ["5"]}


def test_replies_are_cached_by_service_term_and_limit_even_when_empty(serve):
    server = serve(lambda request: request.send(REPLY if query(request)["instance"] == ["dog"] else b"{}"))
    other = serve(lambda request: request.send(b'{"food": 1}'))

    for _ in range(2):
        assert Probase(url=server.url).related(["dog", "DOG", "zzz", ""], 2) == {"dog": WORDS, "DOG": WORDS}
    assert len(server.requests) == 2

    assert Probase(url=server.url).related(["dog"], 1) == {"dog": WORDS[:1]}
    assert len(server.requests) == 3
    assert Probase(url=other.url).related(["dog"], 2) == {"dog": [zsc.Word("food", 1.0, "probase")]}


def test_calls_overlap(serve):
    together = threading.Barrier(3, timeout=20)

    def answer_in_threes(request):
        together.wait()
        request.send(REPLY)

    found = Probase(url=serve(answer_in_threes).url, workers=3, timeout=30, retries=0).related(list("abcdef"), 2)

    assert list(found) == list("abcdef")


def test_busy_and_failing_replies_are_retried_after_growing_waits(serve, waits, monkeypatch):
    monkeypatch.setattr(web, "BACKOFF_SECONDS", 0.5)
    statuses = iter([429, 500, 502, 503, 200])
    server = serve(lambda request: request.send(REPLY, next(statuses)))

    assert Probase(url=server.url).related(["dog"], 2) == {"dog": WORDS}
    assert waits == [1, 2, 4]


def test_retry_after_is_obeyed_up_to_a_minute(serve, waits):
    replies = iter([(429, {"Retry-After": 7}), (429, {"Retry-After": 86400}), (200, {})])
    server = serve(lambda request: request.send(REPLY, *next(replies)))

    assert Probase(url=server.url).related(["dog"], 2) == {"dog": WORDS}
    assert waits == [7, 60]


@pytest.mark.parametrize(("status", "calls"), [(503, 3), (429, 3), (404, 1)])
def test_a_lasting_failure_is_reported_with_its_status(serve, status, calls):
    server = serve(lambda request: request.send(b"", status))

    with pytest.raises(zsc.ZscError, match=f"'dog' with status {status}"):
        Probase(url=server.url, retries=2).related(["dog"], 2)
    assert len(server.requests) == calls


def test_a_silent_service_times_out(serve):
    over = threading.Event()
    server = serve(lambda request: over.wait(20))

    with pytest.raises(zsc.ZscError, match="gave no answer for 'dog': timed out"):
        Probase(url=server.url, timeout=0.05, retries=1).related(["dog"], 2)
    over.set()


def test_a_dropped_connection_is_retried_then_reported(serve):
    server = serve(lambda request: None)

    with pytest.raises(zsc.ZscError, match="gave no answer for 'dog': Remote end closed"):
        Probase(url=server.url, retries=1).related(["dog"], 2)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "body", [b"<html>Sign in</html>", b"", b"[]", b'{"error": "no"}', b'{"a": true}', b'{"a": NaN}', b"\x80"]
)
def test_an_unexpected_reply_is_reported_and_not_cached(serve, body):
    bodies = iter([body, REPLY])
    source = Probase(url=serve(lambda request: request.send(next(bodies))).url)

    with pytest.raises(zsc.ZscError, match="not the expected JSON"):
        source.related(["dog"], 2)
    assert source.related(["dog"], 2) == {"dog": WORDS}
