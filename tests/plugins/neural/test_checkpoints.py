import json
import re
import shutil

import numpy as np
import pytest
import transformers

import zsc
from zsc.runtime.session import Session
from zsc_plugins.baselines.nli import Entailment
from zsc_plugins.encoders.mask import Mask
from zsc_plugins.encoders.sentence import Sentence
from zsc_plugins.neural.checkpoints import find_checkpoint

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


def test_a_model_of_the_wrong_kind_or_a_bad_option_is_refused(tiny_sentence, tmp_path):
    with pytest.raises(zsc.ZscError, match="not trained for this use"):
        Mask(tiny_sentence).encode(TEXTS)
    with pytest.raises(zsc.ZscError, match="not an entailment model"):
        Entailment(tiny_sentence).load({"hypotheses": ["a"]})
    with pytest.raises(zsc.ZscError, match="holds no model"):
        Sentence(tmp_path).encode(TEXTS)
    with pytest.raises(zsc.ZscError, match="for the text and a <mask>"):
        Mask(template="It is <mask>.").check()
    with Session(device="toaster").active(), pytest.raises(zsc.ZscError, match="Cannot use the device 'toaster'"):
        Sentence(tiny_sentence).encode(TEXTS)


def test_code_that_comes_with_a_model_never_runs(tiny_sentence, tmp_path):
    folder = shutil.copytree(tiny_sentence, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "custom", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")

    with pytest.warns(zsc.ZscWarning), pytest.raises(zsc.ZscError, match="needs code of its own"):
        Sentence(folder).encode(TEXTS)
    assert not (tmp_path / "ran").exists()


def fitted_on(model, **settings):
    settings = {"sentence.model": model, **settings}
    return zsc.Classifier(["sport", "news"], pipeline="match", settings=settings).fit(TEXTS)


def change_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    "lost",
    [
        "config.json",
        "tokenizer.json",
        "model.safetensors",
        "modules.json",
        "1_Pooling/config.json",
        "2_Dense/config.json",
        "2_Dense/model.safetensors",
    ],
)
def test_a_missing_file_is_named(layered, lost):
    (layered / lost).unlink()

    with pytest.raises(zsc.ZscError, match=f"(lacks|has no) {lost}"):
        fitted_on(layered)


@pytest.mark.parametrize("content", [b"", b"[1]", b"version https://git-lfs.github.com/spec/v1\n"])
@pytest.mark.parametrize(
    "file",
    [
        "config.json",
        "tokenizer.json",
        "tokenizer_config.json",
        "model.safetensors",
        "modules.json",
        "sentence_bert_config.json",
        "1_Pooling/config.json",
        "2_Dense/model.safetensors",
    ],
)
def test_a_damaged_file_is_named(layered, file, content):
    (layered / file).write_bytes(content)

    with pytest.raises(zsc.ZscError, match=f"{re.escape(str(layered / file))} is damaged"):
        fitted_on(layered)


def test_damaged_weights_in_the_older_format_are_named(layered):
    (layered / "model.safetensors").rename(layered / "pytorch_model.bin")

    with pytest.raises(zsc.ZscError, match=r"pytorch_model\.bin is damaged"):
        fitted_on(layered)


def test_a_pooling_that_the_user_chose_needs_none_of_the_models_own(layered, tiny_sentence):
    shutil.rmtree(layered / "1_Pooling")

    np.testing.assert_array_equal(*(Sentence(model, pooling="cls").encode(TEXTS) for model in (layered, tiny_sentence)))


def test_a_folder_may_be_given_from_the_home_folder(layered, monkeypatch):
    monkeypatch.setenv("HOME", str(layered.parent))

    assert find_checkpoint("~/layered", None).folder == layered


@pytest.mark.parametrize("file", ["config.json", "tokenizer_config.json"])
def test_standard_code_in_place_of_a_models_own_is_warned_of(layered, file):
    change_json(layered / file, auto_map={"AutoModel": "own.Model"})

    with pytest.warns(zsc.ZscWarning, match=f"code of its own \\(auto_map in {file}"):
        fitted_on(layered)


def test_a_tokenizer_from_a_larger_model_is_refused(layered, tiny_sentence):
    network = transformers.AutoModel.from_pretrained(tiny_sentence)
    network.resize_token_embeddings(50)
    network.save_pretrained(layered)

    with pytest.raises(zsc.ZscError, match="more tokens than the model's weights"):
        fitted_on(layered)
