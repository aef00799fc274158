import numpy as np
import pytest
import sentencepiece
import torch
import transformers
from sentence_transformers import SentenceTransformer

import zsc
from zsc_plugins.encoders.sentence import Sentence

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "ok"]


def save_t5(folder, model_class):
    """A model whose only tokenizer file is spiece.model."""
    with (folder / "spiece.model").open("wb") as file:
        ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(zsc.background_texts()), model_writer=file, vocab_size=200, minloglevel=2, **ids
        )
    torch.manual_seed(0)
    config = transformers.T5Config(vocab_size=300, d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=2)
    getattr(transformers, model_class)(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("model_class", ["T5EncoderModel", "T5Model", "T5ForConditionalGeneration"])
def test_a_t5_with_a_sentencepiece_tokenizer_gives_the_vectors_of_sentence_transformers(tmp_path, model_class):
    encoder = Sentence(save_t5(tmp_path, model_class), precision="float32")
    expected = SentenceTransformer(str(tmp_path), device="cpu").encode(TEXTS)

    np.testing.assert_allclose(encoder.encode(TEXTS), expected, atol=1e-4)
    np.testing.assert_allclose(encoder.trainable().eval()(TEXTS).detach(), expected, atol=1e-4)


def test_a_damaged_sentencepiece_file_is_named(tmp_path):
    (save_t5(tmp_path, "T5EncoderModel") / "spiece.model").write_text("no pieces")

    with pytest.raises(zsc.ZscError, match=r"sentencepiece cannot read its tokenizer, .*spiece\.model"):
        Sentence(tmp_path).encode(TEXTS)


def test_a_model_for_images_is_refused(tiny_sentence, tmp_path):
    transformers.AutoTokenizer.from_pretrained(tiny_sentence).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    transformers.ViTModel(transformers.ViTConfig(image_size=16, **sizes)).save_pretrained(tmp_path)

    with pytest.raises(zsc.ZscError, match="cannot read text"):
        Sentence(tmp_path).encode(TEXTS)
