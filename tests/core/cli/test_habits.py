"""What the command line remembers, refuses to drop, and prints to be pasted."""

import shlex
import sys

import pytest

from zsc.runtime.shell import command_line


@pytest.fixture
def run(zsc_command, toy_plugin, tmp_path):
    (tmp_path / "in.csv").write_text("text\na late goal\na bank loan\n-7\n-8\n")
    toy = ["--labels", "sport,money", "--pipeline", "toy", "--plugin", toy_plugin]
    return lambda *arguments: zsc_command("run", *toy, *arguments)


@pytest.mark.parametrize("next_encoding", ["cp1252", "utf-8"])
def test_a_saved_model_remembers_its_column_and_its_encoding(run, zsc_command, toy_plugin, tmp_path, next_encoding):
    (tmp_path / "may.csv").write_text("text\na café goal\na bank loan\n", encoding="cp1252")
    (tmp_path / "june.csv").write_text("text\na naïve loan\n", encoding=next_encoding)
    run("may.csv", "--encoding", "cp1252", "--output-column", "better", "--save", "model")

    header, row = zsc_command("predict", "model", "june.csv", "--plugin", toy_plugin).stdout.splitlines()

    assert header == "text,better,better_confidence"
    assert row.startswith("a naïve loan,money,")


def test_a_list_option_takes_commas_unless_it_is_quoted(run):
    cleaned = ["in.csv", "--set", "cleaners=non-answers", "--set", "non-answers.survey=false", "--set"]

    assert run(*cleaned, "non-answers.also=-7,-8").stdout.splitlines()[-2:] == ["-7,,", "-8,,"]
    assert "-7,," not in run(*cleaned, 'non-answers.also="-7,-8"').stdout


@pytest.mark.parametrize(
    ("repeat", "named"),
    [
        (["--seed", "1", "--seed", "2"], "--seed is given 2 times"),
        (["--set", "bag.width=8", "--set", "parts.bag.width=9"], "--set bag.width is given 2 times"),
    ],
)
def test_a_repeated_value_is_refused(run, repeat, named):
    result = run("in.csv", *repeat)

    assert (result.exit_code, named in result.stderr) == (2, True)


def test_the_next_command_runs_for_a_file_whose_name_starts_with_a_dash(run, zsc_command, tmp_path):
    (tmp_path / "-dash.csv").write_text(
        "text\n" + "".join(f"goal goal match {'x' * n}\nloan bank club\n" for n in range(9))
    )
    printed = run("--", "-dash.csv").stderr.rpartition(": zsc ")[2]

    for command in printed.split(" && zsc "):
        assert zsc_command(*shlex.split(command), input="q\n").exit_code == 0


def test_a_command_for_windows_quotes_what_its_shells_would_act_on(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")

    assert command_line(["run", "R&D.csv", "--labels", "a,b", "-o", "C:\\my files\\", 'say "hi"']) == (
        r'zsc run "R&D.csv" --labels "a,b" -o "C:\my files\\" "say \"hi\""'
    )
