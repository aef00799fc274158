import os
import subprocess
import sys
from pathlib import Path

import pytest

from zsc import ZscError
from zsc.files.destination import check_destination
from zsc.runtime.atomic import written_whole
from zsc.runtime.model_folder import check_model_folder

WRITER = """
import pathlib, sys
from zsc.runtime.atomic import written_whole
with written_whole(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(flush=True)
    input()
"""


def write(path):
    with written_whole(path) as draft:
        draft.write_text("whole")


def test_the_draft_of_a_living_run_stays_and_that_of_a_killed_one_goes(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "a.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        write(tmp_path / "b.csv")
        assert [draft.read_text() for draft in tmp_path.glob(".zsc-*/new/*")] == ["half"]
        other.kill()

    write(tmp_path / "b.csv")

    assert list(tmp_path.iterdir()) == [tmp_path / "b.csv"]


def test_only_zscs_own_leftovers_are_cleared(tmp_path):
    kept = [".zsc-abcd1234/mine", ".zsc-settings/mine", ".zsc-notes/new"]
    for name in [*kept, ".zsc-ab_d5678/new"]:
        (tmp_path / name).mkdir(parents=True)
        os.utime((tmp_path / name).parent, (0, 0))

    write(tmp_path / "a.csv")

    assert set(tmp_path.glob(".zsc-*/*")) == {tmp_path / name for name in kept}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_new_file_has_the_permissions_of_any_other_in_its_folder(tmp_path):
    write(tmp_path / "a.csv")
    (tmp_path / "b.csv").touch()

    assert (tmp_path / "a.csv").stat().st_mode == (tmp_path / "b.csv").stat().st_mode


@pytest.mark.parametrize("check", [lambda path: check_destination(path, []), check_model_folder])
def test_a_folder_that_cannot_be_written_to_is_tried_once(tmp_path, monkeypatch, check):
    tried = []

    def refuse(path, *_, **__):
        tried.append(Path(path).parent)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", refuse)

    with pytest.raises(ZscError, match=r"Cannot (write|save)"):
        check(tmp_path / "out")
    assert tried == [tmp_path]
