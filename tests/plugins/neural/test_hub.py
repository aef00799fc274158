import re
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer

import zsc
from zsc.runtime.session import Session
from zsc_plugins.encoders.sentence import Sentence

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


NAME = "acme/model"


def encoded(model=NAME, **options):
    """In a session of its own, which remembers no earlier look at the hub."""
    session = Session(device="cpu")
    try:
        with session.active():
            return Sentence(model, precision="float32", **options).encode(TEXTS)
    finally:
        session.close()


def go_offline(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)


def as_bin(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize("older", [[], ["2_Dense"], ["."], [".", "2_Dense"]])
def test_the_weights_of_every_module_are_fetched_whatever_their_format(hub, older):
    expected = SentenceTransformer(str(hub.model), device="cpu").encode(TEXTS)
    for place in older:
        as_bin(hub.model / place)

    np.testing.assert_allclose(encoded(), expected, atol=1e-4)


def test_weights_in_shards_are_fetched_and_no_second_format(hub):
    expected = encoded(hub.model)
    network = transformers.AutoModel.from_pretrained(hub.model)
    as_bin(hub.model)
    network.save_pretrained(hub.model, max_shard_size="100KB")

    np.testing.assert_allclose(encoded(), expected, atol=1e-5)
    assert len(list(hub.snapshot.glob("model-*.safetensors"))) > 1
    assert not [path for path in hub.asked if path.endswith(".bin")]


@pytest.mark.parametrize("is_plain", [False, True])
def test_the_hub_is_asked_only_for_a_model_that_is_not_on_disk(hub, tiny_sentence, is_plain):
    hub.model = tiny_sentence if is_plain else hub.model
    first = encoded()
    hub.asked.clear()

    np.testing.assert_array_equal(encoded(), first)
    assert hub.asked == []


@pytest.mark.parametrize("keeps_the_list_of_files", [True, False])
@pytest.mark.parametrize("lost", ["modules.json", "1_Pooling/config.json", "2_Dense/model.safetensors"])
def test_a_partial_copy_is_refused_offline_and_completed_online(hub, monkeypatch, lost, keeps_the_list_of_files):
    huggingface_hub.snapshot_download(NAME, ignore_patterns=[lost])
    if not keeps_the_list_of_files:
        shutil.rmtree(hub.snapshot.parents[1] / "trees", ignore_errors=True)

    with monkeypatch.context() as offline:
        go_offline(offline)
        for _ in range(2):
            with pytest.raises(zsc.ZscError, match=f"lacks {lost}"):
                encoded()

    assert not list(hub.cache.rglob(".zsc"))
    np.testing.assert_allclose(encoded(), encoded(hub.model), atol=1e-6)


def test_a_plain_model_that_transformers_fetched_runs_offline_as_the_message_advises(hub, tiny_sentence, monkeypatch):
    hub.model = tiny_sentence
    for file in tiny_sentence.iterdir():
        huggingface_hub.hf_hub_download(NAME, file.name)
    go_offline(monkeypatch)

    with pytest.raises(zsc.ZscError, match="set the option pooling to mean"):
        encoded()
    np.testing.assert_allclose(encoded(pooling="mean"), encoded(tiny_sentence), atol=1e-6)


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        ((401, None), "HF_TOKEN"),
        ((401, "GatedRepo"), "HF_TOKEN"),
        ((403, "GatedRepo"), "HF_TOKEN"),
        ((404, "RepoNotFound"), "Check the name.*HF_TOKEN"),
        ((404, "RevisionNotFound"), "no revision 'v2'"),
        ((404, None), "Check the name and the network"),
    ],
)
def test_a_refusal_by_the_hub_is_explained(hub, refusal, advice):
    hub.refusal = refusal

    with pytest.raises(zsc.ZscError, match=f"(?s)Cannot fetch the model 'acme/model'.*{advice}"):
        encoded(revision="v2")


def test_a_wrong_name_on_the_command_line_is_the_users_mistake(hub, zsc_command):
    hub.refusal = 401, "RepoNotFound"

    result = zsc_command("run", "--pipeline", "match", "--set", "sentence.model=nobody/nothing")

    assert result.exit_code == 2
    assert "Downloading the model nobody/nothing" in result.stderr
    assert "Error: Cannot fetch the model 'nobody/nothing'" in result.stderr


def test_a_gated_model_whose_files_are_listed_but_withheld_names_the_token(hub):
    hub.RequestHandlerClass = type("Gated", (hub.RequestHandlerClass,), {"reply": withholding(hub.RequestHandlerClass)})

    with pytest.raises(zsc.ZscError, match="HF_TOKEN"):
        encoded()


def withholding(handler):
    def reply(self, *answer):
        handler.reply(self, *((b"", 401, {"X-Error-Code": "GatedRepo"}) if "/resolve/" in self.path else answer))

    return reply


def test_a_model_without_weights_that_zsc_reads_is_refused(hub):
    (hub.model / "model.safetensors").rename(hub.model / "tf_model.h5")

    with pytest.raises(zsc.ZscError, match=r"has no model\.safetensors on the hub"):
        encoded()


@pytest.mark.parametrize("name", ["./models/mine", "a/b/c", "my model"])
def test_a_mistyped_path_is_not_sent_to_the_hub(hub, name):
    with pytest.raises(zsc.ZscError, match="there is no such folder"):
        encoded(name)
    assert hub.asked == []


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_the_advice_about_a_damaged_download_works(hub, file):
    huggingface_hub.snapshot_download(NAME)
    (hub.snapshot / file).write_text("{")

    # One session for both tries, as in a notebook.
    session, encoder = Session(device="cpu"), Sentence(NAME, precision="float32")

    with session.active():
        with pytest.raises(zsc.ZscError, match=f"{file} is damaged") as caught:
            encoder.encode(TEXTS)
        shutil.rmtree(re.search("Delete the folder (.*), and", str(caught.value))[1])

        np.testing.assert_allclose(encoder.encode(TEXTS), encoded(hub.model), atol=1e-6)
    session.close()


def test_a_quiet_first_run_prints_nothing_of_the_download(hub):
    program = (
        "import zsc; zsc.Classifier(['sport', 'news'], pipeline='match', progress=False,"
        f"settings={{'sentence.model': {NAME!r}}}).fit(['a goal', 'a vote'])"
    )

    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (hub.snapshot / "model.safetensors").exists()
