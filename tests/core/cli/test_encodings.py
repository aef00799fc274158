from pathlib import Path

import pytest

ANSWERS = "text;label\r\ncafé loan;money\r\n".encode("cp1252")


@pytest.mark.parametrize("name", ["examples", "answers", "unlabelled"])
def test_the_error_names_the_flag_that_reads_the_file(run, name):
    Path("other.csv").write_bytes(ANSWERS)

    assert f"--{name}-encoding cp1252" in run(f"--{name}", "other.csv").stderr
    assert run(f"--{name}", "other.csv", f"--{name}-encoding", "cp1252").exit_code == 0


def test_a_labels_file_has_its_own_encoding(zsc_command, toy_flags):
    Path("in.csv").write_text("text\ncafé 東京\n", encoding="utf-8")
    Path("labels.csv").write_bytes("label\r\ncafé\r\nsport\r\n".encode("cp1252"))
    command = ["run", "in.csv", *toy_flags, "--labels-file", "labels.csv"]

    assert "--labels-encoding cp1252" in zsc_command(*command).stderr
    assert "café 東京,café," in zsc_command(*command, "--labels-encoding", "cp1252").stdout


def test_answers_are_added_in_the_files_encoding_or_nobody_is_asked(run):
    Path("answers.csv").write_bytes(ANSWERS)
    flags = ["--teacher", "toy", "--answers", "answers.csv", "--answers-encoding", "cp1252"]

    Path("in.csv").write_text("text\nbank 東京\n", encoding="utf-8")
    assert "lacks the '東'" in run(*flags).stderr
    Path("in.csv").write_text("text\nbank €\n", encoding="utf-8")
    run(*flags)

    assert Path("answers.csv").read_bytes() == ANSWERS + "bank €;money\r\n".encode("cp1252")
