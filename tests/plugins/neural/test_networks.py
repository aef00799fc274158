import gc
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import zsc
from zsc.runtime.session import Session
from zsc_plugins.encoders.mask import Mask
from zsc_plugins.encoders.sentence import Sentence, SmallSentence
from zsc_plugins.neural import networks, onnx_network, torch_network
from zsc_plugins.neural.onnx_graph import rounded_weights

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


def cosines(first, second):
    return torch.cosine_similarity(torch.tensor(first), torch.tensor(second)).numpy()


def test_the_seven_bit_weights_of_avx2_are_close_and_have_their_own_cache_key(monkeypatch):
    exact = SmallSentence(precision="float32").encode(TEXTS)
    monkeypatch.setattr(networks, "int8_weight_bits", lambda: 7)
    encoder = SmallSentence(precision="int8")

    assert encoder.model_info().precision.startswith("int8-w7")
    assert cosines(encoder.encode(TEXTS), exact).mean() > 0.99


def test_seven_bit_weights_cannot_overflow_a_pair_of_products():
    weight = np.random.default_rng(0).standard_t(3, (768, 500)).astype(np.float32)

    rounded, step = rounded_weights(weight, bits=7)

    pairs = rounded.astype(int).reshape(-1, 2, 500)
    assert 255 * max(pairs.clip(min=0).sum(axis=1).max(), -pairs.clip(max=0).sum(axis=1).min()) < 2**15
    assert np.abs(rounded).max() == 127
    assert (np.abs(rounded * step - weight) <= 0.501 * step).all()


def test_a_conversion_that_is_not_close_is_refused(make_tiny_model, tmp_path, capsys):
    encoder = Sentence(make_tiny_model(tmp_path, "BertModel", hidden_act="relu"), precision="float32")

    expected = encoder.trainable().eval()(TEXTS).detach()

    np.testing.assert_allclose(encoder.encode(TEXTS), expected, atol=1e-4)
    assert "have a cosine of only" in capsys.readouterr().err


DAMAGES = {
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-40]),
    "deleted": Path.unlink,
    "altered": lambda file: file.write_bytes(file.read_bytes()[:-60] + b"1" * 60),
}


@pytest.mark.parametrize(
    ("damage", "has_checksums"), [*((damage, True) for damage in DAMAGES), ("emptied", False), ("cut short", False)]
)
def test_every_file_worked_out_from_a_model_is_made_again_if_damaged(
    tiny_sentence, tiny_mask, tmp_path, monkeypatch, capsys, damage, has_checksums
):
    def results():
        session = Session(device="cpu")
        with session.active():
            mask = Mask(tiny_mask)
            found = [Sentence(tiny_sentence, pooling="pooler").encode(TEXTS), mask.encode(TEXTS), *mask.output_layer()]
        session.close()
        return [np.array(array) for array in found]

    # Copies with names of their own, so that nothing that another test has loaded is used.
    tiny_sentence, tiny_mask = (shutil.copytree(model, tmp_path / model.name) for model in (tiny_sentence, tiny_mask))
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))
    expected = results()
    files = {file.name: file for file in sorted(zsc.cache_dir().glob("models/**/*.*")) if file.suffix != ".lock"}
    assert {"graph.onnx", "words.npy", "tokenizer.json", "pooler.npz", "weight.npy"} <= files.keys()

    for file in files.values():
        DAMAGES[damage](file)
        if not has_checksums:
            shutil.rmtree(zsc.cache_dir() / "checksums")
        capsys.readouterr()

        np.testing.assert_equal(results(), expected)
        if not (damage == "deleted" and file.name == "pooler.npz"):
            assert str(file if has_checksums else file.parent) in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize(
    ("pipeline", "owner", "settings"),
    [
        ("auto", onnx_network.OnnxNetwork, {}),
        ("match", torch_network.TorchNetwork, {"sentence.precision": "bfloat16"}),
        ("nli", transformers.BertForSequenceClassification, {}),
    ],
)
def test_networks_are_shared_and_freed_with_the_last_classifier(
    tiny_sentence, tiny_mask, tiny_nli, tmp_path, pipeline, owner, settings
):
    def alive():
        gc.collect()
        return sum(type(thing) is owner for thing in gc.get_objects())

    models = {"sentence": tiny_sentence, "mask": tiny_mask, "nli": tiny_nli}
    parts = {name: {"model": shutil.copytree(model, tmp_path / name)} for name, model in models.items()}
    options = {"pipeline": {"extends": {"extends": pipeline, "parts": parts}}, "settings": settings, "cache": False}
    before = alive()
    first = zsc.Classifier(["sport", "news"], device="cpu", **options).fit(TEXTS)
    with_one = alive()
    second = zsc.Classifier(["money", "health"], device="cpu", **options).fit(TEXTS)

    assert alive() == with_one > before
    del first
    assert alive() == with_one
    del second
    assert alive() == before
