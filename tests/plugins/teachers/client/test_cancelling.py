"""Stopping while the server hangs. The limits on time only keep a failure from hanging the tests."""

import signal
import subprocess
import sys
import threading

import pytest

import zsc
from zsc.workspace.listening import Cancelled, Listener, listening
from zsc_plugins.teachers import Chat, ChatWords


@pytest.fixture
def released():
    event = threading.Event()
    yield event
    event.set()


ASKERS = {
    "teacher": lambda url, task: list(Chat(url, "tiny").answer(task.texts, task)),
    "words": lambda url, task: ChatWords(url, "tiny").write_labels(task.labels, ""),
    "themes": lambda url, task: Chat(url, "tiny").name_themes([zsc.Label("a"), zsc.Label("b")], [], ""),
}


@pytest.mark.parametrize("asker", ASKERS)
@pytest.mark.parametrize("state", ["hangs", "is busy"])
def test_after_the_pages_cancel_nothing_is_sent(asker, state, chat_server, task, released, tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))
    listener, late = Listener(), []

    def serve(request):
        listener.cancelled = True
        if state == "hangs":
            late.append(released.wait(30))
        return 429, "Wait", {"Retry-After": 100}

    chat_server.usual = serve

    with pytest.raises(Cancelled), listening(listener):
        ASKERS[asker](chat_server.url, task)

    assert (len(chat_server.requests), late) == (1, [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_and_its_answers_are_kept(stop, chat_server, toy_plugin, released, tmp_path):
    hanging = threading.Event()
    chat_server.script = [chat_server.sensible]
    chat_server.usual = lambda request: hanging.set() or (released.wait() and "late")
    (tmp_path / "texts.txt").write_text("\n".join(f"money story {number}" for number in range(30)))
    # A shell starts a background job with Ctrl-C ignored, which its children inherit.
    code = "import signal, zsc.cli; signal.signal(signal.SIGINT, signal.default_int_handler); zsc.cli.main()"
    command = [sys.executable, "-c", code, "run", "texts.txt", "--labels", "money,sport", "--answers", "a.csv"]
    command += ["--pipeline", "toy", "--plugin", toy_plugin, "--teacher", "chat"]
    command += ["--set", f"chat.url={chat_server.url}", "--set", "chat.model=tiny"]

    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert hanging.wait(120)
            run.send_signal(stop)
            _, said = run.communicate(timeout=60)
        finally:
            run.kill()

    assert (run.returncode, len(chat_server.requests)) == (130, 2)
    assert "Traceback" not in said
    assert list(zsc.AnswersFile(tmp_path / "a.csv").values()) == ["money"] * 10
