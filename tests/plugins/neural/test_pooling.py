import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from zsc_plugins.encoders.sentence import Sentence, SmallSentence

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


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
