import os
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass
from itertools import count

import numpy as np
import pytest

import zsc
from zsc.testing import ToyEncoder, toy_task

distributed = pytest.importorskip("distributed")

from zsc.distributed import driver as cluster  # noqa: E402
from zsc.distributed.worker import Shipment  # noqa: E402

LABELS = ["business", "politics", "sports"]
TEXTS = [f"{text} {row}" if row % 7 else "" for row, text in enumerate(toy_task().texts * 10)]

PLUGIN = """
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import zsc

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Length:
    def fit(self, words, task):
        return {"label_count": len(words)}

    def load(self, state):
        with open(HERE / "loads", "a") as log:
            print(os.getpid(), file=log)

        def score(texts):
            if "fail" in texts:
                raise RuntimeError("no such luck")
            if "die" in texts and not (HERE / "died").exists():
                (HERE / "died").write_text(str(os.getpid()))
                os._exit(1)
            return zsc.Scores(np.eye(state["label_count"])[[len(text) % 3 for text in texts]])

        return score


@zsc.hookimpl
def zsc_scorers():
    return {"length": Length}
"""


def start_cluster(workers):
    return distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(scope="module")
def client():
    with start_cluster(2) as workers, distributed.Client(workers, set_as_default=False) as client:
        yield client


@pytest.fixture
def address(client, monkeypatch):
    monkeypatch.setattr(cluster, "PARTITION_ROWS", 10)
    client.wait_for_workers(2)
    return client.scheduler.address


@pytest.fixture
def plugin(tmp_path):
    # A plugin file is known by its content, so each test's differs.
    (tmp_path / "length.py").write_text(f"# {tmp_path.name}{PLUGIN}")
    return tmp_path / "length.py"


def by_length(plugin, address):
    return zsc.Classifier(LABELS, pipeline="match", settings={"scorer": "length"}, plugins=[plugin], cluster=address)


def labels_by_length(texts):
    return [LABELS[len(text) % 3] if text else None for text in texts]


def test_a_saved_model_gives_the_same_answers_on_a_cluster(address, on_tiny_models, tmp_path):
    local = zsc.Classifier(LABELS, pipeline=on_tiny_models("match"), cache=False).fit(TEXTS)
    local.save(tmp_path / "model")

    remote = zsc.Classifier.load(tmp_path / "model", cluster=address, cache=False)

    np.testing.assert_allclose(remote.predict_proba(TEXTS), local.predict_proba(TEXTS), atol=0.02)


def test_part_objects_reach_the_workers(address):
    classifier = zsc.Classifier(LABELS, pipeline="match", settings={"encoder": ToyEncoder()}).fit(TEXTS)
    expected = list(classifier.predict(TEXTS))

    assert list(classifier.set_params(cluster=address).predict(TEXTS)) == expected


def test_the_workers_give_tones_and_passages(address, moody):
    texts = [f"{row} goal superb; loan awful" for row in range(25)]
    classifier = moody(cluster=address).fit(texts)

    assert [dict(zip(one.pairs, one.passages, strict=True)) for one in classifier.stream(texts)] == [
        {"sport=positive": f"{row} goal superb", "money=negative": "loan awful"} for row in range(25)
    ]


def test_each_worker_loads_the_model_once_and_keeps_no_shipment(address, client, plugin):
    assert list(by_length(plugin, address).fit_predict(TEXTS)) == labels_by_length(TEXTS)

    loads = [int(line) for line in (plugin.parent / "loads").read_text().split()]
    assert sorted(loads) == sorted([os.getpid(), *client.run(os.getpid).values()])
    held = client.run(lambda dask_worker: [name for name in dask_worker.plugins if name.startswith("zsc")])
    assert list(held.values()) == [[], []]


def test_texts_are_read_only_a_few_partitions_ahead(address, plugin):
    rows = count()
    answers = by_length(plugin, address).fit(TEXTS).stream(f"text {row}" for row in rows)

    next(answers)
    answers.close()

    assert next(rows) == 2 * cluster.PARTITIONS_A_THREAD * cluster.PARTITION_ROWS


def test_a_part_that_fails_on_a_worker_is_named(address, plugin):
    classifier = by_length(plugin, address).fit(TEXTS)

    with pytest.raises(zsc.PartError, match=r"On the worker tcp://.*'length' of the plugin length.py .* no such luck"):
        classifier.predict([*TEXTS, "fail"])


def test_a_worker_whose_plugin_file_differs_is_refused_before_the_fit(address, plugin):
    # The file grows each time that it is loaded, so no two processes see one version.
    plugin.write_text(f"{plugin.read_text()}\nwith open(__file__, 'a') as file:\n    file.write('#')\n")

    with pytest.raises(zsc.ZscError, match=r"The worker tcp://.* Its version of length.py is \w+, and the driver's is"):
        by_length(plugin, address).fit(TEXTS)

    assert not (plugin.parent / "loads").exists()


def test_a_plugin_that_the_workers_lack_is_refused_before_the_fit(address, plugin, monkeypatch):
    metadata = plugin.parent / "lengths-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: lengths\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[zsc]\nlengths = length\n")
    monkeypatch.syspath_prepend(plugin.parent)
    classifier = zsc.Classifier(LABELS, pipeline="match", settings={"scorer": "length"}, cluster=address)

    with pytest.raises(zsc.ZscError, match=r"The worker tcp://.* No scorer is named 'length'"):
        classifier.fit(TEXTS)

    assert not (plugin.parent / "loads").exists()


def test_a_plugin_that_only_the_fit_needs_stays_on_the_driver(address, plugin):
    (plugin.parent / "driver_only.py").write_text(
        f"import os, zsc, zsc.testing\nassert os.getpid() == {os.getpid()}\n"
        "@zsc.hookimpl\ndef zsc_knowledge_sources():\n    return {'toy': zsc.testing.ToySource}\n"
    )
    classifier = by_length(plugin, address).set_params(knowledge="toy")
    classifier.plugins.append(plugin.parent / "driver_only.py")

    assert list(classifier.fit_predict(TEXTS)) == labels_by_length(TEXTS)


def test_a_worker_killed_midway_loses_no_row(address, client, plugin):
    workers = client.run(os.getpid).values()
    texts = [*TEXTS[:120], "die", *TEXTS[120:]]

    assert list(by_length(plugin, address).fit(TEXTS).predict(texts)) == labels_by_length(texts)
    assert int((plugin.parent / "died").read_text()) in workers


def test_a_part_object_that_cannot_be_pickled_is_an_error(address):
    @dataclass(frozen=True)
    class Locked(ToyEncoder):
        lock: object

    classifier = zsc.Classifier(LABELS, pipeline="match", settings={"encoder": Locked(threading.Lock())})

    with pytest.raises(zsc.ZscError, match="cannot be sent to the workers"):
        classifier.set_params(cluster=address).fit(TEXTS)


def test_a_cluster_without_workers_is_an_error(plugin, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0.2)

    with start_cluster(0) as empty, pytest.raises(zsc.ZscError, match="Start some with `dask worker tcp://"):
        by_length(plugin, empty.scheduler_address).fit(TEXTS)


def test_a_scheduler_that_stops_midway_is_an_error(plugin, monkeypatch):
    monkeypatch.setattr(cluster, "PARTITION_ROWS", 10)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with distributed.LocalCluster(
        host="127.0.0.1", protocol="tcp", processes=False, n_workers=1, dashboard_address="127.0.0.1:0"
    ) as workers:
        answers = by_length(plugin, workers.scheduler_address).fit(TEXTS).stream(TEXTS)
        next(answers)

    with pytest.raises(zsc.ZscError, match="The connection to the cluster broke"):
        list(answers)


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}", "127.0.0.1:port"])
def test_an_unreachable_scheduler_is_an_error(form, plugin, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))

        with pytest.raises(zsc.ZscError, match="Cannot reach a Dask scheduler at"):
            by_length(plugin, form.format(port=deaf.getsockname()[1])).fit(TEXTS)


def test_a_failed_connection_leaves_no_client_for_the_garbage_collector_to_close(plugin):
    before = set(threading.enumerate())

    with pytest.raises(zsc.ZscError) as failure:
        by_length(plugin, "127.0.0.1:port").fit(TEXTS)

    assert failure.value.__cause__
    assert not [thread for thread in set(threading.enumerate()) - before if thread.name == "IO loop"]


def test_without_dask_the_error_names_the_extra():
    code = "import sys; sys.modules['distributed'] = None; import zsc.distributed.driver"

    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert "ZscError: A cluster needs dask.distributed" in done.stderr


def test_a_run_removes_what_a_killed_run_left_but_not_what_a_live_one_uses(address, client, plugin):
    client.register_plugin(Shipment(b""), name="zsc-Client-that-was-killed")
    live = by_length(plugin, address).fit(TEXTS).stream(TEXTS)
    next(live)

    by_length(plugin, address).fit_predict(TEXTS)

    assert len(list(live)) == len(TEXTS) - 1
    held = client.run(lambda dask_worker: [name for name in dask_worker.plugins if name.startswith("zsc")])
    assert list(held.values()) == [[], []]


def test_the_workers_keep_no_model_after_a_run(address, client, plugin):
    def models_held():
        import gc

        gc.collect()
        return sum(type(value).__name__ == "Predictor" for value in gc.get_objects())

    by_length(plugin, address).fit_predict(TEXTS)

    assert list(client.run(models_held).values()) == [0, 0]


@pytest.mark.parametrize("thorough", [False, True])
def test_the_workers_ask_the_same_tiers(address, toy, monkeypatch, thorough):
    monkeypatch.setattr("zsc.model.fitting.distillation.LARGE_ROWS", 200)
    monkeypatch.setattr("zsc.model.fitting.distillation._LESSON_ROWS", 100)
    monkeypatch.setattr("zsc_plugins.standard.learning.ngrams.Ngrams.examples_wanted", 0)
    texts = [f"{('goal match', 'bank loan')[row % 2]} {row}" for row in range(500)]
    classifier = toy(settings={"students": "ngrams"}, progress=False).fit(texts).set_params(thorough=thorough)
    new = ["goal match 900", "bank loan 901", "nothing known", texts[0]]
    here = classifier.classify(new)

    assert classifier.set_params(cluster=address).classify(new) == here
    assert [one.student for one in here] == [None if thorough else "ngrams"] * 2 + [None] * 2
