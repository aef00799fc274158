import pytest

import zsc
from zsc.workspace.classes import NONE_OF_THEM
from zsc.workspace.steps import asking, checking
from zsc.workspace.store import CHAT, CHECKED, TAUGHT, Answer


@pytest.fixture
def question(opened):
    own = opened("text", "first text", "second text", "third text", classes="a, b, c")
    for row, number in enumerate([1, 2, 3]):
        for kind in TAUGHT, CHECKED:
            own.log.add([Answer(kind, own.corpus.keys[row], [number], wave=1, row=row)])
    return own


def checked(question):
    return checking.samples(question)[0].labels


def given(question):
    return [" ".join(question.answers().get(text, "-")) for text in question.corpus.keys]


@pytest.mark.parametrize(
    "typed",
    [
        "billing\nlate delivery",
        "billing, late delivery",
        "billing; late delivery;",
        "\n - billing,\r\n - late  delivery\r\n\r\n",
        "1. billing\n2) late delivery",
        "billing\t\nlate delivery\t",
    ],
)
def test_a_list_is_read_as_people_type_or_paste_it(opened, typed):
    assert opened("text", "a text", classes=typed).classes.labels() == [
        zsc.Label("billing"),
        zsc.Label("late delivery"),
    ]


@pytest.mark.parametrize("between", [": ", "\t", " - ", " \u2013 "])
def test_a_description_follows_its_name(opened, between):
    (classes := opened("text", "a text").classes).add_typed(f"e-mail{between}sent, or lost: both")
    assert classes.labels() == [zsc.Label("e-mail", description="sent, or lost: both")]


def test_a_line_with_commas_is_one_class_unless_the_user_says_otherwise(opened):
    (classes := opened("text", "a text").classes).add_typed("Fees, charges and refunds")
    assert classes.labels() == [zsc.Label("Fees, charges and refunds")]


@pytest.mark.parametrize(
    ("removed", "typed", "order"),
    [([], "c\nb\na", "cba"), ([1, 2, 3], "c\nd\na\nb", "cdab"), ([], "a: first", "abc"), ([1], "a", "bca")],
)
def test_classes_that_are_typed_again_stand_as_they_were_typed(question, removed, typed, order):
    for number in removed:
        question.classes.change(number, removed=True)
    question.classes.add_typed(typed)
    assert ("".join(label.id for label in question.classes.labels()), given(question)) == (order, ["a", "b", "c"])


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("d\ne|f", "cannot hold"),
        ("Billing - late\nbilling - twice", "in the list twice"),
        (" ", "Type a"),
        ("x" * 201, "at most"),
    ],
)
def test_a_faulty_list_adds_nothing(question, typed, said):
    with pytest.raises(zsc.ZscError, match=said):
        question.classes.add_typed(typed)
    assert list(question.classes.choices().values()) == ["a", "b", "c"]


def test_answers_follow_a_rename_and_a_chain_of_merges_and_come_back(question):
    classes = question.classes
    classes.change(1, name="z")
    classes.change(3, merge_into=2)
    classes.change(2, merge_into=1)
    assert given(question) == ["z", "z", "z"]
    assert classes.labels() == [zsc.Label("z", words=("b", "c"))]

    classes.change(2, removed=False)
    assert given(question) == ["z", "b", "b"]


def test_a_removed_class_has_its_answers_again_when_it_is_typed_again(question):
    question.classes.change(2, removed=True)
    assert given(question) == ["a", "-", "c"]
    assert checked(question) == {0: ("a",), 1: ("(none)",), 2: ("c",)}
    question.classes.add_typed("B")
    assert given(question) == ["a", "b", "c"]


def test_answers_that_the_options_cannot_express_are_set_aside(question):
    question.log.add([Answer(TAUGHT, "first text", [1, 2], wave=1, row=0)])
    question.log.add([Answer(TAUGHT, "second text", [NONE_OF_THEM], wave=1, row=1)])
    question.log.undo(question.log.answers(CHECKED), "Ana")
    question.log.add([Answer(CHECKED, "first text", [1, 2], wave=1, row=0)])
    assert given(question) == ["-", "-", "c"]
    assert checked(question) == {}
    question.classes.set_options("several", other=True)
    assert given(question) == ["a b", "Other", "c"]


def test_a_single_class_is_a_question(opened):
    question = opened("text", "a text", classes="urgent")
    assert question.classes.choices() == {1: "urgent", -1: "not urgent"}
    for kind in TAUGHT, CHECKED:
        question.log.add([Answer(kind, "a text", [-1], wave=1, row=0)])
    assert [*question.answers().values(), *checked(question).values()] == [("not urgent",)] * 2

    question.classes.add_typed("angry")
    question.classes.change(1, removed=True)
    assert question.answers() == checked(question) == {}


def test_the_user_overrules_a_chat_model_whichever_answered_last(question):
    question.log.add([Answer(CHAT, "first text", [2], wave=1, row=None)])
    assert given(question) == ["a", "b", "c"]


def test_the_steps_of_a_scale_can_be_put_in_order(question):
    question.classes.change(3, move=-1)
    question.classes.change(1, move=-1)
    assert [label.id for label in question.classes.labels()] == ["a", "c", "b"]


@pytest.mark.parametrize("change", [{"name": "B"}, {"name": "other"}, {"merge_into": 1}, {"merge_into": 9}], ids=str)
def test_a_change_that_would_confuse_the_answers_is_refused(question, change):
    with pytest.raises(zsc.ZscError):
        question.classes.change(1, **change)
    assert given(question) == ["a", "b", "c"]


def test_a_check_counts_only_while_there_is_no_more_to_choose_from(question, give):
    classes, every_row = question.classes, {0: ("a",), 1: ("b",), 2: ("c",)}
    classes.change(1, description="first")
    classes.set_options(other=True)
    assert checked(question) == every_row

    classes.add_typed("d")
    assert checking.samples(question)[0][1:3] == ({}, 3)
    give(question, CHECKED, 2, 3)
    assert checking.samples(question)[0][1:3] == ({2: ("c",)}, 2)

    classes.change(4, removed=True)
    assert checked(question) == every_row
    classes.set_options("several")
    assert checked(question) == {}


def test_a_class_that_is_brought_back_was_on_offer_only_before_it_went(question, give):
    question.classes.change(3, merge_into=1)
    asking.undo(question, 2, "Ana")
    give(question, CHECKED, 0, 1)
    question.classes.change(3, removed=False)

    assert checked(question) == {1: ("b",), 2: ("c",)}


def test_a_merge_of_classes_with_opposite_tones_chooses_neither(opened, give):
    question = opened("text", "Fine soup and a rude waiter", "The bill was high", classes="soup, waiter, bill")
    question.classes.set_options("tones")
    for kind in "taught", "checked":
        give(question, kind, 0, 1, 2, 3, tones=("positive", "negative", "neutral"))
    question.classes.change(2, merge_into=1)

    assert list(question.answers().values()) == [("soup", "bill=neutral")]
    assert question.answers(["checked"]) == {}
