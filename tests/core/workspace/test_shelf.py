import pytest

import zsc
from zsc.workspace import waves
from zsc.workspace.steps import asking, overview
from zsc.workspace.store import TAUGHT
from zsc.workspace.waves import Reading, digest


@pytest.fixture
def file(tmp_path):
    def written(name, *lines):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return written


def test_only_the_same_file_under_the_same_name_leads_back_to_its_project(shelf, file):
    shelf.offer(first := file("in.csv", "text", "a text"))
    shelf.offer(first)
    [project] = shelf.listing()
    assert shelf.overview()["offered"] is None

    shelf.offer(file("copy.csv", "text", "a text"))
    assert shelf.overview()["offered"] == "copy.csv"
    assert shelf.open(shelf.take_offered()).questions == {}

    shelf.offer(file("later/in.csv", "text", "another text"))
    assert (shelf.overview()["offered"], len(shelf.listing())) == ("in.csv", 2)
    assert [wave.name for wave in shelf.open(shelf.take_offered(project["key"])).waves] == ["in", "in (2)"]
    with pytest.raises(zsc.ZscError, match="has this file already"):
        shelf.add(first, project["key"])


def test_each_question_has_its_own_classes_and_answers_and_keeps_them_when_it_is_removed(shelf, file, give):
    key = shelf.add(file("in.csv", "pros,cons", "the same words,the same words", "good pay,long hours"))
    project = shelf.open(key)
    project.add_questions([["pros"], ["cons"]])
    for number, typed in (1, "a\nb"), (2, "b\nc"):
        project.question(number).classes.add_typed(typed)
    give(project.question(1), TAUGHT, 0, 1)
    with pytest.raises(zsc.ZscError, match="classes have changed"):
        give(project.question(2), TAUGHT, 0, 1)
    give(project.question(2), TAUGHT, 0, 4)
    project.change_question(1, removed=True)
    shelf.close()
    (project := shelf.open(key)).change_question(1, removed=False)

    assert [one.answers() for one in project.questions.values()] == [{"the same words": (own,)} for own in "ac"]


def test_a_column_with_no_name_or_with_anothers_is_chosen_by_its_place(shelf, file):
    rows = [f"{n},we liked {n} things,we disliked {n} things,we would add {n} things" for n in range(9)]
    project = shelf.open(shelf.add(file("in.csv", "id,comment,comment,", *rows)))
    columns = list(project.waves[0].fields)
    assert columns == ["id", "comment", "comment (column 3)", "(column 4)"]

    project.add_questions([[name] for name in columns[1:]])
    assert [one.corpus.texts[0] for one in project.questions.values()] == rows[0].split(",")[1:]


def test_a_wave_may_call_a_column_something_else_or_lack_it(shelf, file):
    project = shelf.open(shelf.add(file("q1.csv", "id,cons", "1,low pay here")))
    question = project.question(project.add_questions([["cons"]]))
    project.add_wave(file("q2.csv", "id, CONS", "2,long hours here"))
    project.add_wave(file("q3.csv", "id,dislikes", "3,no parking here"))
    assert question.corpus.texts == ["low pay here", "long hours here"]

    project.change_question(1, elsewhere={"3": ["dislikes"]})
    project.change_wave(3, earlier=True)
    assert question.corpus.texts == ["low pay here", "no parking here", "long hours here"]


def test_an_answer_never_lands_on_another_text_when_a_wave_is_removed(opened, shelf, file):
    question = opened("text", "first text", classes="a, b")
    project = shelf.open(question.project.name)
    project.add_wave(file("later.csv", "text", "second text"))
    project.remove_wave(1)

    with pytest.raises(zsc.ZscError, match="files have changed"):
        asking.answer(question, TAUGHT, 0, digest("first text"), [1], "Ana")
    assert [one.name for one in project.folder.glob("file*/*")] == ["later.csv"]
    with pytest.raises(zsc.ZscError, match="needs a file"):
        project.remove_wave(2)


def test_answers_are_only_ever_added_each_with_its_author_and_time(opened, give):
    question = opened("text", "a text", classes="a, b")
    first, again = (give(question, TAUGHT, 0, 1) for _ in range(2))
    second = give(question, TAUGHT, 0, 2, author="Bo")
    assert (first, question.answers()) == (again, {"a text": ("b",)})

    asking.undo(question, second, "Cy")
    acts = asking.history(question)
    assert question.answers() == {"a text": ("a",)}
    assert [(one["author"], one["classes"], one["undone"]) for one in acts] == [
        ("Bo", ["b"], "Cy"),
        ("Ana", ["a"], None),
    ]
    assert acts[0]["time"] >= acts[1]["time"] > 0
    with pytest.raises(zsc.ZscError, match="undone already"):
        asking.undo(question, second, "Cy")


def test_a_folder_and_nested_keys_are_read(opened, shelf, file):
    project = shelf.open(shelf.add(file("mails/1.txt", "Where is my parcel?").parent))
    assert project.question(project.add_questions([["text"]])).corpus.texts == ["Where is my parcel?"]
    nested = opened('{"id": 1, "fields": {"body": "Half \\ud83d an emoji here"}}', name="in.jsonl").corpus
    assert list(nested.parts[0].wave.fields) == ["id", "fields.body"]
    assert nested.texts[0].encode().startswith(b"Half ")


def test_a_doubt_about_a_new_file_is_never_settled_for_the_user(shelf, file):
    project = shelf.open(shelf.add(file("in.txt", *(f"late,My parcel is {n} days late" for n in range(2, 10)))))
    assert "could be a table" in overview.state(project)["project"]["waves"][0]["problem"]
    project.change_wave(1, reading=Reading(format="lines"))
    assert project.waves[0].rows == 8


def test_too_many_rows_are_refused(shelf, file, monkeypatch):
    monkeypatch.setattr(waves, "MOST_ROWS", 1)
    assert "limit of 1 rows" in shelf.open(shelf.add(file("in.csv", "text", "one", "two"))).waves[0].problem


def test_deleting_takes_the_copy_and_leaves_the_users_file(opened, shelf, tmp_path):
    shelf.delete(opened("text", "a text").project.name)
    assert list(shelf.folder.iterdir()) == []
    assert (tmp_path / "in.csv").exists()
