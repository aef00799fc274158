"""A server that works, but refuses some requests."""

import pytest

import zsc
from zsc_plugins.teachers import Chat, ChatWords

TEXTS = [f"{label} {number}" for number in range(10) for label in ("sports", "business", "politics")]
LABELS = [text.split()[0] for text in TEXTS]
REFUSALS = {
    "invalid prompt": (400, {"error": {"code": "invalid_prompt", "message": "Your prompt was flagged."}}),
    "no message": (200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
    "no content": (200, {"choices": [{"finish_reason": "content_filter", "message": {"content": None}}]}),
    "no choice": (200, {"choices": []}),
    "declined": (200, {"choices": [{"finish_reason": "stop", "message": {"refusal": "I cannot help."}}]}),
    "moderation": (403, {"error": {"message": "Flagged", "metadata": {"flagged_input": "rude"}}}),
    "echo": (400, {"error": "Blocked: my API key shows the temperature of 4096 unknown models in a schema"}),
    "legal": (451, "Nicht erlaubt"),
    "crash": (500, "Cannot parse the output"),
}


@pytest.fixture(params=REFUSALS)
def prude(request, chat_server, waits):
    """It refuses whatever is rude."""
    refusal = REFUSALS[request.param]

    def serve(asked):
        if "rude" in str(asked.data):
            return refusal
        return {"name": asked.data["words"][0].title()} if "taken" in asked.data else chat_server.sensible(asked)

    chat_server.usual = serve
    return chat_server


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))


def sizes(server):
    return [len(request.data) for request in server.requests if request.data != {"1": "Hello."}]


def test_a_text_that_is_refused_alone_costs_no_other(prude, teach, capsys):
    assert teach(["rude", *TEXTS[:12], "so rude"]) == [None, *LABELS[:12], None]

    said = capsys.readouterr().err
    assert "refused 2 of the texts, even alone (status " in said
    assert "does not take" not in said
    assert {"1": "so rude"} in [request.data for request in prude.requests]


def test_a_label_that_is_refused_alone_costs_no_other(prude):
    with pytest.warns(zsc.ZscWarning, match="nothing usable for 'rude'"):
        written = ChatWords(prude.url, "tiny").write_labels(list(map(zsc.Label, ["a", "rude", "b"])), "")

    assert [len(label.words) for label in written] == [8, 0, 8]


def test_a_theme_is_asked_with_fewer_texts_and_at_last_set_aside(prude):
    themes = [
        zsc.Label("1", words=("rude",), texts=("a",)),
        zsc.Label("2", words=("tax",), texts=("a", "b", "rude", "c", "d")),
        zsc.Label("3", words=("golf",), texts=("rude",)),
    ]

    assert Chat(prude.url, "tiny").name_themes(themes, [], "") == ["", "Tax", "Golf"]


def refuse(server, condition, refusal=REFUSALS["invalid prompt"]):
    server.usual = lambda request: refusal if condition(request) else server.sensible(request)


def test_batches_stay_small_where_their_size_was_the_cause(teach, chat_server):
    refuse(chat_server, lambda request: len(request.data) > 5)

    assert teach(TEXTS[:20]) == LABELS[:20]
    assert sizes(chat_server) == [10, 5, 5, 5, 5]


def test_batches_grow_again_where_one_text_was_the_cause(teach, chat_server):
    refuse(chat_server, lambda request: "rude" in request.raw)

    assert teach(["rude", *TEXTS]) == [None, *LABELS]
    assert sizes(chat_server) == [10, 5, 2, 1, 1, 2, 4, 8, 10, 5]


def test_a_run_goes_on_though_most_of_its_first_texts_are_refused(teach, chat_server):
    refuse(chat_server, lambda request: "rude" in request.raw)

    assert teach([*["rude"] * 7, *TEXTS[:3]]) == [*[None] * 7, *LABELS[:3]]


def test_a_server_that_refuses_every_text_stops_the_run_and_none_counts_as_asked(chat_server, task):
    refuse(chat_server, lambda request: "Hello." not in request.raw)
    answers = []

    with pytest.raises(zsc.ZscError, match=r"refused 10 texts in a row.*Your prompt was flagged"):
        answers.extend(Chat(chat_server.url, "tiny").answer(TEXTS, task))

    assert answers == []
    assert not any(TEXTS[10] in request.data.values() for request in chat_server.requests)


def test_a_server_that_refuses_every_label_is_an_error(chat_server):
    refuse(chat_server, lambda request: request.data["write for"])

    with pytest.raises(zsc.ZscError, match="refused 2 labels in a row"):
        ChatWords(chat_server.url, "tiny").write_labels([zsc.Label("a"), zsc.Label("b")], "")


@pytest.mark.parametrize("status", [400, 403, 500])
def test_no_text_is_blamed_when_the_account_fails_midway(status, chat_server, task, waits):
    chat_server.script, chat_server.usual = [chat_server.sensible], (status, "Your balance is too low")
    answers = []

    with pytest.raises(zsc.ZscError, match="Your balance is too low"):
        answers.extend(Chat(chat_server.url, "tiny").answer(TEXTS, task))

    assert answers == LABELS[:10]
    assert not any(TEXTS[20] in request.data.values() for request in chat_server.requests)


def test_no_text_is_blamed_for_an_outage_that_has_just_ended(teach, chat_server, waits):
    chat_server.script = [(502, "Down")] * 5

    assert teach(["sports"]) == ["sports"]
