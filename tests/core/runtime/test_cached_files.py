import errno
import os
import shutil

import pytest

import zsc


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Reads a cached folder of two files. `table.made` counts how often it was made."""
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))

    def make(folder):
        read.made += 1
        folder.mkdir()
        (folder / "number.txt").write_text("12")
        (folder / "other.txt").write_text("")

    def read(parse=int):
        return zsc.from_cache("own/table", make, lambda folder: parse((folder / "number.txt").read_text()))

    read.made, read.make, read.folder = 0, make, zsc.cache_dir() / "own/table"
    return read


def overwrite_and_restore_the_time(file):
    status = file.stat()
    while file.stat().st_ctime_ns == status.st_ctime_ns:
        file.write_text("13")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("damage", [os.unlink, lambda file: file.write_text("1"), overwrite_and_restore_the_time])
def test_a_changed_file_is_named_and_made_again_even_if_it_can_still_be_read(table, capsys, damage):
    table()
    damage(table.folder / "number.txt")

    assert (table(), table(), table.made) == (12, 12, 2)
    assert capsys.readouterr().err.count(f"{table.folder / 'number.txt'} is damaged") == 1


def test_a_file_without_a_checksum_is_made_again_if_it_cannot_be_read(table, capsys):
    (zsc.made_once("own/table", table.make) / "number.txt").write_text("twelve")

    assert (table(), table(), table.made) == (12, 12, 2)
    assert f"{table.folder} is damaged (invalid literal" in capsys.readouterr().err


def test_a_copied_cache_or_a_damaged_checksum_costs_no_rebuilding(table, tmp_path, monkeypatch):
    table()
    monkeypatch.setenv("ZSC_CACHE_DIR", str(shutil.copytree(tmp_path / "cache", tmp_path / "copy")))
    assert table() == 12

    (zsc.cache_dir() / "checksums/own/table.json").write_text("[")
    assert (table(), table.made) == (12, 1)


@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.EMFILE, "Too many files"), zsc.ZscError("No.")])
def test_a_failure_that_is_not_the_files_fault_leaves_it_alone(table, error):
    def fail(text):
        raise error

    with pytest.raises(type(error)):
        table(fail)
    assert (table(), table.made) == (12, 1)
