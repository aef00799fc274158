"""What a release let users store opens in every later one. The fixtures are never made again."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

import zsc

VERSION_1 = Path(__file__).parent / "fixtures" / "version_1"
ANSWERS = json.loads((VERSION_1 / "answers.json").read_text())


@pytest.mark.parametrize("model", ANSWERS["models"])
def test_a_version_1_model_gives_the_answers_that_it_gave(model):
    loaded = zsc.Classifier.load(VERSION_1 / model, plugins=[VERSION_1 / "hashing_plugin.py"])

    np.testing.assert_allclose(loaded.predict_proba(ANSWERS["texts"]), ANSWERS["models"][model], atol=0.01)
    assert loaded.text_columns_ == ["subject", "body"]
    assert loaded.words_["sports"][0] == zsc.Word("sports", 1.0, "name")


def test_a_version_1_model_keeps_its_decision_options():
    loaded = zsc.Classifier.load(VERSION_1 / "auto", plugins=[VERSION_1 / "hashing_plugin.py"])

    assert (loaded.other, loaded.min_confidence, loaded.balanced, loaded.seed) == ("Other", 0.1, True, 7)
    assert list(loaded.classes_) == ["Other", "business", "politics", "sports"]


def test_a_version_1_recipe_means_what_it_meant(zsc_command):
    recipe = tomllib.loads(zsc_command("pipelines", VERSION_1 / "recipe.toml").stdout)
    parts = recipe.pop("parts")

    assert recipe == {
        "encoder": "small",
        "knowledge": ["wordlist", "hearst"],
        "expanders": ["names"],
        "refiners": ["no-derivations", "nearest"],
        "scorer": "blend",
        "clusterer": "bgmm",
    }
    assert (parts["small"]["use"], parts["small"]["model"]) == ("sentence", "sentence-transformers/all-MiniLM-L6-v2")
    assert parts["wordlist"]["path"] == str(VERSION_1.resolve() / "words.txt")
    assert (parts["nearest"]["keep"], parts["names"]["limit"], parts["blend"]["weights"]) == (30, 5, [1.0, 0.5])
