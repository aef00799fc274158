"""Release 1.1 made these workspaces, from files that zsc now reads differently or asks about.

In each, the rows 1 and 2 were taught and the rows 3, 4 and 6 checked. Odd rows are about delivery.
"""

import json
import shutil
from pathlib import Path

import pytest

import zsc
from zsc.workspace import checking
from zsc.workspace.workspace import Workspace

FOLDER = Path(__file__).parents[2] / "fixtures" / "release_1_1" / "reread_workspaces"
THEN = json.loads(FOLDER.with_suffix(".json").read_bytes())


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
def test_answers_checks_and_labels_stay_on_their_texts(shelf, monkeypatch, name, rows, shift, keeps_labels):
    shutil.copytree(FOLDER, shelf.folder, dirs_exist_ok=True)
    texts, started = list(map(zsc.mail_text, THEN[name]["texts"])), []
    monkeypatch.setattr(Workspace, "label", lambda _: started.append(True))

    for _ in "the first opening", "the next":
        workspace = shelf.open(THEN[name]["key"])
        assert (workspace.source.problem, workspace.source.keys[shift:]) == (None, texts[: rows - shift])
        assert workspace.answers() == {texts[1]: ("delivery",), texts[2]: ("billing",)}
        assert checking.checked_rows(workspace) == {
            3 + shift: ("delivery",),
            4 + shift: ("billing",),
            6 + shift: ("billing",),
        }
        if keeps_labels:
            assert [one.label for one in workspace.predictions()] == THEN[name]["labels"][:rows]
        else:
            assert (workspace.current_results(), started) == (None, [True])
        shelf.close()


def test_a_doubt_about_a_new_file_is_never_settled_for_the_user(opened, shelf):
    key = opened(*(f"late,My parcel is {n} days late" for n in range(2, 10)), name="in.txt").folder.name
    shelf.close()

    assert "could be a table" in shelf.open(key).source.problem
