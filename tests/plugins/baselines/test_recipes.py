import numpy as np
import pytest

import zsc
import zsc_plugins.baselines

TEXTS = zsc.background_texts()[:40]
LABELS = ["business", "sports"]
SOME_LABELLED = [*LABELS * 2, *[None] * 36]


@pytest.mark.parametrize("name", zsc_plugins.baselines.zsc_pipelines())
def test_a_recipe_takes_a_clusterer_and_examples_and_saves(name, on_tiny_models, tmp_path):
    settings = {"clusterer": "ulr" if name == "ulr" else "bgmm"}
    fitted = zsc.Classifier(LABELS, pipeline=on_tiny_models(name), settings=settings).fit(TEXTS, SOME_LABELLED)
    fitted.save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model")

    np.testing.assert_allclose(loaded.predict_proba(TEXTS), fitted.predict_proba(TEXTS), atol=1e-6)


def test_match_takes_a_knowledge_source(on_tiny_models, tmp_path):
    (tmp_path / "words.txt").write_text("sports,tennis\nbusiness,money\n")
    settings = {"wordlist.path": tmp_path / "words.txt"}

    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("match"), knowledge="wordlist", settings=settings)

    assert [word.text for word in classifier.fit(TEXTS).words_["sports"]] == ["sports", "tennis"]
