import json

import pytest

import zsc
from zsc import Label
from zsc_plugins.teachers import ChatWords

LABELS = [Label("money", ("money",), "Banks and loans", ("mine",)), Label("sport", ("sport",))]
MANY = [Label(f"c{number:03}") for number in range(150)]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))
    return zsc.cache_dir()


@pytest.fixture
def write(chat_server):
    def written(labels=LABELS, about="", **options):
        usual = {"url": chat_server.url, "model": "tiny", "words": 2, "texts": 1, "retries": 0, "labels_a_request": 4}
        return ChatWords(**usual | options).write_labels(labels, about)

    return written


def asked(server):
    return [request.data["write for"] for request in server.requests]


def test_words_and_texts_follow_the_labels_own(write, chat_server, capsys):
    assert write(about="News of 2020.") == [
        Label(
            "money", ("money",), "Banks and loans", ("mine", "money word 0", "money word 1"), ("Text 0 about money.",)
        ),
        Label("sport", ("sport",), "", ("sport word 0", "sport word 1"), ("Text 0 about sport.",)),
    ]

    [request] = chat_server.requests
    assert [text in request.raw for text in ("Banks and loans", "News of 2020.", "mine")] == [True, True, False]
    assert "and none of your texts.\nMade 1 request" in capsys.readouterr().err


def test_every_request_shows_all_of_150_labels(write, chat_server):
    written = write(MANY)

    assert [label.words[0] for label in written] == [f"{label.id} word 0" for label in MANY]
    assert [request.classes for request in chat_server.requests] == [[label.id for label in MANY]] * 38


def test_too_many_labels_are_refused_at_once(write, chat_server):
    with pytest.raises(zsc.ZscError, match="at most 500 labels, and there are 501"):
        write([Label(str(number)) for number in range(501)])

    assert not chat_server.requests


def test_a_second_run_asks_and_says_nothing(write, chat_server, capsys, monkeypatch):
    first = write()
    capsys.readouterr()
    monkeypatch.setenv("ZSC_CHAT_KEY", "a new key")

    assert write(labels_a_request=1) == first
    assert len(chat_server.requests) == 1
    assert capsys.readouterr() == ("", "")


def test_another_server_model_or_prompt_is_asked_anew(write, chat_server):
    for change in {}, {"model": "big"}, {"about": "News."}, {"url": f"{chat_server.url}/2"}, {"labels": LABELS[:1]}:
        write(**change)

    assert len(chat_server.requests) == 5


def test_a_run_that_failed_goes_on_where_it_stopped(write, chat_server):
    chat_server.script = [chat_server.sensible, (503, "Down")]
    with pytest.raises(zsc.ZscError, match="Down"):
        write(MANY[:6])

    assert all(label.texts for label in write(MANY[:6]))
    assert asked(chat_server)[1:] == [["c004", "c005"]] * 2


@pytest.mark.parametrize("damage", [b"", b'{"words": "a", "texts": []}', b'{"words": ["a"], "texts": ["b"]}'])
def test_a_damaged_entry_is_asked_again(damage, write, chat_server, cache):
    first = write()
    [file] = [file for file in cache.glob("chat-words/*/*.json") if json.loads(file.read_bytes())["label"] == "sport"]
    file.write_bytes(damage)

    assert write() == first
    assert asked(chat_server)[1:] == [["sport"]]


def test_a_reply_is_tidied(write, chat_server):
    entry = {
        "class": "Sport",
        "words": ["...", "Money", None, " own\x1b\n goal", "OWN GOAL", "x" * 81],
        "texts": ["A\ud83d"],
    }
    chat_server.script = [f"```json\n{json.dumps({'classes': [entry]})}\n```"]

    assert write()[1] == Label("sport", ("sport",), "", ("own goal",), ("A",))
    assert asked(chat_server) == [["money", "sport"], ["money"]]


def test_of_a_reply_that_is_cut_off_the_rest_is_asked_in_halves(write, chat_server):
    chat_server.script = [chat_server.completion('{"c000": {"words": ["a"], "texts": ["b"]}, "c0', "length")]

    assert all(label.texts for label in write(MANY[:6]))
    assert list(map(len, asked(chat_server))) == [4, 2, 2, 1]


def test_a_label_that_gets_nothing_is_named_and_not_cached(write, chat_server):
    chat_server.script = [lambda request: chat_server.sensible(request) | {"sport": {"words": ["goal"]}}, "No."]

    with pytest.warns(zsc.ZscWarning, match="nothing usable for 'sport'"):
        assert write()[1] == LABELS[1]

    assert write()[1].texts


def test_a_model_that_only_repeats_the_names_adds_nothing_and_every_run_says_so(write, chat_server):
    chat_server.usual = {label.id: {"words": ["Money", "sport"], "texts": ["sport"]} for label in LABELS}

    for _ in range(2):
        with pytest.warns(zsc.ZscWarning, match="nothing usable for 'money', 'sport'"):
            assert write() == LABELS


@pytest.mark.parametrize(("labels", "requests"), [(LABELS[:1], 1), (LABELS, 3), (MANY, 4)], ids=["1", "2", "150"])
def test_useless_replies_fail_early_and_are_not_cached(labels, requests, write, chat_server, cache):
    chat_server.usual = "I am a teapot."

    with pytest.raises(zsc.ZscError, match=r"useless replies.*'I am a teapot\.'"):
        write(labels)

    assert len(chat_server.requests) == requests
    assert not list(cache.rglob("*.json"))


def test_a_key_that_a_reply_repeats_is_not_kept(write, chat_server, cache, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", key := "sk-4f9a77c1e2d05b36")
    chat_server.usual = {"words": ["goal"], "texts": [f"Your key is {key}"]}

    assert write(LABELS[1:])[0].texts == ("Your key is ...",)
    assert not [file for file in cache.rglob("*") if file.is_file() and key in f"{file} {file.read_text()}"]


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize("pipeline", ["auto", "simptc", "plst"])
def test_a_pipeline_takes_the_words_and_sends_no_text(pipeline, chat_server, on_tiny_models, task):
    settings = {"chat.url": chat_server.url, "chat.model": "tiny"}
    classifier = zsc.Classifier(
        task.labels, pipeline=on_tiny_models(pipeline), knowledge="chat-words", settings=settings
    )
    texts = [f"Zanzibar {text}" for text in task.texts]

    assert zsc.Word("sports word 7", 1.0, "chat-words") in classifier.find_words(texts).words["sports"]
    assert set(classifier.fit(texts).predict(texts)) <= set(task.ids)

    assert ["zanzibar" in request.raw.lower() for request in chat_server.requests] == [False, False]


def test_the_options_of_chat_are_shared_and_a_slip_in_them_is_refused(chat_server):
    shared = {"chat.url": chat_server.url, "chat.model": "tiny", "chat.texts_a_request": 5}

    zsc.lookup("chat-words", "sport", settings=shared | {"chat-words.model": "big"})
    with pytest.raises(zsc.ZscError, match=r"unknown option 'timout'\. Did you mean 'timeout'"):
        zsc.lookup("chat-words", "sport", settings=shared | {"chat.timout": 5})

    assert [request.body["model"] for request in chat_server.requests] == ["big"]


def test_the_commands_show_save_and_clear_what_was_written(zsc_command, chat_server, toy_plugin, tmp_path):
    server = ["--set", f"chat.url={chat_server.url}", "--set", "chat.model=tiny", "--set", "chat-words.texts=1"]
    toy = ["--pipeline", "toy", "--plugin", toy_plugin, "--labels", "money,sport", "--knowledge", "chat-words"]

    assert zsc_command("words", *toy, *server, "-o", "labels.toml").exit_code == 0
    _, sport = zsc.read_labels(tmp_path / "labels.toml")
    assert (sport.words[0], sport.texts) == ("sport word 0", ("Text 0 about sport.",))
    assert "tennis word 3" in zsc_command("lookup", "chat-words", "tennis", *server).stdout
    assert "chat-words" in zsc_command("cache").stdout

    zsc_command("cache", "clear")
    zsc_command("words", *toy, *server)
    assert asked(chat_server) == [["money", "sport"], ["tennis"], ["money", "sport"]]
