import os
import subprocess
import sys
from pathlib import Path

import pytest

import zsc
from zsc import ZscError
from zsc.files.sheets.label_lists import names_in_list


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (' "food, drink" , travel,', ["food, drink", "travel"]),
        ("travel, \u201cfood, drink\u201d", ["travel", "food, drink"]),
        ("'food, drink',travel", ["food, drink", "travel"]),
        ("bills (gas, water), rent", ["bills (gas, water)", "rent"]),
        ("15\" screens,'90s,kids' toys,:(,:)", ['15" screens', "'90s", "kids' toys", ":(", ":)"]),
        ("rent\r\nbills\uff0ctravel", ["rent", "bills", "travel"]),
    ],
)
def test_a_list_of_labels_is_split_as_it_was_meant(typed, names):
    assert names_in_list(typed) == names


@pytest.mark.parametrize("typed", ['"food, drink,travel', '["rent", "bills"]', "[rent, bills]"])
def test_a_stray_quote_in_a_list_of_labels_is_refused(typed):
    with pytest.raises(ZscError, match="stray quote"):
        names_in_list(typed)


def test_no_repeated_option_is_dropped_silently(run):
    assert "3 classes: sport | money | art" in run("--labels", "art").stderr
    assert "Error: --other is given 2 times" in run("--other", "Misc", "--other=Spam").stderr
    assert "Error: --labels-file is given 2 times" in run("--labels-file", "a", "--labels-file", "b").stderr
    assert "Error: --output is given 2 times" in run("-o", "a.csv", "--output", "b.csv").stderr


def test_the_encoding_speaks_of_the_texts_alone(zsc_command, toy_flags):
    Path("in.csv").write_text("text\nmüsli\ngrüß\n", "cp1252")
    Path("labels.txt").write_text("müsli\nbär\n", "utf-8")
    Path("known.csv").write_text("text,label\ngrüß,bär\n", "utf-8")
    files = ["--labels-file", "labels.txt", "--examples", "known.csv"]

    result = zsc_command("run", "in.csv", *toy_flags, *files, "--encoding", "cp1252")

    assert result.stdout.splitlines()[1:] == ["müsli,müsli,0.7311", "grüß,bär,1.0"]


def test_a_description_means_the_same_however_its_accents_are_stored(zsc_command, toy_flags):
    Path("in.csv").write_text("text\ncaf\u00e9\n", "utf-8")
    Path("labels.csv").write_text("label,description\nsport,cafe\u0301\nmoney,\n", "utf-8")

    assert zsc_command("run", "in.csv", *toy_flags, "--labels-file", "labels.csv").stdout.endswith("sport,0.7311\n")


def test_the_format_and_the_header_can_be_stated(run):
    Path("in.dat").write_text("1;a late goal\n2;my bank loan\n")

    assert run("--format", "CSV", "--no-header", file="in.dat").stdout.splitlines()[:2] == [
        "column_1;column_2;predicted;confidence",
        "1;a late goal;sport;0.7311",
    ]
    assert "contradict" in run("--no-header", "--header-rows", 2).stderr


def test_a_second_question_gets_columns_of_its_own(run):
    run("-o", "first.csv")

    assert run("--output-column", "topic", "--top-k", 2, file="first.csv").stdout.splitlines()[0] == (
        "id,text,predicted,confidence,topic,topic_confidence,topic_2,topic_confidence_2"
    )
    assert "--output-column topic" in run(file="first.csv").stderr
    assert "already has a column 'ID'" in run("--output-column", "ID").stderr


def test_examples_with_answers_to_two_questions_say_which_is_meant(run):
    Path("two.csv").write_text("text,mood,mood_confidence,topic,topic_confidence\na late goal,glad,0.5,money,1\n")

    assert "Give --examples-column" in run("--examples", "two.csv").stderr
    for flag in ("--examples-column", "--output-column"):
        assert "a late goal,money,1.0" in run("--examples", "two.csv", flag, "topic").stdout


def test_a_file_in_a_folder_of_texts_is_an_input(run):
    Path("mail").mkdir()
    Path("mail/a.html").write_text("a late goal")

    assert run(file="mail").stdout.splitlines()[1] == "a.html,a late goal,sport,0.7311"
    assert "also an input" in run("--report", "mail/a.html", file="mail").stderr


def test_the_words_command_saves_all_that_a_label_has(zsc_command, toy_flags):
    Path("in.toml").write_text('[a]\nnames = ["sport"]\ndescription = "Games"\ntexts = ["We won, again"]\n[money]\n')

    zsc_command("words", *toy_flags, "--labels-file", "in.toml", "-o", "out.toml")

    words = ("goal", "match", "club")
    assert zsc.read_labels("out.toml")[0] == zsc.Label("a", ("sport",), "Games", words, ("We won, again",))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_csv_on_a_terminal_cannot_act_on_it(toy_flags, tmp_path):
    (tmp_path / "in.csv").write_text('text,\x1b[1mn\n"goal \x1b[2J\x9b\r\u202e",\x07\n', "utf-8", newline="")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "zsc", "run", tmp_path / "in.csv", *toy_flags, "--labels=sport,money", "-qo-"]
    subprocess.run(command, stdout=terminal, stderr=subprocess.DEVNULL, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)

    assert shown.splitlines() == [r"text,\x1b[1mn,predicted,confidence", r"goal \x1b[2J\x9b\r\u202e,\x07,sport,0.7311"]
