import shlex
from pathlib import Path

import pytest

PLUGIN = """
from dataclasses import dataclass
import zsc

@dataclass(frozen=True)
class Tired:
    most: int = 1000

    def answer(self, texts, task):
        for count, text in enumerate(texts):
            if count == self.most:
                raise zsc.ZscError("The teacher is tired.")
            yield "sport" if "scrum" in text or "wicket" in text else "money"

@zsc.hookimpl
def zsc_teachers():
    return {"tired": Tired}
"""


@pytest.fixture
def teach(run, jargon):
    Path("tired.py").write_text(PLUGIN)
    Path("many.csv").write_text("\n".join(["text", *jargon(600, ["sport", "money"])]))
    common = ["--plugin", "tired.py", "--set", "learner=residual", "--set", "bag.width=128", "-o", "out.csv"]
    return lambda *flags: run(*common, *flags, file="many.csv")


def next_command(result):
    (line,) = [line for line in result.stderr.splitlines() if line.startswith("Next: ")]
    return shlex.split(line.partition(": zsc ")[2])


def test_the_answers_are_kept_and_serve_as_examples(teach, rows_of):
    result = teach("--teacher", "tired", "--teacher-rows", 30, "--answers", "answers.csv")
    taught = rows_of("out.csv")
    teach("--examples", "answers.csv")

    assert "Asked about 30 of 30 texts." in result.stderr
    assert "On 30 examples that were left out in turn" in result.stderr
    assert len(rows_of("answers.csv")) == 30
    assert rows_of("out.csv") == taught


def test_without_a_file_for_them_a_failed_run_still_keeps_its_answers(teach, rows_of):
    result = teach("--teacher", "tired", "--set", "tired.most=4", "--quiet")

    assert result.exit_code == 2
    assert "--answers zsc-answers-1.csv" in result.stderr
    assert len(rows_of("zsc-answers-1.csv")) == 4


@pytest.mark.parametrize("file", ["many.csv", "out.csv"])
def test_the_answers_never_share_a_file_with_the_input_or_the_output(teach, file):
    before = Path("many.csv").read_text()

    assert teach("--teacher", "tired", "--answers", file).exit_code == 2
    assert Path("many.csv").read_text() == before
    assert not Path("out.csv").exists()


def test_the_next_command_asks_for_more_answers_and_runs(teach, zsc_command, rows_of):
    command = next_command(teach("--teacher=tired", "--teacher-rows", 20, "--answers", "my answers.csv"))

    assert command[-5:] == ["--teacher=tired", "--answers", "my answers.csv", "--teacher-rows", "200"]
    assert "Warning: --teacher" not in zsc_command(*command).stderr
    assert len(rows_of("my answers.csv")) == 200


def test_a_small_file_is_to_be_checked_with_the_same_model(run, zsc_command, rows_of):
    assert next_command(run("-o", "out.csv")) == ["audit", "out.csv", "--draw", "2", "-o", "sample.csv"]
    command = next_command(run())
    second = command.index("&&")

    assert zsc_command(*command[:second]).exit_code == zsc_command(*command[second + 2 :]).exit_code == 0
    assert rows_of("labelled.csv") == rows_of("out.csv")
    assert len(rows_of("sample.csv")) == 2


@pytest.mark.parametrize("flags", [("--set", "teacher=tired"), ("--pipeline", "taught.toml")])
def test_the_next_command_keeps_a_teacher_however_it_was_named(flags, teach, zsc_command, rows_of):
    Path("taught.toml").write_text('extends = "toy"\nteacher = "tired"\n')
    result = teach(*flags, "--set", "tired.most=50", "--teacher-rows", 20)

    assert "the teacher starts again" in result.stderr
    assert zsc_command(*next_command(result)).exit_code == 0
    assert len(rows_of("answers.csv")) == 200


def test_the_next_command_adds_the_learner_that_is_missing(teach, run, zsc_command):
    command = next_command(run("--teacher", "ask", "-o", "out.csv", file="many.csv", input="quit\n"))

    assert "On 2 examples that were left out" in zsc_command(*command, input="1\n2\nquit\n").stderr


def test_the_next_command_replaces_no_file(teach, run):
    for name in ("answers.csv", "prompt.txt", "sample.csv", "sample-2.csv", "labelled.csv"):
        Path(name).write_text("mine")

    assert "answers-2.csv" in next_command(teach("--teacher", "tired", "--teacher-rows", 20))
    assert "prompt-2.txt" in next_command(teach())
    assert {"labelled-2.csv", "sample-3.csv"} <= set(next_command(run()))


def test_the_command_that_checks_asks_the_teacher_nothing_more(run, zsc_command):
    command = next_command(run("--teacher", "ask", "--answers", "answers.csv", input="1\nquit\n"))

    assert zsc_command(*command[: command.index("&&")], input="").exit_code == 0


def test_the_next_command_does_not_read_standard_input_again(run):
    command = next_command(run("-o", "-", file="-", input="text\na late goal\n"))

    assert command[:2] == ["run", "FILE"]
    assert "-" not in command


def test_a_workbook_that_cannot_hold_a_text_is_refused_before_any_question(run):
    Path("long.csv").write_text(f"text\na late goal\n{'my bank loan ' * 3000}\n")

    result = run("--teacher", "ask", "--answers", "answers.xlsx", file="long.csv", input="1\n1\n")

    assert "Give --answers a .csv file" in result.stderr
    assert "Text 1" not in result.stderr


def test_a_persons_answers_are_kept_without_being_asked_to(run, rows_of):
    Path("zsc-answers-1.csv").write_text("an earlier run's")

    run("--teacher", "ask", "--set", "learner=residual", "--set", "bag.width=128", input="sport\nsport\n")

    assert [row["label"] for row in rows_of("zsc-answers-2.csv")] == ["sport", "sport"]
    assert Path("zsc-answers-1.csv").read_text() == "an earlier run's"
