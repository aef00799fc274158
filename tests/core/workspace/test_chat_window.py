import json

from zsc.workspace.steps import chat_window


def described(question):
    """Has a chat describe what the prompt asks for, and gives the texts of the labels that the model gets."""
    wanted = json.loads(f"[{chat_window.knowledge_prompt(question).rpartition('classes: ')[2]}]")
    for _ in range(2):
        chat_window.take_reply(question, json.dumps({name: {"texts": [f"On {name}"]} for name in wanted}))
    return texts_of(question)


def texts_of(question):
    return {label.id: label.texts for label in question.classes.settings()["labels"]}


def test_what_was_written_follows_a_class_that_is_renamed_or_merged_and_can_be_forgotten(opened):
    question = opened("text", "a goal", classes="sport, money, food")
    described(question)

    question.classes.change(1, name="games")
    question.classes.change(3, merge_into=2)
    assert texts_of(question) == {"games": ("On sport",), "money": ("On money", "On food")}

    chat_window.forget_written(question)
    assert texts_of(question) == {"games": (), "money": ()}


def test_a_single_class_is_described_with_its_opposite(opened):
    question = opened("text", "a goal", classes="sport")

    assert described(question) == {"sport": ("On sport",), "not sport": ("On not sport",)}


def test_other_is_described_too_unless_rows_have_several_classes(opened):
    question = opened("text", "a goal", classes="sport, money, other")

    assert (described(question)["Other"], question.classes.settings()["other"]) == (("On Other",), None)

    question.classes.set_options("several")
    assert (list(described(question)), question.classes.settings()["other"]) == (["sport", "money"], "Other")
