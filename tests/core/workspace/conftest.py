from contextlib import closing

import pytest

from zsc.workspace.shelf import Shelf
from zsc.workspace.source import Reading


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSC_WORKSPACES_DIR", str(tmp_path / "workspaces"))
    with closing(Shelf()) as own:
        yield own


@pytest.fixture
def opened(shelf, tmp_path):
    """Makes a workspace for a file with these lines."""

    def workspace(*lines, name="in.csv", classes=""):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        own = shelf.open(shelf.add(tmp_path / name))
        own.read_as(Reading(confirmed=True))
        if classes:
            own.classes.add_typed(classes)
        return own

    return workspace
