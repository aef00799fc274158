"""`zsc predict DIR -`."""

import gzip
import io
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

import zsc

HEADER = "text,predicted,confidence"
GOAL, LOAN = "sport,0.7311", "money,0.8808"
SPORT, MONEY = {"predicted": "sport", "confidence": 0.7311}, {"predicted": "money", "confidence": 0.8808}
NOTHING = {"predicted": None, "confidence": None}


@pytest.fixture
def predict(run, zsc_command, toy_plugin):
    """Gives all of the input at once."""
    run("--save", "model")
    return lambda content, *flags, file="-": zsc_command(
        "predict", "model", file, "--plugin", toy_plugin, *flags, input=content
    )


class Talk:
    """A program that writes to `label_stream` and waits for the answers."""

    def __init__(self, monkeypatch, classifier, **options):
        (stdin, self.writer), (reader, stdout) = os.pipe(), os.pipe()
        self.lines, self.result = queue.Queue(), None
        streams = {"stdin": open(stdin), "stdout": open(stdout, "w")}  # noqa: PTH123, SIM115
        for name, stream in streams.items():
            monkeypatch.setattr(sys, name, stream)

        def label():
            try:
                self.result = zsc.label_stream(classifier, **options)
            except zsc.ZscError as error:
                self.result = error
            os.dup2(os.open(os.devnull, os.O_WRONLY), stdout)

        def listen():
            with open(reader, encoding="utf-8", newline="") as stream:  # noqa: PTH123
                for line in stream:
                    self.lines.put(line.removesuffix("\n"))
            self.lines.put(None)

        for work in label, listen:
            threading.Thread(target=work, daemon=True).start()

    def ask(self, content, lines=1):
        os.write(self.writer, content if isinstance(content, bytes) else content.encode())
        return [self.lines.get(timeout=60) for _ in range(lines)]

    def record(self, record):
        return json.loads(*self.ask(f"{json.dumps(record)}\n"))

    def rest(self):
        return list(iter(lambda: self.lines.get(timeout=60), None))

    def end(self):
        os.close(self.writer)
        return self.rest()


@pytest.fixture
def talk(toy, monkeypatch, tmp_path):
    def start(classifier=None, saved=None, **options):
        classifier = (classifier or toy()).fit(["a late goal", "my bank loan"])
        classifier.save(tmp_path / "saved", **saved or {})
        return Talk(monkeypatch, zsc.SavedModel(tmp_path / "saved", plugins=classifier.plugins), **options)

    return start


def test_each_line_is_answered_before_the_next_is_sent(talk):
    program = talk()

    assert program.ask("\ufeffa late goal\r\n", 2) == [HEADER, f"a late goal,{GOAL}"]
    assert program.ask("\n") == [",,"]
    assert program.ask('well, "my" bank loan\n') == [f'"well, ""my"" bank loan",{LOAN}']
    assert program.ask("=goal( goal\n") == [f"'=goal( goal,{GOAL}"]
    assert program.ask("half a line, then a go", 0) == []
    assert program.ask("al ", 0) == []
    assert program.end() == [f'"half a line, then a goal ",{GOAL}']
    assert (program.result.counts, program.result.blank) == ({"sport": 3, "money": 1}, 1)


@pytest.mark.parametrize("first", ["{laughs} a goal", "[1] a goal", "well, a goal", "yes,no,a goal", "Subject: a goal"])
def test_a_first_text_may_look_like_a_format(talk, first):
    program = talk()

    assert program.ask(f"{first}\n", 2)[1].replace('"', "") == f"{first},{GOAL}"
    assert program.end() == []


def test_a_blank_first_line_is_answered_too(talk):
    program = talk()

    assert program.ask("\n", 2) == [HEADER, ",,"]
    assert program.ask("a goal\n") == [f"a goal,{GOAL}"]
    program.end()


def test_records_keep_their_own_fields(talk):
    program, first = talk(), {"id": 10**20, "text": "a late goal", "tags": [{"é": None}]}

    assert program.record(first) == first | SPORT
    assert program.record({"text": "my bank loan", "new": 1.5}) == {"text": "my bank loan", "new": 1.5} | MONEY
    assert program.record({"id": 3}) == {"id": 3} | NOTHING
    assert program.record({}) == NOTHING
    assert program.ask("\r\n") == [""]
    assert program.record({"text": "goal \ud83d", "n": float("nan")}) == {"text": "goal \ud83d", "n": None} | SPORT
    assert program.end() == []


@pytest.mark.parametrize("saved", [{}, {"text_columns": ["body"]}])
def test_the_first_records_may_lack_the_text(talk, saved):
    program = talk(saved=saved)

    assert program.record({"id": "a"}) == {"id": "a"} | NOTHING
    assert program.record({"id": "b", "body": "a late goal"})["predicted"] == "sport"
    assert program.record({"id": "my bank loan"})["predicted"] is None
    assert program.end() == []
    assert program.result.rows == 1


def test_keys_that_are_joined_may_come_one_by_one(talk):
    program = talk(text_columns=["subject", "mail.body"])

    assert program.record({"subject": "a late goal"})["predicted"] == "sport"
    assert program.record({"mail": {"body": "my bank loan"}})["predicted"] == "money"
    assert program.record({"subject": "a late goal"})["predicted"] == "sport"
    program.end()
    assert program.result.rows == 3


def test_a_misspelt_key_is_an_error_at_the_first_text_or_else_at_the_end(talk):
    at_once = talk(text_columns="bdy")
    assert at_once.ask('{"id": 1, "body": "a late goal"}\n') == [None]
    at_the_end = talk(text_columns="bdy")
    at_the_end.record({"id": 1})
    at_the_end.end()

    assert "has no column 'bdy'" in str(at_once.result)
    assert "has no column 'bdy'" in str(at_the_end.result)


@pytest.mark.parametrize(("header", "saved"), [("id,text", {}), ("id,comment", {}), ("id,q", {"text_columns": ["q"]})])
def test_a_table_is_answered_from_its_header_on(talk, header, saved):
    program = talk(saved=saved)

    assert program.ask(f"{header}\r\n") == [f"{header},predicted,confidence"]
    assert program.ask("007,a late goal\r\n\r\n") == [f"007,a late goal,{GOAL}"]
    assert program.ask('8,"my bank\nloan"\r\n', 2) == ['8,"my bank', f'loan",{LOAN}']
    # It could be the last row, so it is held back, but only for a moment.
    assert program.ask("Total,2\r\n")[0].startswith("Total,2,")
    assert program.end() == []


def test_the_first_lines_may_end_inside_a_cell(talk):
    program = talk()

    assert program.ask('id,text\n1,a late goal\n2,"my bank\n', 2)[1] == f"1,a late goal,{GOAL}"
    assert program.ask('loan"\n', 2) == ['2,"my bank', f'loan",{LOAN}']
    program.end()


def test_tones_are_streamed(talk, moody):
    program = talk(moody())

    assert program.record({"text": "the goal was superb"})["sentiment"] == "positive"
    assert program.record({"text": "the loan was awful"})["sentiment"] == "negative"
    program.end()


def test_a_models_encoding_serves_from_the_first_line_that_needs_it(talk):
    program = talk(saved={"encoding": "cp1252"})
    program.ask("a goal\n", 2)

    assert program.ask(b"caf\xe9 goal\n") == [f"café goal,{GOAL}"]
    program.end()


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (b'{"text": "a goal"}\n' * 2, b'{"text": "cut\n', "line 3, is not a valid JSON object"),
        (b'{"text": "a goal"}\n' * 2, b"a goal\n", "line 3, is not a valid JSON object"),
        (b"id,text\n1,a goal\n", b"2,a,b\n", "line 3, has 3 fields"),
        (b"a goal\n", b"caf\xe9\n", "line 2, is not utf-8 text"),
    ],
)
def test_a_bad_line_ends_the_run_after_the_answers_before_it(predict, talk, good, bad, cause):
    at_once = predict(good + bad + good)
    program = talk()
    answers = program.ask(good, 2)

    assert program.ask(bad) == [None]
    assert cause in str(program.result)
    assert "sport" in answers[-1]
    assert (at_once.exit_code, at_once.stdout.splitlines()) == (2, answers)
    assert cause in at_once.stderr


@pytest.mark.parametrize("first", ['{"quoth": he} a goal', '{"text": "cut'])
def test_a_first_line_that_is_bad_json_is_refused_at_once_with_the_way_out(talk, first):
    program = talk()
    assert program.ask(f"{first}\n") == [None]
    assert "If each line is a text, add format='lines'" in str(program.result).replace('"', "'")

    program = talk(format="lines")
    assert program.ask(f"{first}\n", 2)[0] == HEADER
    program.end()


def test_a_line_without_end_is_refused(talk, monkeypatch):
    monkeypatch.setattr("zsc.files.limits.CELL_CHARACTERS", 100)
    program = talk()
    program.ask("a goal\n", 2)

    assert program.ask("goal " * 100) == [None]
    assert "line 2, is over the limit of 100 characters" in str(program.result)


def test_a_late_key_is_never_written_over(talk):
    program = talk()
    program.record({"text": "a goal"})

    assert program.ask('{"text": "a goal", "confidence": "mine"}\n') == [None]
    assert "line 2, already has the key 'confidence'" in str(program.result)


ROWS = "".join(f"{row},{'a late goal' if row % 3 else 'my bank loan'} n{row}\n" for row in range(5000))
TABLES = {
    "title and notes": f"Tickets of May\n\nid,text\n{ROWS}Total,5000\n\nSource: help desk\n".encode(),
    "two header rows": b'id,text\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\n1,a goal\n2,a loan\n',
    "joined": b"id;text\r\n1;a goal\r\nid;text\r\n2;a loan",
    "plain lines": b"We saw a late goal today.\nWell, I asked for a bank loan.\n",
    "packed": gzip.compress(b"id,text\n1,a goal\n"),
    "utf-16": "id\ttext\n1\ta goal\n".encode("utf-16"),
    "fenced": b"```csv\nid,text\n1,a goal\n```\n",
    "a list": b'[{"text": "a goal"}, {"text": "a loan"}]\n',
    "a reply": b'{"data": [{"text": "a goal"}, {"text": "a loan"}]}\n',
    "an e-mail": b"From: a@example.com\nMIME-Version: 1.0\nSubject: goal\n\nA late goal\nand a match\n",
    "old line ends": b"a goal\ra loan\r",
    "labelled": b"text,predicted,confidence\na goal,money,0.5\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_a_pipe_gives_what_the_file_gives(predict, name):
    Path("table").write_bytes(TABLES[name])
    piped, read = predict(TABLES[name], "--top-k", 2), predict("", "--top-k", 2, file="table")

    assert (piped.exit_code, piped.stdout) == (0, read.stdout)
    assert "sport" in piped.stdout


@pytest.mark.parametrize("content", ["", "\n\n", "id,text\n"])
def test_nothing_is_an_error(predict, content):
    result = predict(content)

    assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize(
    ("pack", "flags"), [(bytes, []), (gzip.compress, []), (bytes, ["--review", "review.csv"]), (bytes, ["-o", "-"])]
)
def test_json_lines_give_the_records_of_a_file(predict, pack, flags):
    lines = "".join(json.dumps({"id": at, "text": row}) + "\n" for at, row in enumerate(ROWS.splitlines()[:2500]))
    predict(lines, "-o", "out.jsonl")

    assert predict(pack(lines.encode()), *flags).stdout == Path("out.jsonl").read_text()
    assert len(zsc.read_texts("out.jsonl")) == 2500


def test_a_streamed_output_can_be_corrected(predict):
    Path("out.csv").write_text(predict("a late goal\nmy bank loan\n").stdout.replace("money", "sport"))

    assert zsc.read_examples("out.csv") == [("my bank loan", "sport")]


def test_a_fast_producer_gets_batches_and_is_not_read_far_ahead(toy, monkeypatch):
    class Endless(io.RawIOBase):
        given = 0

        def readable(self):
            return True

        def read(self, size):
            self.given += 100
            return (b"a late goal " * 50 + b"\n") * 100

    def stream_batches(batches, **options):
        for batch in batches:
            sizes.append(len(batch))
            time.sleep(0.1)
            if sum(sizes) > 10_000:
                raise KeyboardInterrupt
            yield from [zsc.Prediction()] * len(batch)

    classifier, sizes, producer = toy().fit(["goal"]), [], Endless()
    classifier.stream_batches = stream_batches
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(producer)))
    with pytest.raises(KeyboardInterrupt):
        zsc.label_stream(classifier)

    assert max(sizes) > 100
    assert producer.given < sum(sizes) + 8000


@pytest.fixture
def process(predict, toy_plugin):
    command = [sys.executable, "-m", "zsc", "predict", "model", "-", "--plugin", toy_plugin]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, bufsize=0) as started:
        started.stdin.write(b'{"text": "a late goal"}\n')
        assert json.loads(started.stdout.readline())["predicted"] == "sport"
        yield started
        started.kill()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signals")
def test_ctrl_c_ends_a_waiting_stream(process):
    process.send_signal(signal.SIGTERM)

    assert process.wait(60) == 130
    assert process.stderr.read().startswith(b"Stopped")


def test_a_closed_reader_ends_an_endless_stream_quietly(process):
    process.stdout.close()
    with suppress(BrokenPipeError):
        for row in count():
            process.stdin.write(b'{"text": "goal %d"}\n' % row)

    assert (process.wait(60), process.stderr.read()) == (141, b"")


def test_a_closed_standard_input_is_an_error(monkeypatch, toy):
    classifier = toy().fit(["a late goal", "a bank loan"])
    monkeypatch.setattr(sys, "stdin", None)

    for read in lambda: zsc.label_stream(classifier), lambda: zsc.read_texts("-"):
        with pytest.raises(zsc.ZscError, match="Standard input is closed"):
            read()
