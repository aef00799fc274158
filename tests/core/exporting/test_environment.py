"""An export in an environment of its own: no torch, no network, no cache and no home folder."""

import json
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

import zsc

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the paths are those of a POSIX virtual environment")

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEXTS = [
    *zsc.background_texts()[:12],
    "<p>GREAT GOAL &amp; a win 😀</p>\n\nOn Mon, 2 Mar 2026 at 09:00, Kim <kim@example.org> wrote:\n> Who won?",
    "今天的比赛很精彩。球队赢了",
    "The food was good, but the striker missed a penalty",
    " ".join(zsc.background_texts()[40:80]),
    "n/a",
    "",
]
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        print("The network was used:", arguments, file=sys.stderr)
        os._exit(9)

sys.addaudithook(refuse)
"""
EACH_MODEL = """
import pickle, sys, zsc
texts, *folders = pickle.load(sys.stdin.buffer)
found = [
    (one.id, one.classify(texts, passages=True), one.unfamiliar(texts), one.explain("a late goal"))
    for one in map(zsc.SavedModel, folders)
]
pickle.dump(found, sys.stdout.buffer)
"""


@pytest.fixture(scope="module")
def light(tmp_path_factory):
    """`fast` with examples, exported, moved and installed as its README says."""
    root, dice = tmp_path_factory.mktemp("light"), random.Random(0)
    words = {"sports": "goal match team striker league coach", "business": "profit shares bank market sales tax"}
    truth = {f"{' '.join(dice.sample(own.split(), 3))} {n}": name for n in range(30) for name, own in words.items()}
    y = [label if row < 20 else None for row, label in enumerate(truth.values())]
    classifier = zsc.Classifier(list(words), pipeline="fast", device="cpu").fit(list(truth), y)
    classifier.save(root / "model")
    zsc.export(root / "model", root / "first")
    folder, programs = (root / "first").rename(root / "the export"), root / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", root / "venv"], check=True)
    own = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([programs / "pip", "install", "-q", "-r", "requirements.txt"], cwd=folder, env=own, check=True)
    (site,) = root.glob("venv/lib/*/site-packages")
    (site / "no_network.py").write_text(NO_NETWORK)
    (site / "no_network.pth").write_text("import no_network")
    # Nothing can be made under a file, even by root.
    (root / "file").touch()
    environment = {"PATH": str(programs), "HOME": str(root / "file" / "home"), "OMP_NUM_THREADS": "1"}

    def run(*command, **options):
        options = {"text": True, "cwd": folder, "env": environment, "capture_output": True} | options
        return subprocess.run(list(map(str, command)), **options)

    texts = [*TEXTS, *(f"{text} again" for text in list(truth)[:20])]
    return SimpleNamespace(root=root, folder=folder, environment=environment, run=run, texts=texts)


def test_it_is_small_and_has_no_heavy_library(light):
    files = [file for file in (light.root / "venv").rglob("*") if not file.is_symlink()]

    assert sum(file.stat().st_blocks * 512 for file in files) < 350 * 2**20
    for library in "torch", "transformers", "gensim", "nltk", "scipy", "sklearn":
        assert "ModuleNotFoundError" in light.run("python", "-c", f"import {library}").stderr
    assert light.run("python", "-c", "import socket; socket.getaddrinfo('localhost', 1)").returncode == 9


def test_it_loads_only_the_plugins_that_its_model_may_use(light):
    loaded = light.run("python", "-c", "import sys, zsc; zsc.SavedModel('.'); print(*sys.modules)").stdout.split()

    assert "zsc_plugins.auto" in loaded
    assert {"zsc_plugins.teachers", "zsc_knowledge"}.isdisjoint(loaded)


def test_it_labels_files_as_the_original_does(light, zsc_command, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([{"row": row, "text": text} for row, text in enumerate(light.texts)]))
    original = zsc_command("predict", light.root / "model", "in.json", "--device", "cpu")
    assert len(original.stdout.splitlines()) > len(light.texts)

    done = light.run("zsc", "predict", ".", tmp_path / "in.json")
    assert (done.returncode, done.stdout) == (0, original.stdout), done.stderr
    for given, made in ("in.json", "a.xlsx"), ("a.xlsx", "b.jsonl"):
        flags = "--text-column", "text", "--output-column", made[0]
        done = light.run("zsc", "predict", light.folder, given, "-o", made, *flags, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    rows = [json.loads(line) for line in (tmp_path / "b.jsonl").read_text().splitlines()]
    assert [row["b"] for row in rows] == list(zsc.SavedModel(light.root / "model").predict(light.texts))


def test_it_answers_a_pipe_and_is_measured_as_the_original_is(light, zsc_command, tmp_path):
    labels = ["sports", "business"] * len(light.texts)
    rows = [{"text": text, "label": label} for text, label in zip(light.texts, labels, strict=False)]
    (tmp_path / "in.jsonl").write_text(lines := "".join(f"{json.dumps(row)}\n" for row in rows))

    piped = light.run("zsc", "predict", ".", "-", input=lines)
    measured = light.run("zsc", "eval", tmp_path / "in.jsonl", "--model", ".", "--json")

    assert len(piped.stdout.splitlines()) == len(rows), piped.stderr
    assert piped.stdout == zsc_command("predict", light.root / "model", "-", "--device", "cpu", input=lines).stdout
    original = zsc_command("eval", "in.jsonl", "--model", light.root / "model", "--device", "cpu", "--json").stdout
    accuracy = re.compile(r'"accuracy": [\d.]+')
    assert accuracy.search(measured.stdout)[0] == accuracy.search(original)[0]


def test_the_dockerfiles_commands_serve_the_originals_answers(light):
    original = zsc.SavedModel(light.root / "model", device="cpu")
    health, serve = re.findall(r"CMD (\[.*\])", (light.folder / "Dockerfile").read_text())
    assert "needs a token" in light.run(*json.loads(serve)).stderr

    serve = json.loads(serve.replace("0.0.0.0", "127.0.0.1").replace("8000", "0"))
    environment = light.environment | {"ZSC_SERVE_TOKEN": "a-token"}
    with subprocess.Popen(serve, cwd=light.folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, port = re.search(r"http://\S+:(\d+)", server.stdout.readline()).group(0, 1)
            health = json.loads(health.replace("8000", port))
            assert light.run(*health).returncode == 0
            with httpx.Client(base_url=address, headers={"Authorization": "Bearer a-token"}, trust_env=False) as client:
                answers = client.post("/classify", json={"texts": light.texts}, timeout=60).json()["predictions"]
                assert original.id in client.get("/health").text
                assert original.id in client.get("/metrics").text
        finally:
            server.terminate()

    assert [one["label"] for one in answers] == list(original.predict(light.texts))
    assert (server.returncode, light.run(*health).returncode) == (0, 1)


def test_every_kind_of_model_gives_its_own_answers(light, on_tiny_models, tmp_path):
    texts = list(zsc.background_texts()[100:130])

    def fitted(pipeline, labels=("sports", "business", "politics"), y=None, **options):
        options |= {"pipeline": on_tiny_models(pipeline), "device": "cpu"}
        return zsc.Classifier(labels, **options).fit(texts, y)

    models = [
        fitted("auto", y=["sports", "business", "politics"] * 10, abstain=True).add_labels(["food"]).fit(texts),
        fitted("auto", sentiment=True, settings={"aspects.encoder": "mask"}),
        fitted("auto", ["1 star", "2 stars", "3 stars"], scale=True),
        *map(fitted, ["simptc", "ulr", "xclass"]),
        *(zsc.SavedModel(FIXTURES / "release_1_1" / name) for name in ("learner_and_students", "question", "scale")),
        zsc.SavedModel(FIXTURES / "release_1_0" / "fast"),
    ]
    for number, model in enumerate(models):
        zsc.export(model, tmp_path / str(number))
        # Saving lays the arrays out anew, which can change the last digit of a sum.
        model.save(tmp_path / "saved")
        models[number] = zsc.SavedModel(tmp_path / "saved", device="cpu", cache=False)

    given = pickle.dumps([TEXTS, *(tmp_path / str(number) for number in range(len(models)))])
    done = light.run("python", "-c", EACH_MODEL, input=given, text=False)
    assert done.returncode == 0, done.stderr.decode()
    for one, found in zip(models, pickle.loads(done.stdout), strict=True):
        assert found == (one.id, one.classify(TEXTS, passages=True), one.unfamiliar(TEXTS), one.explain("a late goal"))
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("run", "needs the full zsc"),
        ("predict ../model README.md --format lines", "Export it"),
        ("predict . README.md --format lines -o ../out.parquet", "pip install pyarrow"),
        ("predict . README.md --format lines -o ../out.sav", "pip install pyreadstat pandas"),
        ("predict . README.md --format lines --report ../out.html", "the full zsc"),
    ],
)
def test_what_it_cannot_do_is_said_plainly(light, command, advice):
    done = light.run("zsc", *command.split())

    assert (done.returncode, advice in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr
