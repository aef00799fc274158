"""The teachers, as a user meets them in `zsc run`."""

import pickle

import pytest

import zsc

KEY, PASSWORD = "sk-4f9a77c1e2d05b36", "hunter-2-hunter"
TEXTS = [f"{label} story {number}" for number in range(15) for label in ("money", "sport")]


@pytest.fixture
def run(zsc_command, toy_plugin, tmp_path):
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    usual = ["texts.txt", "--labels", "money,sport", "--pipeline", "toy", "--plugin", toy_plugin, "--answers", "a.csv"]
    return lambda *more, **options: zsc_command("run", *usual, *more, **options)


def chat(url):
    return ["--teacher", "chat", "--set", f"chat.url={url}", "--set", "chat.model=tiny", "--set", "chat.retries=0"]


def test_a_run_that_fails_keeps_its_answers_and_the_next_asks_only_about_the_rest(run, chat_server, tmp_path):
    chat_server.script = [chat_server.sensible, (503, "Down")]

    failed = run(*chat(chat_server.url), "--quiet")

    assert failed.exit_code == 2
    assert (
        failed.stderr.index("Asking the model") < failed.stderr.index("Made 2 requests") < failed.stderr.index("Down")
    )
    assert dict(zsc.AnswersFile(tmp_path / "a.csv")) == {
        text: text.split()[0] for text in chat_server.requests[0].data.values()
    }

    assert run(*chat(chat_server.url)).exit_code == 0
    del chat_server.requests[1]
    assert sorted(text for request in chat_server.requests for text in request.data.values()) == sorted(TEXTS)


@pytest.mark.parametrize("login", ["", f"ann:{PASSWORD}@"])
def test_nothing_that_a_run_writes_holds_the_key_and_its_model_needs_no_server(
    login, run, zsc_command, chat_server, toy_plugin, tmp_path, monkeypatch
):
    monkeypatch.setenv("ZSC_CHAT_KEY", KEY)
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))
    written = ["--save", "model", "--report", "report.html", "-o", "out.csv"]

    done = run(*chat(chat_server.url.replace("//", f"//{login}")), "--knowledge", "chat-words", *written)

    assert done.exit_code == 0
    files = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()) + done.output.encode()
    assert [secret for secret in (KEY, PASSWORD) if secret.encode() in files] == []
    chat_server.requests.clear()
    assert zsc_command("predict", "model", "texts.txt", "--plugin", toy_plugin).exit_code == 0
    assert not chat_server.requests


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_pickled_classifier_holds_no_key(toy, chat_server, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", KEY)

    classifier = toy(teacher="chat", settings={"chat.url": chat_server.url, "chat.model": "tiny"}).fit(TEXTS)

    assert chat_server.requests
    assert KEY.encode() not in pickle.dumps(classifier)


def test_a_person_answers_through_a_pipe_and_the_results_stay_clean(run, tmp_path):
    done = run("--teacher", "ask", "-o", "-", input="mon\n\n2\nquit\n")

    assert done.exit_code == 0
    assert list(zsc.AnswersFile(tmp_path / "a.csv").values()) == ["money", None, "sport"]
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == ["text", *TEXTS]
