"""What a release let users store opens in every later one. The fixtures are never made again."""

import json
import pickle
import shutil
import tomllib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import zsc
from zsc import testing
from zsc.workspace.shelf import Shelf
from zsc.workspace.steps import checking
from zsc_plugins.neural.hardware import int8_weight_bits

VERSION_1 = Path(__file__).parent / "fixtures" / "version_1"
ANSWERS = json.loads((VERSION_1 / "answers.json").read_text())
RELEASE_1_0 = VERSION_1.with_name("release_1_0")
REAL_ANSWERS = json.loads((RELEASE_1_0 / "answers.json").read_text())
RELEASE_1_1 = VERSION_1.with_name("release_1_1")
ANSWERS_1_1 = json.loads((RELEASE_1_1 / "real_answers.json").read_bytes())
# The answers were recorded with weights of 8 bits. With 7, release 1.1 is itself up to 0.07 away from them.
ROUNDING_1_1 = 0.02 if int8_weight_bits() == 8 else 0.1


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
        "cleaners": [],
        "learner": "none",
        "teacher": "none",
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


def stored(name):
    if name.endswith(".pickle"):
        return pickle.loads((RELEASE_1_0 / name).read_bytes())
    return zsc.Classifier.load(RELEASE_1_0 / name)


def assert_answers_as_in_the_release(classifier, name):
    texts, expected = REAL_ANSWERS["texts"], REAL_ANSWERS["stored"][name]
    assert [list(answer.labels) for answer in classifier.classify(texts)] == expected["labels"]
    np.testing.assert_allclose(classifier.predict_proba(texts), expected["probabilities"], atol=0.01)


@pytest.mark.parametrize("name", REAL_ANSWERS["stored"])
def test_what_the_first_release_stored_on_real_models_answers_as_it_did_even_when_stored_again(name, tmp_path):
    classifier = stored(name)

    assert_answers_as_in_the_release(classifier, name)
    assert_answers_as_in_the_release(pickle.loads(pickle.dumps(classifier)), name)
    if name != "objects.pickle":
        classifier.save(tmp_path / "model")
        assert_answers_as_in_the_release(zsc.Classifier.load(tmp_path / "model"), name)


@pytest.mark.parametrize("name", ["fast", "fast.pickle"])
def test_a_model_of_an_earlier_release_still_reads_only_the_ends_of_a_long_text(name):
    ends, middles = "It was a day like any other. " * 20, ["The striker scored a goal. ", "Share prices fell. "]

    np.testing.assert_array_equal(*stored(name).predict_proba([ends + 20 * middle + ends for middle in middles]))


def test_a_classifier_that_the_first_release_pickled_can_be_fitted_again():
    assert list(stored("objects.pickle").fit_predict(["health care", "a business"])) == ["health", "business"]


def test_the_values_that_the_first_release_pickled_open():
    unfitted, prediction, error, task, info = stored("values.pickle")

    assert unfitted.get_params() == zsc.Classifier(unfitted.labels, pipeline="fast", seed=3).get_params()
    assert unfitted.labels[3] == zsc.Label("Desk 4", ("sports",), "Matches and athletes")
    assert (prediction, type(error), info) == (zsc.Prediction("health", 0.5), zsc.ZscError, zsc.ModelInfo("bag", "1"))
    assert task == testing.toy_task(examples=True)


def test_a_model_with_students_from_release_1_1_gives_the_answers_that_it_gave():
    folder = VERSION_1.with_name("release_1_1")
    answers = json.loads((folder / "answers.json").read_text())
    loaded = zsc.SavedModel(folder / "students", plugins=[VERSION_1 / "hashing_plugin.py"])

    np.testing.assert_allclose(loaded.predict_proba(answers["texts"]), answers["probabilities"], atol=0.01)
    assert [one.student for one in loaded.classify(answers["texts"])] == answers["students"]


@pytest.mark.parametrize("name", ANSWERS_1_1["stored"])
def test_what_release_1_1_stored_answers_messy_texts_as_it_did_even_when_stored_again(name, tmp_path):
    path, texts, expected = RELEASE_1_1 / name, ANSWERS_1_1["texts"], ANSWERS_1_1["stored"][name]
    opened = zsc.Classifier.load(path) if path.is_dir() else pickle.loads(path.read_bytes())
    opened.save(tmp_path / "model")

    for classifier in opened, pickle.loads(pickle.dumps(opened)), zsc.SavedModel(tmp_path / "model"):
        answers = classifier.classify(texts)
        assert list(classifier.classes_) == expected["classes"]
        assert [list(answer.labels) for answer in answers] == expected["labels"]
        assert [answer.student for answer in answers] == expected["students"]
        np.testing.assert_allclose(classifier.predict_proba(texts), expected["probabilities"], atol=ROUNDING_1_1)


def test_a_model_of_release_1_1_finds_further_subjects_in_the_pieces_that_it_cut():
    expected = json.loads((RELEASE_1_1 / "several_labels_answers.json").read_bytes())

    answers = zsc.SavedModel(RELEASE_1_1 / "several_labels").classify(list(expected))

    assert [list(answer.labels) for answer in answers] == list(expected.values())


def test_a_workspace_of_release_1_1_has_its_answers_its_check_and_its_labels(tmp_path, monkeypatch):
    expected = json.loads((RELEASE_1_1 / "workspace.json").read_bytes())
    monkeypatch.setenv("ZSC_WORKSPACES_DIR", str(shutil.copytree(RELEASE_1_1 / "workspaces", tmp_path / "kept")))

    with closing(Shelf()) as shelf:
        workspace = shelf.open(expected["key"]).question(1)
        assert {text: list(own) for text, own in workspace.answers().items()} == expected["answers"]
        assert {str(row): list(own) for row, own in checking.checked_rows(workspace).items()} == expected["checked"]
        assert [one.label for one in workspace.results().predictions] == expected["labels"]


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize("name", ["scale", "question"])
def test_a_scale_and_a_question_answer_as_in_release_1_1_from_its_model_and_from_its_recipe(name):
    answers = json.loads((RELEASE_1_1 / "axes_answers.json").read_bytes())
    texts, expected = answers["texts"], answers["stored"][name]
    afresh = zsc.Classifier(expected["labels"], pipeline=RELEASE_1_1 / "fast.toml", scale=name == "scale")

    for classifier in zsc.Classifier.load(RELEASE_1_1 / name), afresh.fit(answers["fitted_to"]):
        assert list(classifier.predict(texts)) == expected["answers"]
        np.testing.assert_allclose(classifier.predict_proba(texts), expected["probabilities"], atol=ROUNDING_1_1)


@pytest.mark.parametrize("folder", [RELEASE_1_0 / "fast", RELEASE_1_1 / "learner_and_students"], ids=["1.0", "1.1"])
@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_an_earlier_releases_model_takes_a_new_class_and_keeps_its_other_answers(folder):
    own = ["Bake the bread for an hour", "Fry the onions in butter", "A recipe for tomato soup"]
    others = [*REAL_ANSWERS["texts"][:5], "My parcel is late", "I cannot log in"]
    loaded = zsc.Classifier.load(folder, progress=False)
    before = [one.labels for one in loaded.classify(others)]

    assert loaded.unfamiliar(others) is None
    after = loaded.add_labels(["cooking"]).fit(own + others).classify(own + others)
    assert ([one.label for one in after[:3]], [one.labels for one in after[3:]]) == (["cooking"] * 3, before)
