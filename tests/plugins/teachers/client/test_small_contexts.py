"""A server that silently keeps only a part of a long prompt."""

import pytest

import zsc
from zsc_plugins.teachers import Chat, ChatWords

LONG = [f"{label} {'and so on ' * 150}" for label in ("sports", "business") * 4]
LABELS = [text.split()[0] for text in LONG]


@pytest.fixture
def limit(chat_server):
    """Gives the stand-in a context. It answers "politics" to a prompt that it has cut, and lists its data."""

    def limited(context, kept=None, bytes_a_token=4):
        cut = []

        def serve(request):
            tokens = int(sum(len(message["content"].encode()) for message in request.body["messages"]) / bytes_a_token)
            content = {"name": "Whole"} if "taken" in request.data else chat_server.sensible(request)
            if tokens > context:
                cut.append(request.data)
                tokens = kept or context
                content = {key: "politics" if isinstance(one, str) else one for key, one in content.items()}
            return chat_server.completion(content, prompt_tokens=tokens)

        chat_server.usual = serve
        return cut

    return limited


def wordy(count):
    return [zsc.Label(f"c{number:03}", description="What this class is about. " * 6) for number in range(count)]


@pytest.mark.parametrize(
    ("context", "kept", "bytes_a_token"),
    [(2048, None, 4), (2048, 1026, 4), (2048, 2047, 3), (2048, 1026, 1.5), (1234, None, 4), (1500, None, 2)],
)
def test_no_label_comes_from_a_prompt_that_was_cut(context, kept, bytes_a_token, limit, teach):
    cut = limit(context, kept, bytes_a_token)

    assert teach(LONG) == LABELS
    assert cut


def test_requests_fit_the_usual_context_with_their_labels_in_any_script(limit, teach):
    cut, task = limit(4096), zsc.Task(wordy(40), ["a"])
    texts = [f"c{number:03} {'荷物が届きません。' * 60}" for number in range(12)]

    assert teach(texts, task) == task.ids[:12]
    assert [data for data in cut if data != {"1": "Hello."}] == []


@pytest.mark.parametrize("kept", [None, 2050])
def test_labels_that_do_not_fit_are_an_error_and_nothing_is_kept(kept, limit, chat_server, tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))
    limit(4096, kept)
    labels, message = wordy(90), f"read only {kept or 4096:,} tokens.*OLLAMA_CONTEXT_LENGTH"

    with pytest.raises(zsc.ZscError, match=message):
        next(Chat(chat_server.url, "tiny").answer(LONG, zsc.Task(labels, LONG)))
    with pytest.raises(zsc.ZscError, match=message):
        ChatWords(chat_server.url, "tiny").write_labels(labels, "")

    assert len(chat_server.requests) == 6
    assert not list(tmp_path.rglob("*.json"))


def test_a_text_that_does_not_fit_alone_is_set_aside(limit, teach, capsys):
    limit(512)

    assert teach(["sports", LONG[0], "business"]) == ["sports", None, "business"]
    assert "refused 1 of the texts, even alone (it read only 512 tokens" in capsys.readouterr().err


def test_a_theme_is_named_from_fewer_texts(limit, chat_server):
    limit(512)

    assert Chat(chat_server.url, "tiny").name_themes([zsc.Label("1", texts=tuple(LONG))], [], "") == ["Whole"]


def test_a_thrifty_tokenizer_is_no_cut_and_costs_one_request_without_texts(limit, teach, chat_server):
    limit(100_000, bytes_a_token=5)

    assert teach(LONG, texts_a_request=4) == LABELS
    assert [len(request.data) for request in chat_server.requests] == [4, 1, 4]
    assert "and so on" not in chat_server.requests[1].raw


@pytest.mark.parametrize("status", [400, 500])
def test_a_server_that_refuses_a_long_prompt_is_trusted(status, limit, teach, chat_server, waits):
    limit(100_000, bytes_a_token=5)
    serve = chat_server.usual
    chat_server.usual = lambda request: (status, "Too long") if len(request.raw) > 10_000 else serve(request)

    assert teach(LONG, texts_a_request=4) == LABELS
