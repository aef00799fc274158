import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import zsc
from zsc.workspace import checking, overview, source
from zsc.workspace.source import Reading
from zsc.workspace.store import CHECKED, TAUGHT

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "workspace_1"


def test_the_same_file_leads_back_to_its_work_under_any_name(opened, shelf):
    first = opened("text", "a text", classes="a, b")
    assert opened("text", "a text", name="copy.csv") is first
    assert opened("text", "another text", name="other.csv").classes.labels() == []
    assert {one["name"] for one in shelf.listing()} == {"in.csv", "other.csv"}


def test_a_changed_file_keeps_the_classes_and_answers_but_not_the_random_sample(opened):
    old = opened("text", "kept", "dropped", classes="a, b")
    for kind in TAUGHT, CHECKED:
        old.store.add_answer(kind, 0, "kept", [1])
        old.store.add_answer(kind, 1, "dropped", [2])
    new = opened("text", "kept", "added")

    assert new.answers() == {"kept": ("a",)}
    assert checking.checked_rows(new) == {}
    assert len(old.answers()) == len(checking.checked_rows(old)) == 2


def test_answers_come_back_with_their_column(opened):
    workspace = opened("text,other", "one text,and another", classes="a, b")
    workspace.store.add_answer(TAUGHT, 0, "one text", [1])
    workspace.read_as(Reading(("other",), confirmed=True))
    assert workspace.answers() == {}
    workspace.read_as(Reading(("text",), confirmed=True))
    assert workspace.answers() == {"one text": ("a",)}


def test_a_folder_and_nested_keys_are_read(opened, shelf, tmp_path):
    (tmp_path / "mails").mkdir()
    (tmp_path / "mails" / "1.txt").write_text("Where is my parcel?")
    assert shelf.open(shelf.add(tmp_path / "mails")).source.texts == ["Where is my parcel?"]
    nested = opened('{"id": 1, "fields": {"body": "Half \\ud83d an emoji here"}}', name="in.jsonl").source
    assert nested.columns == ["id", "fields.body"]
    assert nested.texts[0].encode().startswith(b"Half ")


def test_too_many_rows_are_refused(opened, monkeypatch):
    monkeypatch.setattr(source, "MOST_ROWS", 1)
    assert "limit of 1 rows" in opened("text", "one", "two").source.problem


def test_deleting_takes_the_copy_and_leaves_the_users_file(opened, shelf, tmp_path):
    shelf.delete(opened("text", "a text").folder.name)
    assert list(shelf.folder.iterdir()) == []
    assert (tmp_path / "in.csv").exists()


@pytest.fixture
def format_1(shelf):
    shutil.copytree(FORMAT_1, shelf.folder, dirs_exist_ok=True)
    return shelf.folder / shelf.listing()[0]["key"]


def test_a_workspace_of_format_1_opens_whole(shelf, format_1):
    workspace = shelf.open(format_1.name)
    state = overview.state(workspace)

    assert [(one["name"], one["description"]) for one in state["classes"]] == [("billing", "charges"), ("delivery", "")]
    assert [(one["name"], one["merged_into"]) for one in state["gone"]] == [("refunds", "billing"), ("login", None)]
    assert workspace.answers() == {"I want my money back": ("billing",), "Nice weather today": ("Other",)}
    assert checking.checked_rows(workspace) == {1: ("delivery",)}
    assert (state["job"], state["stopped"], state["results"]["behind"]) == (None, {}, False)
    assert [one.label for one in workspace.predictions()][:4] == ["billing", "delivery", "billing", "Other"]
    assert [one["row"] for one in checking.next_texts(workspace)] == [4, 0, 2, 3, 5]


def test_damaged_results_cost_no_answer(shelf, format_1):
    (format_1 / "results" / "rows.jsonl").write_text("{")
    state = overview.state(shelf.open(format_1.name))
    assert (state["answers"], state["results"]) == (2, None)
    assert "Label the texts again" in state["stopped"]["label"]


def test_a_workspace_from_a_later_release_is_refused(shelf, format_1):
    with closing(sqlite3.connect(format_1 / "workspace.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(zsc.ZscError, match="Upgrade zsc"):
        shelf.open(format_1.name)


def test_a_new_class_makes_the_checks_of_format_1_stale(shelf, format_1):
    workspace = shelf.open(format_1.name)
    workspace.classes.add_typed("praise")
    assert checking.sample(workspace) == ({}, None, 1)


def test_no_statement_is_too_new_for_sqlite_3_34(opened):
    store, statements = opened("text", "a text").store, []
    store._database.set_trace_callback(statements.append)

    assert store.remove_answer(TAUGHT, store.add_answer(TAUGHT, 0, "a text", [1])) == "a text"
    assert store.answers(TAUGHT) == []
    assert "RETURNING" not in " ".join(statements)
