import pytest

import zsc
from zsc.workspace import checking
from zsc.workspace.classes import NONE_OF_THEM, Options
from zsc.workspace.store import CHAT, CHECKED, TAUGHT


@pytest.fixture
def workspace(opened):
    own = opened("text", "first text", "second text", "third text", classes="a, b, c")
    for row, number in enumerate([1, 2, 3]):
        for kind in TAUGHT, CHECKED:
            own.store.add_answer(kind, row, own.source.keys[row], [number])
    return own


def given(workspace):
    return [" ".join(workspace.answers().get(text, "-")) for text in workspace.source.keys]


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
    [label] = opened("text", "a text", classes=f"e-mail{between}sent, or lost: both").classes.labels()
    assert label == zsc.Label("e-mail", description="sent, or lost: both")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("d\ne|f", "cannot hold"),
        ("Billing - late\nbilling - twice", "in the list twice"),
        (" ", "Type a"),
        ("x" * 201, "at most"),
    ],
)
def test_a_faulty_list_adds_nothing(workspace, typed, said):
    with pytest.raises(zsc.ZscError, match=said):
        workspace.classes.add_typed(typed)
    assert list(workspace.classes.choices().values()) == ["a", "b", "c"]


def test_answers_follow_a_rename_and_a_chain_of_merges_and_come_back(workspace):
    classes = workspace.classes
    classes.change(1, name="z")
    classes.change(3, merge_into=2)
    classes.change(2, merge_into=1)
    assert given(workspace) == ["z", "z", "z"]
    assert classes.labels() == [zsc.Label("z", words=("b", "c"))]

    classes.change(2, removed=False)
    assert given(workspace) == ["z", "b", "b"]


def test_a_removed_class_has_its_answers_again_when_it_is_typed_again(workspace):
    workspace.classes.change(2, removed=True)
    assert given(workspace) == ["a", "-", "c"]
    assert checking.checked_rows(workspace) == {0: ("a",), 1: ("(none)",), 2: ("c",)}
    workspace.classes.add_typed("B")
    assert given(workspace) == ["a", "b", "c"]


def test_answers_that_the_options_cannot_express_are_set_aside(workspace):
    workspace.store.add_answer(TAUGHT, 0, "first text", [1, 2])
    workspace.store.add_answer(TAUGHT, 1, "second text", [NONE_OF_THEM])
    workspace.store.remove_answers(CHECKED)
    workspace.store.add_answer(CHECKED, 0, "first text", [1, 2])
    assert given(workspace) == ["-", "-", "c"]
    assert checking.checked_rows(workspace) == {}
    workspace.classes.set_options(Options(multi_label=True, other=True))
    assert given(workspace) == ["a b", "Other", "c"]


def test_a_single_class_is_a_question(opened):
    workspace = opened("text", "a text", classes="urgent")
    assert workspace.classes.choices() == {1: "urgent", -1: "not urgent"}
    for kind in TAUGHT, CHECKED:
        workspace.store.add_answer(kind, 0, "a text", [-1])
    assert [*workspace.answers().values(), *checking.checked_rows(workspace).values()] == [("not urgent",)] * 2

    workspace.classes.add_typed("angry")
    workspace.classes.change(1, removed=True)
    assert workspace.answers() == checking.checked_rows(workspace) == {}


def test_the_user_overrules_a_chat_model_whichever_answered_last(workspace):
    workspace.store.add_answer(CHAT, None, "first text", [2])
    assert given(workspace) == ["a", "b", "c"]


def test_the_steps_of_a_scale_can_be_put_in_order(workspace):
    workspace.classes.change(3, move=-1)
    workspace.classes.change(1, move=-1)
    assert [label.id for label in workspace.classes.labels()] == ["a", "c", "b"]


@pytest.mark.parametrize("change", [{"name": "B"}, {"name": "other"}, {"merge_into": 1}, {"merge_into": 9}], ids=str)
def test_a_change_that_would_confuse_the_answers_is_refused(workspace, change):
    with pytest.raises(zsc.ZscError):
        workspace.classes.change(1, **change)
    assert given(workspace) == ["a", "b", "c"]


def test_a_check_counts_only_while_there_is_no_more_to_choose_from(workspace):
    classes, every_row = workspace.classes, {0: ("a",), 1: ("b",), 2: ("c",)}
    classes.change(1, description="first")
    classes.set_options(Options(other=True))
    assert checking.checked_rows(workspace) == every_row

    classes.add_typed("d")
    assert checking.sample(workspace) == ({}, None, 3)
    number = checking.check(workspace, 2, [3])["number"]
    assert checking.sample(workspace) == ({2: ("c",)}, number, 2)

    classes.change(4, removed=True)
    assert checking.checked_rows(workspace) == every_row
    classes.set_options(Options(multi_label=True))
    assert checking.checked_rows(workspace) == {}


def test_a_class_that_is_brought_back_was_on_offer_only_before_it_went(workspace):
    workspace.classes.change(3, merge_into=1)
    workspace.store.remove_answer(CHECKED, 2)
    checking.check(workspace, 0, [1])
    workspace.classes.change(3, removed=False)

    assert checking.checked_rows(workspace) == {1: ("b",), 2: ("c",)}
