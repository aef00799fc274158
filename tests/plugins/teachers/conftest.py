import pytest

from zsc import testing
from zsc_plugins.teachers import Chat


@pytest.fixture
def task():
    return testing.toy_task()


@pytest.fixture
def teach(chat_server, task):
    """The answers of the teacher `chat`, which the stand-in serves."""

    def answers(texts=("sports today", "business today"), task=task, **options):
        return list(Chat(**{"url": chat_server.url, "model": "tiny"} | options).answer(texts, task))

    return answers


@pytest.fixture
def waits(monkeypatch):
    """The pauses between retries, which pass at once."""
    seconds = []
    monkeypatch.setattr("zsc_plugins.teachers.client.sender.pause", seconds.append)
    return seconds
