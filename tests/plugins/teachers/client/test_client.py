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
        f"Asking the model 'tiny' at {chat_server.url}. It is sent the labels' names and "
        "descriptions, and those of your texts that zsc asks about, with e-mail addresses and long numbers masked.\n"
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


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "glm-4.6:cloud", "cloudy", "cloud-coder:7b"])
def test_a_model_that_ollama_forwards_is_named_and_no_model_is_called_local(model, teach, capsys):
    teach(model=model)

    said = capsys.readouterr().err
    assert ("forwards all of that to ollama.com" in said) == model.endswith("cloud")
    assert "this machine" not in said


@pytest.fixture
def proxy(start_chat_server, monkeypatch):
    """A server that the environment names as the proxy for everything, under the scheme that a test gives."""
    server = start_chat_server()

    def named(scheme):
        for name in "http_proxy", "https_proxy", "all_proxy":
            monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "")
        return server

    return named


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks5h", "socks"])
def test_a_server_on_this_machine_is_not_reached_through_a_proxy(scheme, teach, proxy):
    server = proxy(scheme)

    assert teach() == ANSWERS
    assert not server.requests


def test_a_remote_server_is_reached_through_the_proxy_unless_that_cannot_be_used(teach, proxy):
    server = proxy("http")
    assert teach(url="http://chat.invalid/v1") == ANSWERS
    assert [request.path for request in server.requests] == ["http://chat.invalid/v1/chat/completions"]

    proxy("gopher")
    with pytest.raises(zsc.ZscError, match=r"The proxy in ALL_PROXY.* cannot be used: .*gopher"):
        teach(url="http://chat.invalid/v1")


def test_the_key_comes_from_the_variable_that_is_named(teach, chat_server, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", "usual")
    monkeypatch.setenv("TEAM_KEY", "named")

    teach(key_variable="TEAM_KEY")
    teach(key_variable=None)

    assert [request.headers["Authorization"] for request in chat_server.requests] == ["Bearer named", None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"url": None, "model": None}, "Add settings={'chat.url': 'http://localhost:11434/v1', 'chat.model': 'NAME'}"),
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
        (error(400, "API key not valid."), "wants a key", 2),
        (error(403, "Forbidden"), "without a key in the environment variable ZSC_CHAT_KEY .*'Forbidden'", 2),
        (error(404, "model 'tiny' not found"), "has no model 'tiny'", 1),
        (error(400, "Invalid model: tiny"), "has no model 'tiny'", 2),
        ((404, "404 page not found"), "usually ends in /v1", 1),
        ((200, "<html>Welcome</html>"), "'<html>Welcome</html>', which is no chat reply", 2),
        ((200, {"choices": []}), "which is no chat reply", 2),
        (error(200, "The provider is down"), "is failing .*'The provider is down'", 8),
        ((200, {"error": {"code": 401, "message": "Who?"}}), "wants a key", 1),
        (error(402, "No credit left"), "quota is used up .*status 402, 'No credit left'", 1),
        ((429, {"error": {"message": "See billing", "code": "insufficient_quota"}}), "quota is used up.*billing", 1),
        ((429, [{"error": {"details": [{"quotaId": "RequestsPerDay", "retryDelay": "9s"}]}}]), "quota is used up", 1),
        (error(400, "Modell unbekannt"), "even a request with none of your texts .*'Modell unbekannt'.*chat.model", 5),
        ((400, {"error": {"message": "Provider error", "metadata": {"raw": '{"error": "Unpaid"}'}}}), "'Unpaid'", 5),
        (error(503, "Loading model"), "is failing .*'Loading model'", 4),
        (error(429, "Slow down"), "is limiting your requests", 4),
        (error(429, "Slow down", Retry_After=3600), "a wait of 3,600 seconds", 1),
        (error(429, "Slow down", Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), "waits 120 at most", 1),
        (error(429, "Please try again in 1h2m3s."), "a wait of 3,723 seconds", 1),
    ],
)
def test_a_failure_is_explained_and_counted(response, message, requests, teach, chat_server, waits, capsys):
    chat_server.usual = response

    with pytest.raises(zsc.ZscError, match=message):
        teach([f"sports {number}" for number in range(30)])

    assert len(chat_server.requests) == requests
    assert len({text for one in chat_server.requests for text in one.data.values()} - {"Hello."}) == 10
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


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        ((429, [{"error": {"message": "You exceeded your quota.", "details": [{"retryDelay": "37s"}]}}]), 37),
        (error(429, "Quota exceeded. Please retry in 41.5s."), 41.5),
        (error(429, "Limit 6000, used 5900. Try again in 1m20s."), 80),
        (error(429, "Try again in 750ms."), 0.75),
        (error(429, "Retry after 20 seconds."), 20),
        ((200, {"error": {"code": 429, "message": "Busy"}}), 1),
        ((200, {"error": {"code": 502, "message": "The provider is down"}}), 0.5),
        ((200, {"choices": [{"finish_reason": "error", "message": {"content": '{"1": "politics"}'}}]}), 0.5),
        ((200, {"choices": [{"error": {"code": 502, "message": "Lost"}, "message": {"content": ""}}]}), 0.5),
    ],
)
def test_a_failure_that_passes_is_waited_out_wherever_the_server_reports_it(
    response, seconds, teach, chat_server, waits
):
    chat_server.script = [response]

    assert teach() == ANSWERS
    assert (waits, len(chat_server.requests)) == ([seconds], 2)


def test_a_limit_without_a_stated_delay_is_given_a_whole_minute(teach, chat_server, waits):
    chat_server.script = [error(429, "Resource has been exhausted (e.g. check quota).")] * 3

    assert teach() == ANSWERS
    assert waits == [1, 8, 60]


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
        (lambda body: 4096 in body.values(), error(400, "Unknown field: max_tokens"), ["chat.max_tokens"]),
        (lambda body: len(body["messages"]) > 1, error(400, "System role not supported"), ["a system message"]),
    ],
)
def test_what_a_server_refuses_is_left_out_from_then_on(refuses, response, told, teach, chat_server, capsys):
    chat_server.usual = lambda request: response if refuses(request.body) else chat_server.sensible(request)

    assert teach(texts_a_request=1, retries=0) == ANSWERS

    assert [bool(refuses(request.body)) for request in chat_server.requests[-2:]] == [False, False]
    notices = [line for line in capsys.readouterr().err.splitlines() if "does not take" in line]
    assert all(f"does not take {what}" in notice for what, notice in zip(told, notices, strict=True))


def test_a_reasoning_model_gets_the_cap_under_its_newer_name(teach, chat_server):
    refusal = error(400, "Error 400: 'max_tokens' is not supported by o3. Use 'max_completion_tokens' instead.")
    chat_server.usual = lambda request: refusal if "max_tokens" in request.body else chat_server.sensible(request)

    assert teach(texts_a_request=1, max_tokens=900) == ANSWERS
    assert [request.body.get("max_completion_tokens") for request in chat_server.requests] == [None, 900, 900]


@pytest.mark.parametrize(
    "wording",
    [
        "The maximum context length is 2048 tokens. However, you requested {} output tokens.",
        "'max_tokens' or 'max_completion_tokens' is too large: {}.",
        "max_tokens must be at most 2000",
        "Passt nicht.",
    ],
)
def test_a_cap_that_the_server_has_no_room_for_comes_down(wording, teach, chat_server, capsys):
    def serve(request):
        cap = request.body["max_tokens"]
        return error(400, wording.format(cap)) if cap > 2000 else chat_server.sensible(request)

    chat_server.usual = serve

    assert teach() == ANSWERS

    last = chat_server.requests[-1].body
    assert (last["max_tokens"], format_of(last)) == (1024, "json_schema")
    assert "does not take replies of 4,096 tokens, so zsc allows 1,024" in capsys.readouterr().err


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


def test_listing_the_parts_does_not_import_the_http_library():
    code = (
        "import sys; from zsc.parts.registry import Registry; Registry().parts['chat']; print('httpx2' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
