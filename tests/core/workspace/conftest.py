from contextlib import closing

import pytest

from zsc.workspace.question import Question
from zsc.workspace.shelf import Shelf
from zsc.workspace.steps import asking
from zsc.workspace.waves import digest


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_WORKSPACES_DIR", str(tmp_path / "workspaces"))
    with closing(Shelf()) as own:
        yield own


@pytest.fixture
def opened(shelf, tmp_path):
    """Makes a project of a file with these lines, and gives its one question."""

    def question(*lines, name="in.csv", classes=""):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        project = shelf.open(shelf.add(tmp_path / name))
        own = project.question(project.add_questions([project.waves[0].suggested]))
        if classes:
            own.classes.add_typed(classes, at_commas=True)
        return own

    return question


@pytest.fixture
def give():
    """Answers a row, as the page does."""

    def answer(question, kind, row, *classes, author="Ana", tones=()):
        return asking.answer(question, kind, row, digest(question.corpus.keys[row]), list(classes), author, tones)

    return answer


@pytest.fixture(autouse=True)
def no_learning(monkeypatch):
    monkeypatch.setattr(Question, "_label", lambda *_: None)
