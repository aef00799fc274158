"""The client against llama.cpp. The model is too small to be right, so these tests ask only that it is understood."""

import runpy
import socket
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

import zsc
from zsc import testing
from zsc_plugins.teachers import Chat, ChatWords

KEY = "sk-4f9a77c1e2d05b36"
TOY = testing.toy_task()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    script = runpy.run_path(Path(__file__).parents[2] / "chat_server.py")
    if not script["find_program"]():
        pytest.skip("llama-server is not installed; `make .venv/llama` installs it with micromamba")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "log"
    command = script["command"]("--port", str(port), "--api-key", KEY, "--ctx-size", "768", "--threads", "1")
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while "server is listening" not in log.read_text():
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", KEY)


@pytest.mark.parametrize(
    "task",
    [
        TOY,
        replace(TOY, labels=[*TOY.labels, *map(zsc.Label, ['"é"', *"ABCDEFGHIJKLMNOPQRSTU"])], other="other"),
        zsc.Task(TOY.labels, ["The minister bought a football club."], multi_label=True),
    ],
    ids=["few labels", "many labels", "multi-label"],
)
def test_the_server_holds_the_model_to_the_schema(task, url, capsys):
    texts = task.texts[:10]

    answers = list(Chat(url, "smollm2").answer(texts, task))

    assert len(answers) == len(texts)
    assert any(answers)
    # No notice of a refusal or a useless reply stands between these two.
    _, used = capsys.readouterr().err.splitlines()
    assert used.startswith("Made 1 request")
    assert " in, " in used


def test_a_batch_beyond_the_context_is_split(url, task, capsys):
    texts = [f"{text} {'1,' * 150}" for text in task.texts[:2]]

    assert len(list(Chat(url, "smollm2").answer(texts, task))) == 2
    # Both texts, then none, then the filler that shows whether the server cuts prompts, and then each text alone.
    _, used = capsys.readouterr().err.splitlines()
    assert used.startswith("Made 5 requests")


def test_a_wrong_key_is_named(url, task, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", "wrong")

    with pytest.raises(zsc.ZscError, match="refused the key in ZSC_CHAT_KEY"):
        list(Chat(url, "smollm2").answer(task.texts, task))


@pytest.mark.filterwarnings("ignore:The chat model wrote nothing usable")
def test_every_label_gets_words_and_texts_from_one_request_and_keeps_them(url, task, capsys):
    source = ChatWords(url, "smollm2", words=2, texts=1, labels_a_request=4, max_tokens=300)

    written = source.write_labels(task.labels, "News headlines.")

    _, used = capsys.readouterr().err.splitlines()
    assert used.startswith("Made 1 request")
    assert source.write_labels(task.labels, "News headlines.") == written
    assert capsys.readouterr().err == ""
