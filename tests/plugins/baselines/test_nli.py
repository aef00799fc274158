import numpy as np
import pytest
import transformers

import zsc
from zsc_plugins.baselines import nli
from zsc_plugins.baselines.nli import Entailment

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


def test_entailment_scores_are_those_of_the_hugging_face_pipeline(tiny_nli):
    peer = transformers.pipeline("zero-shot-classification", model=str(tiny_nli), device="cpu")(
        TEXTS[0], ["news", "sport"]
    )
    settings = {"nli.model": tiny_nli, "nli.precision": "float32"}

    (answer,) = zsc.Classifier(["news", "sport"], pipeline="nli", settings=settings).fit(TEXTS).classify(TEXTS[:1])

    assert dict(answer.ranking) == pytest.approx(dict(zip(peer["labels"], peer["scores"], strict=True)), abs=1e-5)


LONG = ["word " * 300 + "sport " * 300, *TEXTS]


def test_a_saved_model_holds_the_lengths_that_it_reads(tiny_nli, tmp_path, monkeypatch):
    settings = {"nli.model": tiny_nli, "nli.max_tokens": 500}
    classifier = zsc.Classifier(["news of the day", "sport"], pipeline="nli", settings=settings).fit(TEXTS)
    classifier.save(tmp_path / "model")
    expected = classifier.predict_proba(LONG)
    monkeypatch.setattr(nli, "_HYPOTHESIS_TOKENS", 4)
    monkeypatch.setattr(nli, "_SPARE_TOKENS", 200)

    np.testing.assert_array_equal(zsc.Classifier.load(tmp_path / "model").predict_proba(LONG), expected)
    assert not np.allclose(classifier.fit(TEXTS).predict_proba(LONG), expected)


def test_a_state_of_release_1_0_gets_the_lengths_of_that_release():
    upgraded = Entailment().upgrade({"hypotheses": ["a"]}, 1)

    assert upgraded == {"hypotheses": ["a"], "hypothesis_tokens": 64, "spare_tokens": 16}


def test_a_model_too_short_for_a_text_and_a_label_is_refused(make_tiny_model, tmp_path):
    verdicts = {"id2label": {0: "entailment", 1: "not_entailment"}}
    make_tiny_model(tmp_path, "BertForSequenceClassification", max_position_embeddings=64, **verdicts)

    with pytest.raises(zsc.ZscError, match="reads only 64 tokens"):
        zsc.Classifier(["news", "sport"], pipeline="nli", settings={"nli.model": tmp_path}).fit(TEXTS)
