import math
import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

import zsc
from zsc.model.waves import novelty
from zsc.web.service import service

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It stands still, so comparing never runs out of time."""
    monkeypatch.setattr(novelty, "time", own := SimpleNamespace(perf_counter=lambda: 0))
    return own


def client_of(model):
    return TestClient(service(model, None), base_url="http://127.0.0.1", raise_server_exceptions=False)


def scraped(client):
    reply = client.get("/metrics")
    assert reply.headers["content-type"] == "text/plain; version=0.0.4; charset=utf-8"
    samples = (sample for family in text_string_to_metric_families(reply.text) for sample in family.samples)
    return {(sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value for sample in samples}


def test_it_counts_requests_labels_and_tiers_and_repeats_nothing_that_a_caller_wrote(toy):
    odd = zsc.Label('mo"ney\\ {é}', ("money",))
    model = toy(["sport", odd, "food"]).fit(["goal", "loan", "my example"], [None, None, "sport"])
    client = client_of(model)
    replies = [
        client.post("/classify", json={"texts": ["private goal", "private goal", "loan", "", "my example"]}),
        client.post("/classify", json={"texts": "private"}),
        client.get("/private"),
        client.get("/health", headers={"Host": "private.example"}),
    ]

    counts = scraped(client)

    assert [reply.headers["x-model-id"] for reply in replies] == [model.id] * 4
    assert {key: value for key, value in counts.items() if value and "duration" not in key[0]} == {
        ("zsc_model_info", model.id): 1,
        ("zsc_requests_total", "/classify", "200"): 1,
        ("zsc_requests_total", "/classify", "422"): 1,
        ("zsc_requests_total", "other", "404"): 1,
        ("zsc_requests_total", "/health", "403"): 1,
        ("zsc_texts_total", "sport"): 3,
        ("zsc_texts_total", odd.id): 1,
        ("zsc_texts_total", ""): 1,
        ("zsc_tier_texts_total", "pipeline"): 3,
        ("zsc_tier_texts_total", "example"): 1,
        ("zsc_tier_texts_total", "none"): 1,
    }
    assert counts["zsc_texts_total", "food"] == 0
    assert counts["zsc_request_duration_seconds_bucket", "+Inf", "/classify"] == 2


def test_a_bug_is_counted_and_its_reply_names_the_model(toy, monkeypatch):
    client = client_of(model := toy().fit(["goal"]))
    monkeypatch.setattr(zsc.Classifier, "classify", None)

    reply = client.post("/classify", json={"texts": ["goal"]})

    assert (reply.status_code, reply.headers.get_list("x-model-id")) == (500, [model.id])
    assert scraped(client)["zsc_requests_total", "/classify", "500"] == 1


def test_the_unfamiliar_share_rises_with_texts_of_another_kind_one_at_a_time_and_falls_again(pupil, jargon):
    def texts(labels, seed):
        return [text.rpartition(" ")[0] for text in jargon(200, labels, seed)]

    known = ("sport", "money")
    client = client_of(model := pupil(known).fit(texts(known, 0)))
    assert math.isnan(scraped(client)["zsc_unfamiliar_share",])
    shares = []
    for requests in (
        [texts(known, 1)],
        [[text] for text in texts(["food"], 2)[:100]],
        [texts(known, 3), texts(known, 4)],
    ):
        for own in requests:
            client.post("/classify", json={"texts": own})
        shares.append(scraped(client)["zsc_unfamiliar_share",])

    assert max(shares[0], shares[2]) < 0.06
    assert 0.45 < shares[1] < 0.56
    assert 95 < scraped(client)["zsc_unfamiliar_texts_total",] < 120
    assert model._fit.monitor is None


def test_about_one_familiar_text_in_fifty_is_taken_for_unfamiliar():
    dice, alarms = np.random.default_rng(0), []
    for _ in range(20):
        points = zsc.unit_length(dice.normal(size=(1000, 64)) / np.arange(1, 65) ** 0.5)
        alarms.append(novelty.Novelty(points[:300]).are_unfamiliar(points[300:]).mean())

    assert 0.01 < np.mean(alarms) < 0.03


def test_comparing_keeps_to_its_share_of_the_time_and_keeps_nothing_of_the_texts(pupil, jargon, clock):
    model, monitor = pupil().fit(list(jargon()))._monitored()
    before, now = pickle.dumps([monitor._novelty, monitor._sketch.state]), [0]
    clean, clock.perf_counter = monitor._clean, lambda: now[0]

    def slowly(texts):
        now[0] += 0.005 * len(texts)
        return clean(texts)

    monitor._clean = slowly
    for second in range(20):
        now[0] = second
        model.classify(list(jargon(100, seed=second)))

    assert 200 <= monitor.compared <= 220
    assert pickle.dumps([monitor._novelty, monitor._sketch.state]) == before
    assert set(map(type, monitor._recent)) == {bool}


def test_a_model_of_release_1_1_has_its_students_counted_and_no_unfamiliar_share(capsys):
    plugins = [FIXTURES / "version_1" / "hashing_plugin.py"]
    model = zsc.SavedModel(FIXTURES / "release_1_1" / "students", plugins=plugins, cache=False)
    texts = [f"{label} and more {label}" for label in model.classes_]
    students = [answer.student for answer in model.classify(texts) if answer.student]
    client = client_of(model)
    client.post("/classify", json={"texts": texts})

    assert scraped(client)["zsc_tier_texts_total", students[0]] == students.count(students[0])
    assert "unfamiliar" not in client.get("/metrics").text
    assert "no share of unfamiliar texts" in capsys.readouterr().err
