import hashlib
import json
import os
import shutil

import pytest

import zsc
from zsc_plugins.neural.local_revision import local_revision

TEXTS = ["The match was won in the last minute.", "Rates are up"]
STRAYS = [
    ".cache/huggingface/trees/abc.json",
    "._config.json",
    "eval/results.json",
    "notes.txt",
    "onnx/config.json",
    "checkpoint-500/model.safetensors",
]


def put(file, text="{}"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def digest_of_release_1_0(folder):
    patterns = ["*.json", "*.txt", "*.model", "*model.safetensors", "model-*.safetensors", "*pytorch_model*.bin"]
    files = [file for pattern in patterns for file in sorted(folder.rglob(pattern))]
    return hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)).hexdigest()[:40]


def test_neither_stray_files_nor_the_place_count(layered, tmp_path):
    copy = shutil.copytree(layered, tmp_path / "copy")
    for stray in STRAYS:
        put(copy / stray)

    assert local_revision(copy, None) == local_revision(layered, None) == digest_of_release_1_0(layered)


def test_each_of_the_models_files_counts_even_if_its_size_and_date_stay(layered):
    files = [file for file in layered.rglob("*") if file.is_file()]
    revisions = {local_revision(layered, None)}
    for file in files:
        status = file.stat()
        content = file.read_bytes()
        # White space for white space, so that the JSON files stay valid.
        file.write_bytes(content.replace(b" ", b"\t", 1) if file.suffix == ".json" else content[:-1] + b"!")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        revisions.add(local_revision(layered, None))

    assert len(revisions) == len(files) + 1


@pytest.mark.parametrize("strays", [STRAYS, STRAYS[2:]])
def test_a_model_that_release_1_0_saved_opens_until_its_weights_change(layered, tmp_path, strays, monkeypatch):
    for stray in strays:
        put(layered / stray)
    old, settings = digest_of_release_1_0(layered), {"sentence.model": layered}
    with monkeypatch.context() as earlier:
        earlier.setattr("zsc_plugins.neural.checkpoints.local_revision", lambda folder, pinned: old)
        classifier = zsc.Classifier(["sport", "news"], pipeline="match", settings=settings).fit(TEXTS)
        classifier.save(tmp_path / "saved")
        expected = classifier.classify(TEXTS)
    description = tmp_path / "saved/model.json"
    put(layered / STRAYS[0])

    assert json.loads(description.read_text())["models"]["sentence"]["revision"] == old != local_revision(layered, None)
    assert zsc.Classifier.load(tmp_path / "saved").classify(TEXTS) == expected

    weights = layered / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"1234")
    with pytest.raises(zsc.ZscError, match="has changed since"):
        zsc.Classifier.load(tmp_path / "saved")
