import json

import pytest

import zsc
from zsc.workspace import chat_window, commands, exports, teaching
from zsc.workspace.classes import Options
from zsc.workspace.workspace import Workspace


@pytest.fixture(autouse=True)
def no_learning(monkeypatch):
    monkeypatch.setattr(Workspace, "_label", lambda *_: None)


def described(workspace):
    """Has a chat describe what the prompt asks for, and gives the texts of the labels that the model gets."""
    wanted = json.loads(f"[{chat_window.knowledge_prompt(workspace).rpartition('classes: ')[2]}]")
    for _ in range(2):
        chat_window.take_reply(workspace, json.dumps({name: {"texts": [f"On {name}"]} for name in wanted}))
    return texts_of(workspace)


def texts_of(workspace):
    return {label.id: label.texts for label in workspace.settings()["labels"]}


def test_what_was_written_follows_a_class_that_is_renamed_or_merged_and_can_be_forgotten(opened):
    workspace = opened("text", "a goal", classes="sport, money, food")
    described(workspace)

    workspace.classes.change(1, name="games")
    workspace.classes.change(3, merge_into=2)
    assert texts_of(workspace) == {"games": ("On sport",), "money": ("On money", "On food")}

    chat_window.forget_written(workspace)
    assert texts_of(workspace) == {"games": (), "money": ()}


def test_a_single_class_is_described_with_its_opposite(opened):
    workspace = opened("text", "a goal", classes="sport")

    assert described(workspace) == {"sport": ("On sport",), "not sport": ("On not sport",)}


def test_other_is_described_too_unless_rows_have_several_classes(opened):
    workspace = opened("text", "a goal", classes="sport, money, other")

    assert (described(workspace)["Other"], workspace.settings()["other"]) == (("On Other",), None)

    workspace.classes.set_options(Options(other=True, multi_label=True))
    assert (list(described(workspace)), workspace.settings()["other"]) == (["sport", "money"], "Other")


def test_a_repeated_run_gets_the_chats_answers_as_a_reply_and_the_users_as_examples(opened, tmp_path):
    workspace = opened("text", "a goal", "a loan", "hello", classes="sport, money")
    chat_window.take_reply(
        workspace, json.dumps(dict.fromkeys(map(zsc.ChatPrompts.id_of, ["a goal", "a loan"]), "sport"))
    )
    teaching.answer(workspace, 1, [2])

    exports._write_inputs(workspace, tmp_path)

    replied = zsc.read_replies(zsc.Classifier(["sport", "money"]), [tmp_path / "reply.txt"], workspace.source.keys)
    assert (replied.answers, zsc.read_examples(tmp_path / "answers.csv")) == (
        {"a goal": "sport"},
        [("a loan", "money")],
    )
    assert "--examples answers.csv --reply reply.txt" in commands.run_command(workspace, "out.csv")
