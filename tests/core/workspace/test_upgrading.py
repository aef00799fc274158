"""Workspaces that release 1.1 made."""

import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import zsc
from zsc.workspace import results
from zsc.workspace.shelf import Shelf
from zsc.workspace.steps import asking, checking, overview
from zsc.workspace.store import Store

FIXTURES = Path(__file__).parents[2] / "fixtures"
# zsc now reads these files differently, or asks about them. In each, the rows 1 and 2 were taught and the rows 3, 4
# and 6 checked. Odd rows are about delivery.
REREAD = FIXTURES / "release_1_1" / "reread_workspaces"
THEN = json.loads(REREAD.with_suffix(".json").read_bytes())


@pytest.mark.parametrize(
    ("name", "rows", "shift", "keeps_labels"),
    [
        ("months.xlsx", 8, 0, True),
        ("maybe.txt", 8, 0, True),
        ("doubt.csv", 7, 0, True),
        ("notes.csv", 8, 0, True),
        ("mails", 8, 0, True),
        ("record.csv", 8, 1, False),
    ],
)
def test_answers_checks_and_labels_stay_on_their_texts(shelf, name, rows, shift, keeps_labels):
    shutil.copytree(REREAD, shelf.folder, dirs_exist_ok=True)
    texts = list(map(zsc.mail_text, THEN[name]["texts"]))

    for _ in "the first opening", "the next":
        question = shelf.open(THEN[name]["key"]).question(1)
        assert question.corpus.keys[shift:] == texts[: rows - shift]
        assert question.answers() == {texts[1]: ("delivery",), texts[2]: ("billing",)}
        assert checking.checked_rows(question) == {
            3 + shift: ("delivery",),
            4 + shift: ("billing",),
            6 + shift: ("billing",),
        }
        if keeps_labels:
            assert [one.label for one in question.results().predictions] == THEN[name]["labels"][:rows]
        else:
            assert question.current_results() is None
        shelf.close()


@pytest.fixture
def format_1(shelf):
    shutil.copytree(FIXTURES / "workspace_1", shelf.folder, dirs_exist_ok=True)
    return shelf.folder / shelf.listing()[0]["key"]


def test_a_workspace_of_format_1_opens_whole(shelf, format_1):
    state = overview.state(project := shelf.open(format_1.name), 1)
    question = project.question(1)

    assert [(one["name"], one["description"]) for one in state["classes"]] == [("billing", "charges"), ("delivery", "")]
    assert [(one["name"], one["merged_into"]) for one in state["gone"]] == [("refunds", "billing"), ("login", None)]
    assert question.answers() == {"I want my money back": ("billing",), "Nice weather today": ("Other",)}
    assert checking.checked_rows(question) == {1: ("delivery",)}
    assert (state["job"], state["stopped"], state["results"]["behind"]) == (None, {}, False)
    assert [one.label for one in question.predictions()][:4] == ["billing", "delivery", "billing", "Other"]
    checking.choose_size(question, 150)
    assert [one["row"] for one in checking.next_texts(question, "tab")] == [4, 0, 2, 3, 5]
    asking.undo(question, asking.history(question)[0]["number"], "Ana", whole=True)
    assert len(question.log.undone()) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_point_of_the_migration_loses_nothing(shelf, monkeypatch):
    """The process dies before each statement that writes, and before each rename of a folder."""
    expected = json.loads((FIXTURES / "release_1_1" / "workspace.json").read_bytes())
    # Loading the real model would only take time.
    model = type("Model", (), {"text_columns_": ["text"], "other": None, "save": lambda *_, **__: None})
    monkeypatch.setattr(results, "_model_in", lambda _: model())

    for steps in count():
        shutil.rmtree(shelf.folder)
        shutil.copytree(FIXTURES / "release_1_1" / "workspaces", shelf.folder)
        if not (child := os.fork()):
            open_until_killed(expected["key"], steps)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

        question = shelf.open(expected["key"]).question(1)
        assert {text: list(own) for text, own in question.answers().items()} == expected["answers"]
        assert {str(row): list(own) for row, own in checking.checked_rows(question).items()} == expected["checked"]
        assert [one.label for one in question.results().predictions] == expected["labels"]
        shelf.close()
        if status != -signal.SIGKILL:
            break
    assert (status, steps > 12) == (0, True)


def open_until_killed(key, steps):
    left, status = count(steps, -1), 1

    def deadly(act):
        def step(own, what, *more):
            if not str(what).startswith("SELECT") and not next(left):
                os.kill(os.getpid(), signal.SIGKILL)
            return act(own, what, *more)

        return step

    try:
        Store.run, Path.rename = deadly(Store.run), deadly(Path.rename)
        Shelf().open(key)
        status = 0
    finally:
        os._exit(status)


def test_damaged_results_cost_no_answer(shelf, format_1):
    (format_1 / "results" / "rows.jsonl").write_text("{")
    state = overview.state(shelf.open(format_1.name), 1)
    assert (state["answers"], state["results"]) == (2, None)
    assert "Label the texts again" in state["stopped"]["label"]


def test_a_workspace_from_a_later_release_is_refused(shelf, format_1):
    with closing(sqlite3.connect(format_1 / "workspace.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(zsc.ZscError, match="Upgrade zsc"):
        shelf.open(format_1.name)


def test_a_new_class_makes_the_checks_of_format_1_stale(shelf, format_1):
    question = shelf.open(format_1.name).question(1)
    question.classes.add_typed("praise")
    assert checking.samples(question)[0][1:] == ({}, 1, [1])
