import csv
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from zsc.web.listening import LOOPBACK, address_of, listening_on
from zsc.web.page import page
from zsc.workspace.shelf import Shelf

# Takes the place of the default pipeline, so that the page's tests need no model.
QUICK_DEFAULT = """
import os
import time
from dataclasses import dataclass

import zsc
from zsc.testing import ToyEncoder


@dataclass(frozen=True)
class Letters(ToyEncoder):
    def encode(self, texts):
        while os.path.exists(os.path.join(os.path.dirname(__file__), "hold")):
            time.sleep(0.05)
        return super().encode(texts)


@zsc.hookimpl
def zsc_encoders():
    return {"letters": Letters}


@zsc.hookimpl
def zsc_pipelines():
    parts = {"anchors": {"templates": ["{}"]}, "anchored": {"encoders": ["letters"]}}
    return {"auto": {"extends": PLAIN, "parts": parts}, "multilingual": {"extends": PLAIN, "parts": parts}}


PLAIN = {
    "cleaners": ["non-answers"], "encoder": "letters", "expanders": ["names"], "scorer": "blend",
    "clusterer": "anchored", "learner": "residual", "sentiment": "mood", "splitter": "clauses",
    "parts": {"blend": {"scorers": ["anchors"], "weights": [1.0]}},
}
"""


class Server:
    """A `zsc open` or a `zsc serve` in a process of its own, or a Python `program` that starts one."""

    def __init__(self, arguments, environment, program):
        command = [sys.executable, *(["-c", program] if program else ["-m", "zsc"]), *map(str, arguments)]
        self.process = subprocess.Popen(
            command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        if not (found := re.search(r"(http://[^/\s]+)(?:/\?token=(\S+))?", self.process.stdout.readline())):
            raise AssertionError(self.process.communicate()[1])
        self.address, self.origin, self.token = found[0], found[1], found[2]
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.client = httpx.Client(base_url=self.origin, headers=headers, timeout=60, trust_env=False)

    def stop(self, how=signal.SIGTERM):
        """Return the exit status and what was written to standard error."""
        self.client.close()
        self.process.send_signal(how)
        said = self.process.communicate(timeout=60)[1]
        return self.process.returncode, said


@pytest.fixture
def quick_default(tmp_path, monkeypatch, mood_plugins):
    """Installs the plugin. While the file that is returned exists, its encoder waits."""
    folder = tmp_path / "site"
    (details := folder / "quick_default-1.dist-info").mkdir(parents=True)
    (folder / "quick_default.py").write_text(QUICK_DEFAULT)
    (details / "METADATA").write_text("Name: quick_default\nVersion: 1\n")
    (details / "entry_points.txt").write_text("[zsc]\nquick_default = quick_default\nmood = mood_plugin\n")
    shutil.copy(mood_plugins[1], folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.delitem(sys.modules, "quick_default", raising=False)
    return folder / "hold"


@pytest.fixture(autouse=True)
def workspaces(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_WORKSPACES_DIR", str(tmp_path / "workspaces"))
    return tmp_path / "workspaces"


@pytest.fixture
def start():
    started = []

    def server(*arguments, program=None, **environment):
        started.append(Server(arguments, environment, program))
        return started[-1]

    yield server
    for one in started:
        with suppress(ValueError):
            one.stop(signal.SIGKILL)


@pytest.fixture
def shelf(quick_default, workspaces):
    with closing(Shelf()) as own:
        yield own
        quick_default.unlink(missing_ok=True)


@pytest.fixture
def served(shelf):
    """The page's server in this process, which saves the seconds that a new one takes to start."""
    server = uvicorn.Server(uvicorn.Config(page(shelf, "token"), log_level="error", lifespan="off"))
    with listening_on(LOOPBACK, 0) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        yield SimpleNamespace(address=f"{address_of(listener)}/?token=token")
        server.should_exit = True
        thread.join()


@pytest.fixture
def settle():
    """Waits until a question's jobs have ended."""

    def wait(question, stopped=()):
        while question.jobs.current():
            time.sleep(0.02)
        assert set(question.jobs.stopped) == set(stopped), question.jobs.stopped
        return question

    return wait


@pytest.fixture
def asked(shelf, tickets, settle):
    """Makes a project with one question, and has it labelled if it has classes."""

    def question(classes="sport\nmoney\nfood", file=tickets[0], **options):
        project = shelf.open(shelf.add(file))
        own = project.question(project.add_questions([project.waves[0].suggested]))
        own.classes.set_options(**options)
        if classes:
            own.classes.add_typed(classes)
            own.label()
        return settle(own)

    return question


@pytest.fixture
def tickets(tmp_path, jargon):
    """A file of texts, with each one's true label."""
    truth = jargon(90)
    with (file := tmp_path / "tickets.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "message"), *enumerate([*truth, "n/a", ""], 1)])
    return file, truth


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_tab(browser):
    """Opens an address. A script's error, a breach of the security policy or a request elsewhere fails the test."""
    faults, context = [], browser.new_context(viewport={"width": 1366, "height": 680})
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    context.on("request", lambda asked: "//127.0.0.1:" in asked.url or faults.append(asked.url))

    def tab(address):
        page = context.new_page()
        page.goto(address)
        return page

    yield tab
    context.close()
    assert faults == []
