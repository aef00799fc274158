import csv
import io
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

import zsc
from zsc.files.sheets.feedback import FeedbackTable
from zsc.web.service import service

ONE, OTHER = {"text": "a goal", "label": "money"}, {"text": "a loan", "label": "sport"}


@pytest.fixture
def table(tmp_path):
    return tmp_path / "feedback.csv"


@pytest.fixture
def posting(toy, table):
    def poster(model=None):
        model = (model or toy()).fit(["goal", "loan"])
        client = TestClient(service(model, None, FeedbackTable(table, model)), base_url="http://127.0.0.1")
        return lambda body: client.post("/feedback", json=body)

    return poster


@pytest.mark.parametrize(
    "bodies",
    [
        [ONE, OTHER],
        [[ONE, OTHER], []],
        [{"corrections": [ONE, OTHER], "model": "0123"}],
        [{"texts": ["a goal", "a loan"], "labels": ["money", "sport"]}],
        [{"text": "a goal", "labels": ["MONEY"], "id": 7}, OTHER | {"tags": ["urgent"]}],
        [ONE | {"label": "sport"}, OTHER, [ONE, OTHER]],
    ],
)
def test_corrections_come_in_any_natural_shape(posting, table, bodies):
    assert {reply.status_code for reply in map(posting(), bodies)} == {200}
    assert table.read_text("utf-8-sig") == "text,label\na goal,money\na loan,sport\n"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([ONE, OTHER | {"label": "sprot"}], "Did you mean 'sport'?"),
        ([ONE, OTHER | {"label": ["sport", "money"]}], "several labels"),
        ([ONE, OTHER | {"label": " "}], "has no label"),
        ([ONE, OTHER | {"text": " "}], "Correction 2 has a blank text"),
        ({"texts": ["a", "b"], "labels": ["sport"]}, "one label for each text"),
        ({"text": "a goal"}, "required"),
        ([ONE] * 1001, "at most 1000"),
        ("a goal", "list"),
    ],
)
def test_one_bad_correction_refuses_the_request_and_nothing_is_written(posting, table, body, cause):
    reply = posting()(body)

    assert (reply.status_code, cause in reply.text, table.exists()) == (422, True, False)


def test_the_last_correction_counts_however_the_text_was_spelt(posting, table):
    plain, padded, curly = "it's a goal", " it's a goal\n", "it\u2019s a goal"
    post = posting()
    post([{"text": plain, "label": "money"}, {"text": padded, "label": "money"}, {"text": plain, "label": "sport"}])
    assert zsc.read_examples(table) == [(plain, "sport")]

    post = posting()
    post({"text": curly, "label": "sport"})
    post({"text": plain, "label": "money"})
    assert zsc.read_examples(table) == [(plain, "money")]


def test_a_correction_may_have_several_labels_tones_or_the_catch_all(posting, moody, table):
    post = posting(moody(other="Other"))
    post([{"text": "a", "label": ["Sport=positive", "money"]}, {"text": "b", "label": "other"}])

    assert zsc.read_examples(table, sentiment=True) == [("a", "sport=positive|money"), ("b", "Other")]


def test_a_person_can_edit_the_table_and_one_that_is_spoilt_is_left_alone(posting, table, capsys):
    post = posting()
    post([ONE, {"text": "junk", "label": "sport"}, OTHER])
    table.write_bytes(edited := b"Text;Label;Note\r\na goal;sport;mended\r\na loan;sport;\r\n")
    post({"text": "=1+1", "label": "money"})

    assert table.read_bytes() == edited + b"'=1+1;money;\r\n"
    table.write_text("private,stuff\n1,2\n")
    reply = post(ONE)
    assert (reply.status_code, "private" in reply.text, table.read_text()) == (500, False, "private,stuff\n1,2\n")
    assert "not a file of answers" in capsys.readouterr().err


def test_a_table_that_would_be_rewritten_for_each_correction_is_refused_at_the_start(toy, tmp_path):
    with pytest.raises(zsc.ZscError, match=r"End its name in \.csv"):
        zsc.serve(toy().fit(["goal"]), port=0, feedback=tmp_path / "feedback.xlsx")


def test_all_that_was_accepted_outlasts_a_kill_and_is_learnt(pupil, jargon, start, zsc_command, toy_plugin, table):
    pupil().fit(list(jargon())).save("model")
    plugin, accepted, numbers = ["--plugin", toy_plugin], {}, count()

    def client(server):
        with suppress(httpx.TransportError):
            while (number := next(numbers)) != 100:
                text = f'=HYPERLINK("x") scrum,\n{number}'
                server.client.post("/feedback", json={"text": text, "label": "food"}).raise_for_status()
                accepted[text] = "food"
            server.process.send_signal(signal.SIGKILL)

    with ThreadPoolExecutor(16) as clients:
        list(clients.map(client, [start("serve", "model", *plugin, "--port", 0, "--feedback", table)] * 16))
    server = start("serve", "model", *plugin, "--port", 0, "--feedback", table)
    reply = server.client.post("/feedback", json={"text": "escrow ledger", "label": "sport"})

    assert reply.json() == {"saved": 1, "model": reply.headers["x-model-id"]}
    assert "/feedback" in server.client.get("/openapi.json").json()["paths"]
    assert len(accepted) > 80
    assert dict(zsc.read_examples(table)).items() >= (accepted | {"escrow ledger": "sport"}).items()
    Path("in.csv").write_text("text\nescrow ledger\n")
    printed = zsc_command("run", "in.csv", *plugin, "--model", "model", "--examples", table, "--save", "model").stdout
    assert [row["predicted"] for row in csv.DictReader(io.StringIO(printed))] == ["sport"]
    assert zsc.SavedModel("model", plugins=[toy_plugin]).id != reply.json()["model"]
