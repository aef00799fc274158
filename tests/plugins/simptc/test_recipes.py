import numpy as np
import pytest

import zsc
import zsc_plugins.simptc

TEXTS = zsc.background_texts()[:80]
LABELS = ["sports", "business", "politics"]


@pytest.mark.parametrize("name", sorted(set(zsc_plugins.simptc.zsc_pipelines()) - {"simptc-paper"}))
def test_a_recipe_fits_saves_and_loads(name, on_tiny_models, tmp_path):
    fitted = zsc.Classifier(LABELS, pipeline=on_tiny_models(name)).fit(TEXTS)
    fitted.save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model")

    np.testing.assert_allclose(loaded.predict_proba(TEXTS), fitted.predict_proba(TEXTS), atol=1e-6)
    expanded = any(word.source == "vocabulary" for words in fitted.words_.values() for word in words)
    assert expanded == (name in ("simptc", "simptc-gmm", "simptc-kmeans", "simptc-mask"))


def test_the_published_recipe_runs_on_a_swapped_model(on_tiny_models, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("4 2\nbusiness 0 1\nmoney 0.1 1\nsports 1 0\ntennis 1 0.1\n")
    settings = {"numberbatch.path": vectors, "names.limit": 1}

    fitted = zsc.Classifier(LABELS[:2], pipeline=on_tiny_models("simptc-paper"), settings=settings).fit(TEXTS)

    assert [word.text for word in fitted.words_["sports"]] == ["sports", "tennis"]
    assert np.isfinite(fitted.predict_proba(TEXTS)).all()
