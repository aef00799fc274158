import subprocess
import sys
import threading
import traceback
from base64 import b64encode

import pytest

import zsc
from zsc.runtime.session import Session
from zsc_plugins.teachers import Chat

ANSWERS = ["sports", "business"]
KEY = "sk-4f9a/77c1e2d05b36"


def error(status, message, **headers):
    return status, {"error": {"message": message}}, {name.replace("_", "-"): value for name, value in headers.items()}


def test_even_a_quiet_run_says_what_goes_where_before_it_goes_and_what_it_took(teach, chat_server, capsys):
    said_before = []
    chat_server.script = [lambda request: said_before.append(capsys.readouterr().err) or chat_server.sensible(request)]

    with Session(progress=False).active():
        assert teach(texts_a_request=1) == ANSWERS

    assert said_before == [
        f"Asking the model 'tiny' at {chat_server.url}, on this machine. It is sent the labels' names and "
        "descriptions, and those of your texts that zsc asks about.\n"
    ]
    host = f"127.0.0.1:{chat_server.server_port}"
    assert capsys.readouterr() == ("", f"Made 2 requests to {host}, and used 220 tokens (200 in, 20 out).\n")


def test_nothing_is_said_if_nothing_is_asked(teach, capsys):
    assert teach([]) == []
    assert capsys.readouterr() == ("", "")


def test_tokens_that_the_server_does_not_count_are_not_given_as_zero(teach, chat_server, capsys):
    chat_server.usual = 200, {"choices": [{"message": {"content": [{"type": "text", "text": '{"1": "sports"}'}]}}]}

    assert teach(["a"]) == ["sports"]
    assert "used tokens that the server did not count" in capsys.readouterr().err


@pytest.mark.parametrize("key", [None, KEY])
def test_no_variable_of_openai_is_picked_up(key, teach, chat_server, start_chat_server, monkeypatch):
    elsewhere = start_chat_server()
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: Bearer private")
    monkeypatch.setenv("OPENAI_BASE_URL", elsewhere.url)
    monkeypatch.setenv("ZSC_CHAT_KEY", f"{key}\n" if key else "")

    assert teach() == ANSWERS

    [request] = chat_server.requests
    assert "private" not in str(request.headers)
    assert request.headers.get_all("Authorization") == (key and [f"Bearer {key}"])
    assert not elsewhere.requests


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(teach, start_chat_server, monkeypatch):
    proxy = start_chat_server()
    for name in "http_proxy", "all_proxy":
        monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")

    assert teach() == ANSWERS
    assert not proxy.requests


def test_the_key_comes_from_the_variable_that_is_named(teach, chat_server, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", "usual")
    monkeypatch.setenv("TEAM_KEY", "named")

    teach(key_variable="TEAM_KEY")
    teach(key_variable=None)

    assert [request.headers["Authorization"] for request in chat_server.requests] == ["Bearer named", None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"url": None, "model": None}, "Add --set chat.url=http://localhost:11434/v1 --set chat.model=NAME"),
        ({"model": " "}, "needs its model"),
        ({"url": "localhost:11434/v1"}, "not a web address"),
        ({"url": "http://localhost:port/v1"}, "not a web address"),
        ({"url": f"http://ann:12/{KEY}@localhost/v1"}, "not a web address"),
        ({"key_variable": "UNSET_KEY"}, "variable UNSET_KEY is empty or not set"),
        ({"key_variable": KEY}, "never the key itself"),
        ({"key_variable": "TWO_LINES"}, "holds a line break"),
    ],
)
def test_wrong_options_are_refused_before_any_work(options, message, monkeypatch):
    monkeypatch.setenv("TWO_LINES", f"{KEY}\n{KEY}")

    with pytest.raises(zsc.ZscError, match=message) as raised:
        Chat(**{"url": "http://localhost/v1", "model": "tiny"} | options).check()

    assert KEY not in str(raised.value)


@pytest.mark.parametrize("ending", ["/", "/chat/completions", " "])
def test_the_address_may_be_written_as_a_manual_gives_it(ending, teach, chat_server):
    teach(url=chat_server.url + ending)

    assert chat_server.requests[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("response", "message", "requests"),
    [
        (error(401, "Unauthorized"), "wants a key .* in the environment variable ZSC_CHAT_KEY", 1),
        (error(400, "API key not valid."), "wants a key", 1),
        (error(404, "model 'tiny' not found"), "has no model 'tiny'", 1),
        (error(400, "Invalid model: tiny"), "has no model 'tiny'", 1),
        ((404, "404 page not found"), "usually ends in /v1", 1),
        ((200, "<html>Welcome</html>"), "'<html>Welcome</html>', which is no chat reply", 1),
        ((200, {"choices": []}), "which is no chat reply", 1),
        (error(200, "The provider is down"), "'The provider is down'", 1),
        (error(402, "No credit left"), "status 402, 'No credit left'", 1),
        (error(400, "No."), "refused the request", 3),
        (error(503, "Loading model"), "is failing .*'Loading model'", 4),
        (error(429, "Slow down"), "is limiting your requests", 4),
        (error(429, "Slow down", Retry_After=3600), "Retry-After is '3600'", 1),
    ],
)
def test_a_failure_is_explained_and_counted(response, message, requests, teach, chat_server, waits, capsys):
    chat_server.usual = response

    with pytest.raises(zsc.ZscError, match=message):
        teach()

    assert len(chat_server.requests) == requests
    said = capsys.readouterr().err
    assert f"Made {requests} request" in said
    assert "does not take" not in said


def test_a_dead_server_is_named(teach, chat_server, waits):
    chat_server.shutdown()
    chat_server.server_close()

    with pytest.raises(zsc.ZscError, match=f"Cannot reach the chat server at {chat_server.url}: Connection refused"):
        teach()


def test_a_silent_server_is_given_up(teach, chat_server, waits, capsys):
    released = threading.Event()
    chat_server.usual = lambda request: released.wait() and "late"

    with pytest.raises(zsc.ZscError, match=r"no reply within 0\.2 seconds.*raise chat\.timeout"):
        teach(timeout=0.2, retries=1)
    released.set()

    assert "did not reply in time. Trying again" in capsys.readouterr().err


def test_retry_after_is_honoured_and_a_long_wait_is_announced(teach, chat_server, waits, capsys):
    chat_server.script = [error(429, "Wait", Retry_After=2), error(503, "Wait", Retry_After=45)]

    assert teach() == ANSWERS

    assert waits == pytest.approx([2, 45], abs=0.5)
    said = capsys.readouterr().err
    assert said.count("Trying again") == 1
    assert "in 45 seconds" in said
    assert "Made 3 requests" in said


@pytest.mark.parametrize("status", [301, 307, 308])
def test_a_redirect_is_not_followed(status, teach, chat_server, start_chat_server):
    elsewhere = start_chat_server()
    chat_server.usual = status, "", {"Location": f"{elsewhere.url}/chat/completions"}

    with pytest.raises(zsc.ZscError, match=f"redirects to '{elsewhere.url}"):
        teach()

    assert not elsewhere.requests


def format_of(body):
    return body.get("response_format", {}).get("type")


@pytest.mark.parametrize(
    ("refuses", "response", "told"),
    [
        (lambda body: format_of(body) == "json_schema", error(400, "response_format is unavailable"), ["a schema"]),
        (lambda body: format_of(body) == "json_schema", error(500, "Failed to parse grammar"), ["a schema"]),
        (format_of, (422, {"detail": "Unsupported fields: {'response_format'}"}), ["a schema", "JSON mode"]),
        (format_of, (400, "Bad Request"), ["a schema", "JSON mode"]),
        (lambda body: "temperature" in body, error(400, "'temperature' does not support 0"), ["a temperature"]),
        (lambda body: "max_tokens" in body, error(400, "Unsupported parameter: 'max_tokens'"), ["chat.max_tokens"]),
        (lambda body: len(body["messages"]) > 1, error(400, "System role not supported"), ["a system message"]),
    ],
)
def test_what_a_server_refuses_is_left_out_from_then_on(refuses, response, told, teach, chat_server, capsys):
    chat_server.usual = lambda request: response if refuses(request.body) else chat_server.sensible(request)

    assert teach(texts_a_request=1, retries=0) == ANSWERS

    assert len(chat_server.requests) == 2 + len(told)
    notices = [line for line in capsys.readouterr().err.splitlines() if "does not take" in line]
    assert all(f"does not take {what}" in notice for what, notice in zip(told, notices, strict=True))


@pytest.mark.parametrize("status", [200, 307, 400, 401, 403, 404, 429, 500, "content"])
@pytest.mark.parametrize("place", ["variable", "password", "query"])
def test_a_secret_that_the_server_echoes_is_shown_nowhere(place, status, teach, chat_server, monkeypatch, capsys):
    def echo(request):
        heard = f"I got {request.headers['Authorization']} at {request.path}, that is {KEY}"
        return heard if status == "content" else error(status, heard, Location=heard)

    chat_server.usual, url, escaped = echo, chat_server.url, KEY.replace("/", "%2F")
    login = b64encode(f"ann:{KEY}".encode()).decode()
    if place == "variable":
        monkeypatch.setenv("ZSC_CHAT_KEY", KEY)
    else:
        url = url.replace("//", f"//ann:{escaped}@") if place == "password" else f"{url}?ticket={escaped}"

    with pytest.raises(zsc.ZscError) as raised:
        teach(list("abcde"), url=url, retries=0)

    first = chat_server.requests[0]
    assert (first.headers["Authorization"], first.path.partition("?")[2]) == {
        "variable": (f"Bearer {KEY}", ""),
        "password": (f"Basic {login}", ""),
        "query": (None, f"ticket={escaped}"),
    }[place]
    shown = "".join([*traceback.format_exception(raised.value), *capsys.readouterr(), repr(Chat(url))])
    assert KEY[-12:] not in shown
    assert login not in shown
    assert raised.value.__context__ is None


def test_a_refused_key_is_not_shown_in_part(teach, chat_server, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", KEY)
    chat_server.usual = error(401, "Incorrect key: sk-4f***5b36")

    with pytest.raises(zsc.ZscError, match=r"refused the key in ZSC_CHAT_KEY \(status 401\)"):
        teach()


def test_listing_the_parts_does_not_import_openai():
    code = (
        "import sys; from zsc.parts.registry import Registry; Registry().parts['chat']; print('openai' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
