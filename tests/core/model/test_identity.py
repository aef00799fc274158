import copy
import pickle
import re
import shutil
from pathlib import Path

import pytest

import zsc

TEXTS = ["a private goal", "a private loan", "nothing at all"]
FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_the_id_survives_copies_pickles_and_saves(pupil, jargon, toy_plugin, tmp_path):
    texts = jargon()
    fitted = pupil([*sorted(set(texts.values())), "Other"], min_confidence=0).fit(list(texts), texts.values())
    fitted.save(tmp_path / "first", text_columns=["body"], encoding="latin-1")
    saved = zsc.SavedModel(tmp_path / "first", plugins=[toy_plugin], cache=False)
    saved.save(tmp_path / "second", output_column="topic")
    again = zsc.Classifier.load(shutil.copytree(tmp_path / "second", tmp_path / "third"), plugins=[toy_plugin])
    models = [fitted, saved, again]
    models += [twin for one in models for twin in (copy.deepcopy(one), pickle.loads(pickle.dumps(one)))]

    assert re.fullmatch("[0-9a-f]{12}", fitted.id)
    assert {one.id for one in models} == {fitted.id}


def test_whatever_changes_the_answers_changes_the_id(toy):
    models = [
        toy().fit(TEXTS),
        toy().fit(TEXTS, ["money", None, None]),
        toy().fit(TEXTS, ["sport", None, None]),
        toy(["sport", "money", "food"]).fit(TEXTS),
        toy(settings={"bag.width": 128}).fit(TEXTS),
        toy().fit(TEXTS).set_params(min_confidence=0.7),
        toy().fit(TEXTS).set_params(other="Other"),
        toy().fit(TEXTS).set_params(multi_label=True),
    ]

    assert len({one.id for one in models}) == len(models)
    assert toy().fit(TEXTS).set_params(thorough=True, cache=False).id == models[0].id


def test_students_count_while_they_answer(tmp_path):
    plugins = [FIXTURES / "version_1" / "hashing_plugin.py"]
    model = zsc.SavedModel(FIXTURES / "release_1_1" / "students", plugins=plugins)
    model.save(tmp_path / "again")
    before, model.thorough = model.id, True

    assert zsc.SavedModel(tmp_path / "again", plugins=plugins).id == before != model.id


def test_a_pretrained_model_may_move_but_its_precision_counts(tiny_sentence, tmp_path):
    settings = {"sentence.model": str(tiny_sentence)}
    fitted = zsc.Classifier(["sports", "business"], pipeline="match", settings=settings).fit(TEXTS)
    fitted.save(tmp_path / "model")
    moved = {"sentence.model": str(shutil.copytree(tiny_sentence, tmp_path / "moved"))}

    assert zsc.SavedModel(tmp_path / "model", settings=moved).id == fitted.id
    assert zsc.SavedModel(tmp_path / "model", settings={"sentence.precision": "float32"}).id != fitted.id


def test_a_pickle_of_release_1_1_finds_the_class():
    assert pickle.loads(b"czsc.model.labeller\nSavedModel\n.") is zsc.SavedModel
    with pytest.raises(AttributeError, match="Missing"):
        pickle.loads(b"czsc.model.labeller\nMissing\n.")
