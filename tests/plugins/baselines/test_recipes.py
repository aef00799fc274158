import numpy as np
import pytest

import zsc
import zsc_plugins.baselines
from zsc.recipes.resolving import assemble

TEXTS = zsc.background_texts()[:40]
LABELS = ["business", "sports"]
SOME_LABELLED = [*LABELS * 2, *[None] * 36]


@pytest.mark.parametrize("name", zsc_plugins.baselines.zsc_pipelines())
def test_a_recipe_takes_a_clusterer_and_examples_and_saves(name, on_tiny_models, tmp_path):
    settings = {"clusterer": "ulr" if name == "ulr" else "bgmm"}
    fitted = zsc.Classifier(LABELS, pipeline=on_tiny_models(name), settings=settings).fit(TEXTS, SOME_LABELLED)
    fitted.save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model")

    # In bfloat16, a tuned model rounds a little differently in other batches.
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), fitted.predict_proba(TEXTS), atol=1e-3)


def test_match_takes_a_knowledge_source(on_tiny_models, tmp_path):
    (tmp_path / "words.txt").write_text("sports,tennis\nbusiness,money\n")
    settings = {"wordlist.path": tmp_path / "words.txt"}

    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("match"), knowledge="wordlist", settings=settings)

    assert [word.text for word in classifier.fit(TEXTS).words_["sports"]] == ["sports", "tennis"]


def test_prompt_tells_apart_names_that_share_a_word():
    labels = ["card arrival", "card declined", "card stolen"]
    texts = ["When will the post bring my new Visa?", "The till refused my payment", "A thief took my wallet"]
    settings = {"sentence.model": "sentence-transformers/all-MiniLM-L6-v2", "prompt.capitalised": True}

    assert list(zsc.Classifier(labels, pipeline="prompt", settings=settings).fit(texts).predict(texts)) == labels


def test_kpt_scores_by_the_blank_alone():
    assert assemble("kpt").recipe().stages["scorer"] == ("prompt",)
