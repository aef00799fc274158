import numpy as np
import pytest

import zsc

TEXTS = zsc.background_texts()[:60]


@pytest.mark.parametrize("texts", [TEXTS, ["!"]], ids=["some texts", "one without words"])
@pytest.mark.parametrize("name", ["xclass", "xclass-paper", "lotclass", "lotclass-paper"])
def test_a_recipe_fits_saves_and_loads(name, texts, on_tiny_models, tmp_path):
    fitted = zsc.Classifier(["sports", "big business"], pipeline=on_tiny_models(name)).fit(texts)
    fitted.save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model")

    np.testing.assert_allclose(loaded.predict_proba(TEXTS), fitted.predict_proba(TEXTS), atol=1e-3)
