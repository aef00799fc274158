import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

import zsc
from zsc_plugins.encoders.sentence import SmallSentence

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


def cosines(first, second):
    return torch.cosine_similarity(torch.tensor(first), torch.tensor(second)).numpy()


def test_a_real_model_gives_the_vectors_of_sentence_transformers():
    expected = SentenceTransformer(SmallSentence.model, device="cpu").encode(TEXTS)

    np.testing.assert_allclose(SmallSentence(precision="float32").encode(TEXTS), expected, atol=1e-5)
    assert cosines(SmallSentence().encode(TEXTS), expected).min() > 0.99


def test_a_text_alone_gets_the_vector_that_it_gets_in_a_batch():
    texts = zsc.background_texts()[:60]

    np.testing.assert_allclose(SmallSentence().encode(texts)[17], SmallSentence().encode(texts[17:18])[0], atol=1e-6)


def test_a_run_counts_its_shortened_texts_even_when_their_vectors_are_cached(tiny_sentence, capsys):
    classifier = zsc.Classifier(["a", "b"], pipeline="match", settings={"sentence.model": tiny_sentence})
    for _ in range(2):
        classifier.fit_predict(["word " * 500, "short", "text " * 500])

        assert "2 texts were too long" in capsys.readouterr().err
