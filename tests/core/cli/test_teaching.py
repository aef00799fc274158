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

    assert command[-6:] == ["--teacher", "tired", "--answers", "my answers.csv", "--teacher-rows", "200"]
    assert "Warning: --teacher" not in zsc_command(*command).stderr
    assert len(rows_of("my answers.csv")) == 200


def test_without_examples_the_next_command_asks_the_user(teach):
    assert next_command(teach())[-6:] == ["--teacher", "ask", "--answers", "answers.csv", "--teacher-rows", "200"]


def test_names_that_say_little_lead_to_knowledge(teach):
    command = next_command(teach("--label", "food", "--label", "cars", "--knowledge", "none"))

    assert command[command.index("--knowledge") + 1] == "chat-words"


def test_a_small_file_is_to_be_checked_with_the_same_model(run, zsc_command, rows_of):
    command = next_command(run("-o", "out.csv"))
    second = command.index("&&")

    assert zsc_command(*command[:second]).exit_code == zsc_command(*command[second + 2 :]).exit_code == 0
    assert [row for row in rows_of("check.csv") if row not in rows_of("out.csv")] == []
    assert len(rows_of("check.csv")) == 2
