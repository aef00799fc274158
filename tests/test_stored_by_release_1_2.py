"""Saved format 3 and workspace format 2, as release 1.2 wrote them. The fixtures are never made again."""

import json
import pickle
import shutil
import tomllib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import zsc
from zsc.workspace.shelf import Shelf
from zsc.workspace.steps import checking
from zsc_plugins.neural.hardware import int8_weight_bits

FIXTURES = Path(__file__).parent / "fixtures"
RELEASE = FIXTURES / "release_1_2"
ANSWERS = json.loads((RELEASE / "answers.json").read_bytes())
TEXTS = tomllib.loads((FIXTURES / "model_written_texts.toml").read_text(encoding="utf-8"))
PLUGINS = [FIXTURES / "version_1" / "hashing_plugin.py"]
# The answers were recorded with weights of 7 bits.
ROUNDING = 0.02 if int8_weight_bits() == 7 else 0.1
# These use no language model, so their answers pin the hashes of their words, which are in several scripts.
EXACT = "students", "ngrams"


@pytest.mark.parametrize("name", ANSWERS["stored"])
def test_a_model_keeps_its_id_and_its_answers_even_when_stored_again(name, tmp_path):
    """`waves` has examples, an added class and a limit on its learner, which holds back its last two texts."""
    path, expected = RELEASE / name, ANSWERS["stored"][name]
    opened = zsc.Classifier.load(path, plugins=PLUGINS) if path.is_dir() else pickle.loads(path.read_bytes())
    opened.save(tmp_path / "model")

    for model in opened, pickle.loads(pickle.dumps(opened)), zsc.SavedModel(tmp_path / "model", plugins=PLUGINS):
        answers, probabilities = model.classify(expected["texts"]), model.predict_proba(expected["texts"])
        assert (model.id, list(model.classes_)) == (expected["id"], expected["classes"])
        assert [set(one.pairs if one.sentiments else one.labels) for one in answers] == [*map(set, expected["pairs"])]
        assert [set(one.passages) for one in answers] == [*map(set, expected["passages"])]
        assert [one.student for one in answers] == expected["students"]
        np.testing.assert_allclose(probabilities, expected["probabilities"], atol=1e-4 if name in EXACT else ROUNDING)


def test_a_model_still_knows_which_texts_it_has_met():
    model, met = pickle.loads((RELEASE / "fast.pickle").read_bytes()), TEXTS["tickets"]["billing"]
    reviews = TEXTS["reviews"]["positive"] + TEXTS["reviews"]["negative"]

    assert model.unfamiliar(met + TEXTS["tickets"]["delivery"] + TEXTS["tickets"]["login"]).groups == []
    assert set(model.unfamiliar(met + reviews).groups[0]) <= set(reviews)


def test_a_resolved_recipe_means_what_it_meant(zsc_command):
    then = tomllib.loads((RELEASE / "fast.toml").read_text(encoding="utf-8"))
    now = tomllib.loads(zsc_command("pipelines", RELEASE / "fast.toml").stdout)
    labels, texts, answers = (ANSWERS["recipe"][key] for key in ("labels", "texts", "answers"))
    afresh = zsc.Classifier(labels, pipeline=RELEASE / "fast.toml")

    # A later release may add stages and options.
    assert all(options.items() <= now["parts"][name].items() for name, options in then.pop("parts").items())
    assert then.items() <= now.items()
    assert list(afresh.fit([text for label in labels for text in TEXTS["tickets"][label]]).predict(texts)) == answers


def test_a_workspace_has_its_waves_questions_answers_check_and_labels(tmp_path, monkeypatch):
    expected = json.loads((RELEASE / "workspace.json").read_bytes())
    monkeypatch.setenv("ZSC_WORKSPACES_DIR", str(shutil.copytree(RELEASE / "workspaces", tmp_path / "kept")))

    with closing(Shelf()) as shelf:
        project = shelf.open(expected["key"])
        assert [wave.name for wave in project.waves] == expected["waves"]
        for question, then in zip(project.questions.values(), expected["questions"], strict=True):
            assert (question.name, question.results().model.id) == (then["name"], then["id"])
            assert {text: list(own) for text, own in question.answers().items()} == then["answers"]
            assert {str(row): list(own) for row, own in checking.checked_rows(question).items()} == then["checked"]
            assert [one.label for one in question.results().predictions] == then["labels"]
            assert sum(one.number in question.log.undone() for one in question.log.every()) == 1
            assert (question.is_behind(), question.jobs.current()) == (False, None)
