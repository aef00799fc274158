import json
import os
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

import zsc
from zsc.runtime.session import Session
from zsc_plugins.baselines.nli import Entailment
from zsc_plugins.encoders.mask import Mask
from zsc_plugins.encoders.sentence import Sentence, SmallSentence
from zsc_plugins.neural import hardware, networks
from zsc_plugins.neural.onnx_graph import rounded_weights
from zsc_plugins.neural.torch_network import Batcher

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


@pytest.fixture(autouse=True)
def on_the_cpu():
    with Session(device="cpu").active():
        yield


def cosines(first, second):
    return torch.cosine_similarity(torch.tensor(first), torch.tensor(second)).numpy()


def test_a_real_model_gives_the_vectors_of_sentence_transformers():
    expected = SentenceTransformer(SmallSentence.model, device="cpu").encode(TEXTS)

    np.testing.assert_allclose(SmallSentence(precision="float32").encode(TEXTS), expected, atol=1e-5)
    assert cosines(SmallSentence().encode(TEXTS), expected).min() > 0.99


def test_a_text_alone_gets_the_vector_that_it_gets_in_a_batch():
    texts = zsc.background_texts()[:60]

    np.testing.assert_allclose(SmallSentence().encode(texts)[17], SmallSentence().encode(texts[17:18])[0], atol=1e-6)


@pytest.mark.parametrize("mode", ["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"])
def test_a_model_keeps_its_own_pooling_prompt_and_layers(tiny_sentence, tmp_path, mode):
    torch.manual_seed(0)
    layers = [
        modules.Transformer(str(tiny_sentence)),
        modules.Pooling(32, pooling_mode=mode, include_prompt=mode != "mean"),
        modules.Dense(32, 8),
        modules.Normalize(),
    ]
    model = SentenceTransformer(modules=layers, prompts={"q": "the topic: "}, default_prompt_name="q", device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    encoder = Sentence(tmp_path, precision="float32")

    np.testing.assert_allclose(encoder.encode(TEXTS), model.encode(TEXTS), atol=1e-4)
    np.testing.assert_allclose(encoder.trainable().eval()(TEXTS).detach(), model.encode(TEXTS), atol=1e-4)


def test_auto_pooler_gives_way_to_a_models_own_pooling():
    np.testing.assert_array_equal(SmallSentence(pooling="auto-pooler").encode(TEXTS), SmallSentence().encode(TEXTS))


@pytest.mark.parametrize("pooling", ["pooler", "auto-pooler"])
def test_the_pooler_is_that_of_simcse(tiny_sentence, pooling):
    inputs = transformers.AutoTokenizer.from_pretrained(tiny_sentence)(TEXTS, padding=True, return_tensors="pt")
    expected = transformers.AutoModel.from_pretrained(tiny_sentence)(**inputs).pooler_output.detach()

    np.testing.assert_allclose(
        Sentence(tiny_sentence, precision="float32", pooling=pooling).encode(TEXTS), expected, atol=1e-4
    )


def other_architecture(kind, tokenizer_folder, folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_folder)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), max_position_embeddings=514, **sizes)
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "mpnet", "distilbert"])
def test_the_state_at_the_mask_gives_the_logits_of_transformers(tiny_mask, tmp_path, capsys, kind):
    folder = other_architecture(kind, tiny_mask, tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    ids = tokenizer(f"a {tokenizer.mask_token} news : {TEXTS[0]}", return_tensors="pt")["input_ids"]
    logits = transformers.AutoModelForMaskedLM.from_pretrained(folder)(ids).logits[ids == tokenizer.mask_token_id]
    mask = Mask(folder, precision="float32", template="a <mask> news : {}")

    weight, bias = mask.output_layer()

    np.testing.assert_allclose(mask.encode(TEXTS)[:1] @ weight.T + bias, logits.detach(), atol=1e-4)
    assert ("runs in torch" in capsys.readouterr().err) == (kind == "distilbert")


def test_roberta_reads_a_template_as_it_reads_the_whole_sentence():
    mask = Mask(template='A <mask> news : {} Topic:<mask>. "So"')
    tokenizer = transformers.AutoTokenizer.from_pretrained(mask.model)

    assert mask._rows(["Rates rise"]) == [tokenizer('A<mask> news : Rates rise Topic:<mask>. "So"')["input_ids"]]


def test_special_tokens_and_braces_in_a_text_are_only_text():
    mask = Mask()

    (row,) = mask._rows(["a <mask> and {} and </s>"])

    assert row.count(mask._tokens.mask) == 1
    assert mask._tokens.text(row).startswith("a <mask> and {} and </s> In one word:")


def test_a_long_text_keeps_its_head_its_tail_and_the_mask(tiny_mask):
    mask = Mask(tiny_mask, max_tokens=4, template="{} it is <mask>")
    long = "the first " + "word " * 100_000 + "last one"

    np.testing.assert_array_equal(mask.encode([long]), mask.encode(["the first last one"]))
    assert mask.too_long([long, "the first last one", "ok"]) == [True, False, False]
    assert len(Mask(tiny_mask, max_tokens=9999)._rows([long])[0]) == 512


def test_a_run_counts_its_shortened_texts_even_when_their_vectors_are_cached(tiny_sentence, capsys):
    classifier = zsc.Classifier(["a", "b"], pipeline="match", settings={"sentence.model": tiny_sentence})
    for _ in range(2):
        classifier.fit_predict(["word " * 500, "short", "text " * 500])

        assert "2 texts were too long" in capsys.readouterr().err


def test_fillers_are_whole_words():
    (words,) = Mask().fillers("Any <mask>, such as {}.", ["Chrysler"], 5)

    assert {"company", "manufacturer"} <= {word.text for word in words}


@pytest.mark.parametrize(
    ("features", "bits"), [({"AVX512VNNI", "AVX2"}, 8), ({"ASIMDDP"}, 8), ({"AVX2"}, 7), ({"SSE2"}, None)]
)
def test_int8_suits_the_cpu(monkeypatch, features, bits):
    monkeypatch.setattr(hardware, "cpu_has", features.__contains__)

    assert hardware.int8_weight_bits() == bits


def test_bfloat16_only_where_the_cpu_has_it(monkeypatch):
    for native, precision in [(True, "bfloat16"), (False, "float32")]:
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda native=native: native)

        assert hardware.torch_precision("auto", "cpu") == precision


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


def test_batches_shrink_when_the_device_runs_out_of_memory():
    def forward(batch):
        if len(batch) > 3:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return torch.tensor(batch)

    assert dict(Batcher("cuda").run([10] * 20, forward)) == {index: index for index in range(20)}


@pytest.mark.skipif(not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="needs a GPU")
def test_a_model_fitted_on_a_gpu_in_half_precision_opens_on_a_cpu(tmp_path):
    fitted = zsc.Classifier(["sport", "finance"], pipeline="fast").fit(TEXTS)
    fitted.save(tmp_path / "model")

    assert "16" in json.loads((tmp_path / "model/model.json").read_text())["models"]["sentence"]["precision"]
    assert list(zsc.Classifier.load(tmp_path / "model", device="cpu").predict(TEXTS[:2])) == list(
        fitted.predict(TEXTS[:2])
    )


def test_entailment_scores_are_those_of_the_hugging_face_pipeline(tiny_nli):
    peer = transformers.pipeline("zero-shot-classification", model=str(tiny_nli), device="cpu")(
        TEXTS[0], ["news", "sport"]
    )
    settings = {"nli.model": tiny_nli, "nli.precision": "float32"}

    (answer,) = zsc.Classifier(["news", "sport"], pipeline="nli", settings=settings).fit(TEXTS).classify(TEXTS[:1])

    assert dict(answer.ranking) == pytest.approx(dict(zip(peer["labels"], peer["scores"], strict=True)), abs=1e-5)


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

    with pytest.raises(zsc.ZscError, match="Cannot load the model"):
        Sentence(folder).encode(TEXTS)
    assert not (tmp_path / "ran").exists()


def test_the_hub_is_asked_only_for_a_model_that_is_not_on_disk():
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET  # noqa: N815

    def run(model):
        command = [sys.executable, "-m", "zsc", "run", "--pipeline", "match", "--set", f"sentence.model={model}"]
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        return subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)

    SmallSentence().model_info()
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        assert (run(SmallSentence.model).returncode, asked) == (0, [])
        missing = run("nobody/nothing")
        server.shutdown()

    assert missing.returncode == 2
    assert "Downloading the model nobody/nothing" in missing.stderr
    assert "Error: Cannot fetch the model 'nobody/nothing'" in missing.stderr
