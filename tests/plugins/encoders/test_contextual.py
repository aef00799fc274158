import numpy as np
import pytest
import torch
import transformers

from zsc_plugins.encoders.contextual import Contextual
from zsc_plugins.standard.word_encoder import blanked, words_of

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXT = "The zq7, it is News!"


def reference(folder, text, model=transformers.AutoModel):
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    with torch.no_grad():
        return model.from_pretrained(folder)(**tokens)[0][0].numpy()


@pytest.mark.parametrize("precision", ["float32", "bfloat16"], ids=["converted", "in torch"])
def test_a_words_state_is_the_mean_of_its_tokens_states(tiny_mask, precision):
    states = reference(tiny_mask, TEXT)

    (words, found), (none, _) = Contextual(tiny_mask, precision=precision).word_states([TEXT, "?!"])

    assert (words, none) == (["the", "zq7", "it", "is", "news"], [])
    np.testing.assert_allclose(
        found[:2], [states[1], states[2:5].mean(axis=0)], atol=1e-4 if precision == "float32" else 0.2
    )


def test_substitutes_are_the_likeliest_whole_words_with_the_word_left_in(tiny_mask):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_mask)
    logits = reference(tiny_mask, TEXT, transformers.AutoModelForMaskedLM)[8]
    expected = [word for word in tokenizer.convert_ids_to_tokens(np.argsort(-logits).tolist()) if word.isalpha()]

    found = Contextual(tiny_mask, precision="float32").substitutes([TEXT, "nothing"], "news".__eq__, 3)

    assert list(found) == [{4: expected[:3]}, {}]


def test_a_text_with_a_blank_gets_the_state_there_tuned_or_not(tiny_mask):
    encoder, text = Contextual(tiny_mask, precision="float32"), blanked(TEXT, 4)
    expected = reference(tiny_mask, "The zq7, it is [MASK]!")[8]

    np.testing.assert_allclose(encoder.encode([text])[0], expected, atol=1e-4)
    np.testing.assert_allclose(encoder.trainable().eval()([text])[0].detach(), expected, atol=1e-4)


def test_a_long_text_is_read_from_its_beginning(tiny_mask):
    [(words, states)] = Contextual(tiny_mask, max_tokens=5).word_states([TEXT * 100_000])

    assert (words, len(states)) == (words_of(TEXT)[:2], 2)
