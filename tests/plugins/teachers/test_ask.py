import io

import pytest

import zsc
from zsc import Label, Task
from zsc_plugins.teachers import Ask

LABELS = [Label("billing", ("billing", "invoices"), "Money owed"), Label("bug_report"), Label("sales")]


@pytest.fixture
def typing(monkeypatch):
    def answers(typed, texts=("first",), labels=LABELS, **job):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
        return list(Ask().answer(texts, Task(labels, texts, **job)))

    return answers


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("2", "bug_report"),
        (" Bug Report \r", "bug_report"),
        ("bu", "bug_report"),
        ("inv", "billing"),
        ("4", "misc"),
        ("mi", "misc"),
        ("", None),
        ("skip", None),
    ],
)
def test_a_class_is_given_by_number_name_or_prefix(typed, answer, typing, capsys):
    assert typing(f"{typed}\n", other="misc") == [answer]

    out, err = capsys.readouterr()
    assert out == ""
    assert "  | first\n[1] billing   [2] bug_report   [3] sales   [4] misc\n" in err


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("b", "That could be [1] billing or [2] bug_report."),
        ("s", "That could be [3] sales or skip."),
        ("0", "The numbers go from 1 to 3."),
        ("report", "Did you mean [2] bug_report?"),
        ("biling", "Did you mean [1] billing?"),
        ("1,2", "only with multi_label=True"),
        (",", "No class begins with ','"),
        ("²³", "No class begins"),
        ("9" * 5000, "No class begins"),
    ],
    ids=range(9),
)
def test_what_is_unclear_is_asked_again(typed, message, typing, capsys):
    assert typing(f"{typed}\n3\n") == ["sales"]
    assert message in capsys.readouterr().err


def test_a_text_can_have_several_classes(typing):
    answers = typing("1 3\nsa, bug report\nmisc,1\nmisc\n", ["a", "b", "c"], multi_label=True, other="misc")

    assert answers == [["billing", "sales"], ["sales", "bug_report"], ["misc"]]


def test_labels_that_are_numbers_are_not_numbered(typing, capsys):
    assert typing("1\n0\n3\n2\n", list("abc"), [Label("0"), Label("1"), Label("2 stars")]) == ["1", "0", "2 stars"]
    assert "[1]" not in capsys.readouterr().err


def test_a_label_wins_over_a_command_or_a_comma(typing):
    labels = [Label("food, drink"), Label("quit"), Label("skip hire")]

    assert typing("quit\nFood, drink\nskip\nskip h\n", list("abcd"), labels) == [
        "quit",
        "food, drink",
        None,
        "skip hire",
    ]


def test_many_classes_are_listed_only_on_request(typing, capsys):
    labels = [Label(f"class {number:03}", description=f"the {number}th") for number in range(1, 151)]

    assert typing("class\n150\n", labels=labels) == ["class 150"]
    assert "[8] class 008 or 142 more." in (first := capsys.readouterr().err)
    assert "class 077" not in first

    assert typing("?\nhelp\n77\n", labels=labels) == ["class 077"]
    assert capsys.readouterr().err.count("  [149] class 149: the 149th\n") == 2


class Interrupted(io.StringIO):
    def readline(self):
        if line := super().readline():
            return line
        raise KeyboardInterrupt


@pytest.mark.parametrize("typed", ["1\nq\n2\n", "1\nQUIT\n2\n", "1\n", Interrupted("1\n")], ids=range(4))
def test_stopping_keeps_what_was_answered(typed, typing):
    assert typing(typed, ["a", "b", "c"]) == ["billing"]


def test_input_that_ends_with_a_round_is_no_error(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n"))
    task = Task(LABELS, ["a", "b"])

    with Ask().lesson(task) as lesson:
        assert [list(lesson.answer([text], task)) for text in task.texts] == [["billing"], []]


@pytest.mark.parametrize("stdin", ["", None])
def test_nothing_to_read_from_is_an_error(stdin, typing):
    with pytest.raises(zsc.ZscError, match="there is nothing to read there"):
        typing(stdin)


def test_a_text_cannot_act_on_the_terminal(typing, capsys):
    typing("1\n", ["\x1b[2Jred\x9b\u202e\rClass: " + "x" * 3000], [Label("a\x07"), Label("b")])

    err = capsys.readouterr().err
    assert "  | \\x1b[2Jred\\x9b\\u202e\n  | Class: xxx" in err
    assert "(1,017 more characters)" in err
    assert err.replace("\n", "").isprintable()


def test_with_sentiment_each_class_is_given_a_tone_or_none(typing):
    answers = typing("1,2,3\n+\nn\nNeg\n\n", multi_label=True, sentiment=True)

    assert answers == [["billing=positive", "bug_report=negative", "sales"]]
