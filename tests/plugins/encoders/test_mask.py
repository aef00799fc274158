import numpy as np
import pytest
import torch
import transformers

import zsc
from zsc_plugins.encoders.mask import Mask

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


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


def test_a_long_text_is_the_mean_of_its_even_windows_until_it_needs_too_many(tiny_mask):
    mask = Mask(tiny_mask, max_tokens=3, windows=2, template="{} it is <mask>")
    halves = mask.encode(["the first", "last one"])

    [whole] = mask.encode(["the first last one"])

    np.testing.assert_allclose(zsc.unit_length(whole), zsc.unit_length(halves.sum(axis=0)), atol=1e-5)
    assert np.linalg.norm(whole) == pytest.approx(np.linalg.norm(halves, axis=1).mean())
    np.testing.assert_array_equal(*mask.encode(["a b c d e f g h", "a b c f g h"]))
    assert mask.too_long(["a b c d e f g", "a b c d e f"]) == [True, False]


def test_fillers_are_whole_words():
    (words,) = Mask().fillers("Any <mask>, such as {}.", ["Chrysler"], 5)

    assert {"company", "manufacturer"} <= {word.text for word in words}
