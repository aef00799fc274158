import asyncio
import csv
import io
import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest

import zsc
from zsc.cli.messages import as_flag
from zsc.contract.errors import options_spelt_by
from zsc.web.bodies import MOST_BYTES, MOST_TEXTS
from zsc.web.service import service

TEXTS = ["goal goal match", "a loan from the bank", "", "goal loan loan", "nothing of note", "half \ud83d an emoji"]


@pytest.fixture
def serving(toy, toy_plugin, start, tmp_path):
    def server(*flags, rules=(), **environment):
        toy(progress=False, **dict(rules)).fit(TEXTS).save(tmp_path / "model")
        return start("serve", tmp_path / "model", "--plugin", toy_plugin, "--port", 0, *flags, **environment)

    return server


def classify(server, texts, **options):
    body, headers = json.dumps({"texts": texts}), {"Content-Type": "application/json", **options}
    return server.client.post("/classify", content=body, headers=headers)


@pytest.mark.parametrize("rules", [{}, {"multi_label": True, "abstain": True}], ids=str)
def test_it_gives_the_answers_of_zsc_predict(serving, zsc_command, toy_plugin, tmp_path, rules):
    server = serving(rules=rules)
    (tmp_path / "in.json").write_text(json.dumps([{"id": row, "text": text} for row, text in enumerate(TEXTS)]))
    printed = zsc_command("predict", "model", "in.json", "--plugin", toy_plugin).stdout
    expected = [
        {"label": row["predicted"] or None, "confidence": float(row["confidence"] or 0) or None}
        for row in csv.DictReader(io.StringIO(printed))
    ]

    model = {"model": zsc.SavedModel("model", plugins=[toy_plugin]).id}

    assert classify(server, TEXTS).json() == {"predictions": expected} | model
    assert classify(server, []).json() == {"predictions": []} | model
    assert server.client.get("/health").json() == {"status": "ok"} | model
    assert set(server.client.get("/openapi.json").json()["paths"]) == {"/health", "/classify", "/metrics"}
    assert "Start it with --feedback feedback.csv" in server.client.post("/feedback", json=[]).json()["detail"]
    status, said = server.stop()
    assert (status, said.count("\n"), "no share of unfamiliar texts" in said) == (0, 1, True)


def test_thirty_two_clients_at_once_each_get_their_own_answers(serving):
    server = serving()
    requests = [["goal " * (number % 5 + 1), "loan"][: 1 + number % 2] for number in range(128)]
    alone = [classify(server, texts).json() for texts in requests]
    with ThreadPoolExecutor(32) as clients:
        assert list(clients.map(lambda texts: classify(server, texts).json(), requests)) == alone


def test_it_refuses_what_is_past_its_limits_or_malformed(serving):
    server = serving()
    assert classify(server, ["goal"] * MOST_TEXTS).status_code == 200
    assert classify(server, ["goal"] * (MOST_TEXTS + 1)).status_code == 422
    assert classify(server, ["a" * MOST_BYTES]).status_code == 413
    in_pieces = server.client.post("/classify", content=(b" " * 10**6 for _ in range(6)))
    assert in_pieces.status_code == 413
    for texts in "goal", [1], None, {"a": "b"}:
        assert classify(server, texts).status_code == 422
    for key, value in ("topk", 3), ("top_k", 0), ("top_k", "3"), ("top_k", True):
        reply = server.client.post("/classify", json={"texts": ["goal"], key: value})
        assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, ["body", key])
    half_a_letter = {"content": '{"texts": [], "\\ud83d": 1}', "headers": {"Content-Type": "application/json"}}
    assert server.client.post("/classify", **half_a_letter).status_code == 422
    assert classify(server, ["goal"], Host="example.org").status_code == 403


def test_a_token_guards_all_but_the_health_route(serving):
    server = serving(ZSC_SERVE_TOKEN="open-sesame")
    assert classify(server, ["goal"]).status_code == server.client.get("/openapi.json").status_code == 401
    assert server.client.get("/metrics").status_code == server.client.post("/feedback", json=[]).status_code == 401
    assert classify(server, ["goal"], Authorization="Bearer open").status_code == 401
    assert classify(server, ["goal"], Authorization="Bearer open-sesame").status_code == 200
    assert server.client.get("/health").status_code == 200
    assert "sesame" not in server.stop()[1]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_it_does_not_listen_off_loopback_without_a_token(toy, host):
    with pytest.raises(zsc.ZscError, match="ZSC_SERVE_TOKEN"):
        zsc.serve(toy(), host=host, port=0)


def test_a_null_text_gets_a_null_answer_and_top_k_ranks_the_labels(serving):
    server = serving()
    [plain] = classify(server, ["goal goal loan"]).json()["predictions"]
    nothing = {"label": None, "confidence": None}
    assert classify(server, [None, "goal goal loan"]).json()["predictions"] == [nothing, plain]

    runner_up = {"label": "money", "confidence": pytest.approx(1 - plain["confidence"], abs=2e-4)}
    for top_k, ranking in (1, [plain]), (2, [plain, runner_up]), (10**12, [plain, runner_up]):
        reply = server.client.post("/classify", json={"texts": ["goal goal loan", None], "top_k": top_k})
        assert reply.json()["predictions"] == [plain | {"ranking": ranking}, nothing | {"ranking": []}]


# Serves from inside an event loop, as a notebook does. It prints each text that the model is given.
PROGRAM = """
import asyncio, sys, time
import zsc
from zsc.web import listening

listening._SECONDS_TO_FINISH = float(sys.argv[1])

class Slow(zsc.Classifier):
    def classify(self, texts, **options):
        for text in texts:
            if text.startswith("said"):
                print(text.split()[1], flush=True)
                time.sleep(0.3)
        return super().classify(texts, **options)

async def cell():
    model = Slow(["sport", "money"], pipeline="toy", plugins=[sys.argv[2]], cache=False, progress=False)
    model.set_params(settings={"encoder": "sentence", "sentence.model": sys.argv[3]} if sys.argv[3:] else None)
    model.fit(zsc.background_texts()[:10]).set_params(cache=True)
    zsc.serve(model, port=0)
    print("cache is", model.cache)

asyncio.new_event_loop().run_until_complete(cell())
"""


def slow_texts(count):
    return [f"said {number} {'goal ' * 400}"[:2000] for number in range(count)]


@pytest.fixture
def slow(start, toy_plugin):
    return lambda seconds, *more, **environment: start(seconds, toy_plugin, *more, program=PROGRAM, **environment)


def test_the_work_for_a_caller_who_has_left_is_dropped(slow):
    server, body = slow(25), json.dumps({"texts": slow_texts(1000)})
    head = (
        f"POST /classify HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    )
    with socket.create_connection(("127.0.0.1", server.client.base_url.port)) as caller:
        caller.sendall(f"{head}\r\n\r\n{body}".encode())
        assert server.process.stdout.readline() == "0\n"
    # The oldest request of a lane is part of every slice, for as long as it is there.
    for name in "first", "second", "third", "fourth":
        assert classify(server, [f"said {name} {'goal ' * 1000}"]).status_code == 200

    said = list(iter(server.process.stdout.readline, "fourth\n"))
    assert said[-2:] == ["second\n", "third\n"]
    assert server.stop(signal.SIGINT) == (0, "")


@pytest.mark.parametrize(("seconds", "texts", "status"), [(25, 3, 200), (0.2, 1000, 503)])
def test_a_server_that_is_stopped_answers_what_it_can_finish_and_refuses_the_rest(slow, seconds, texts, status):
    server = slow(seconds)
    with ThreadPoolExecutor(1) as caller:
        reply = caller.submit(classify, server, slow_texts(texts))
        assert server.process.stdout.readline() == "0\n"
        server.process.send_signal(signal.SIGINT)
        assert reply.result().status_code == status
    assert list(reply.result().json()) == (["predictions", "model"] if status == 200 else ["detail"])
    assert (server.process.communicate(timeout=60)[1], server.process.returncode) == ("", 0)


def test_no_vector_of_a_caller_is_kept_and_the_owners_model_is_unchanged(slow, tiny_sentence, tmp_path):
    server = slow(25, tiny_sentence, ZSC_CACHE_DIR=str(tmp_path / "cache"))
    assert classify(server, ["a private matter"]).status_code == 200
    server.process.send_signal(signal.SIGINT)

    assert server.process.communicate(timeout=60)[0] == "cache is True\n"
    assert list((tmp_path / "cache").rglob("vectors*")) == []


def test_an_error_in_the_models_thread_is_worded_for_whoever_started_the_server(toy, monkeypatch):
    def classify(self, texts, top_k):
        raise zsc.ZscError("It failed.", zsc.Remedy("Add $device.", device="cpu"))

    async def ask(app):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
            return await client.post("/classify", json={"texts": ["a text"]})

    monkeypatch.setattr(zsc.Classifier, "classify", classify)
    with options_spelt_by(as_flag):
        app = service(toy().fit(TEXTS), None)

    assert asyncio.run(ask(app)).json() == {"detail": "It failed. Add --device cpu."}


def test_a_model_with_tones_gives_them_with_their_passages(moody):
    from fastapi.testclient import TestClient

    client = TestClient(service(moody().fit(TEXTS), None), base_url="http://127.0.0.1")
    mixed, blank = client.post("/classify", json={"texts": ["goal superb; loan awful", ""]}).json()["predictions"]

    assert (mixed["label"], mixed["sentiment"]) == ("money|sport", "negative|positive")
    assert (mixed["passages"], blank["sentiment"]) == (["loan awful", "goal superb"], None)
    cut_short = classify(SimpleNamespace(client=client), ["a goal \ud83d 10"])
    assert cut_short.json()["predictions"][0]["passages"] == ["a goal ? 10"]
