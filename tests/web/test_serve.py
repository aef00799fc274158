import asyncio
import csv
import io
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import zsc
from zsc.web.batching import Batcher
from zsc.web.service import MOST_BYTES, MOST_TEXTS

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

    assert classify(server, TEXTS).json() == {"predictions": expected}
    assert classify(server, []).json() == {"predictions": []}
    assert server.client.get("/health").json() == {"status": "ok"}
    assert set(server.client.get("/openapi.json").json()["paths"]) == {"/health", "/classify"}
    assert server.stop() == (0, "")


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
    for texts in "goal", [1], [None], {"a": "b"}:
        assert classify(server, texts).status_code == 422
    assert classify(server, ["goal"], Host="example.org").status_code == 403


def test_a_token_guards_all_but_the_health_route(serving):
    server = serving(ZSC_SERVE_TOKEN="open-sesame")
    assert classify(server, ["goal"]).status_code == server.client.get("/openapi.json").status_code == 401
    assert classify(server, ["goal"], Authorization="Bearer open").status_code == 401
    assert classify(server, ["goal"], Authorization="Bearer open-sesame").status_code == 200
    assert server.client.get("/health").status_code == 200
    assert "sesame" not in server.stop()[1]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_it_does_not_listen_off_loopback_without_a_token(toy, host):
    with pytest.raises(zsc.ZscError, match="ZSC_SERVE_TOKEN"):
        zsc.serve(toy(), host=host, port=0)


def test_waiting_requests_share_a_call_and_one_failure_spares_the_others():
    calls = []

    def work(texts):
        calls.append(list(texts))
        time.sleep(0.01)
        if "bad" in texts:
            raise zsc.ZscError("no")
        return [text.upper() for text in texts]

    async def asked(*requests):
        batched = Batcher(work)
        return await asyncio.gather(*map(batched, requests), return_exceptions=True)

    with ThreadPoolExecutor(1) as own_loop:
        assert own_loop.submit(asyncio.run, asked(["a"], ["b", "c"], [])).result() == [["A"], ["B", "C"], []]
        assert calls == [["a", "b", "c"]]
        good, bad = own_loop.submit(asyncio.run, asked(["a"], ["bad"])).result()
    assert good == ["A"]
    assert isinstance(bad, zsc.ZscError)
