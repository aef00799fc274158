import copy
import hashlib
import json
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

import zsc
from zsc.parts.registry import Registry
from zsc.recipes.resolving import assemble
from zsc_knowledge.probase import Probase
from zsc_plugins.teachers.chat import Chat

TEXTS = ["a private goal", "a private loan", "nothing at all"]


@pytest.fixture
def folder(toy, tmp_path):
    toy(other="Other").fit(TEXTS, ["money", None, None]).save(tmp_path / "model", text_columns=["body"])
    return tmp_path / "model"


@pytest.fixture
def load(toy_plugin):
    return lambda folder, **options: zsc.Classifier.load(folder, plugins=[toy_plugin], **options)


def edit(folder, change):
    content = json.loads((folder / "model.json").read_text())
    del content["sha256"]
    change(content)
    content["sha256"] = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    (folder / "model.json").write_text(json.dumps(content))


def test_a_moved_model_repeats_the_answers_and_remembers_the_options(folder, load, tmp_path):
    loaded = load(folder.rename(tmp_path / "elsewhere"))

    assert list(loaded.predict([*TEXTS, "the match"])) == ["money", "money", "Other", "sport"]
    assert loaded.text_columns_ == ["body"]
    assert loaded.words_["sport"][1] == zsc.Word("goal", 0.5, "thesaurus")


def test_the_folder_holds_json_and_safetensors_and_none_of_the_texts(folder):
    assert sorted(file.name for file in folder.iterdir()) == ["arrays.safetensors", "model.json"]
    assert not any(b"private" in file.read_bytes() for file in folder.iterdir())


def test_opening_needs_no_knowledge_source(folder, load):
    edit(folder, lambda content: content["recipe"].update(knowledge=["long-gone"]))

    assert list(load(folder).predict(["the match"])) == ["sport"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.json").unlink(), "is no saved model"),
        (lambda folder: (folder / "model.json").write_text("{"), "is damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "is damaged"),
        (lambda folder: (folder / "arrays.safetensors").unlink(), "is damaged"),
        (lambda folder: (folder / "arrays.safetensors").write_bytes(b"cut"), "not the file that was saved"),
        (lambda folder: edit(folder, lambda content: content.pop("labels")), "has no valid labels"),
        (lambda folder: edit(folder, lambda content: content["labels"].pop()), r"model.json is damaged \(its labels"),
        (lambda folder: edit(folder, lambda content: content.update(format_version=99)), "newer than this zsc"),
        (lambda folder: edit(folder, lambda content: content["models"]["bag"].update(revision="0")), "has changed"),
    ],
)
def test_each_fault_has_its_own_error(folder, load, damage, message):
    damage(folder)

    with pytest.raises(zsc.ZscError, match=message):
        load(folder)


def test_a_missing_plugin_is_named(folder):
    with pytest.raises(zsc.ZscError, match=r"needs a plugin that is missing.*'overlap'"):
        zsc.Classifier.load(folder)


def test_saving_replaces_a_model_but_nothing_else(toy, folder, load):
    classifier = toy(["goal", "loan"]).fit(TEXTS)
    classifier.save(folder)
    assert list(load(folder).classes_) == ["goal", "loan"]

    (folder / "notes.txt").write_text("mine")
    for place in (folder, folder / "notes.txt", folder.parent):
        with pytest.raises(zsc.ZscError, match="would destroy it"):
            classifier.save(place)
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_save_that_fails_leaves_the_old_model(toy, folder, load, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    classifier = toy(["goal", "loan"]).fit(TEXTS)
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        classifier.save(folder)

    assert list(folder.parent.iterdir()) == [folder]
    assert list(load(folder).classes_) == ["Other", "money", "sport"]


def test_a_local_encoder_may_move_but_not_change(tiny_sentence, make_tiny_model, tmp_path):
    first = shutil.copytree(tiny_sentence, tmp_path / "first")
    fitted = zsc.Classifier(["sport", "news"], pipeline="match", settings={"sentence.model": first}).fit(TEXTS)
    fitted.save(tmp_path / "model")
    expected = fitted.predict_proba(TEXTS)
    moved = {"sentence.model": first.rename(tmp_path / "second")}

    loaded = zsc.Classifier.load(tmp_path / "model", settings=moved)
    np.testing.assert_array_equal(loaded.predict_proba(TEXTS), expected)

    make_tiny_model(tmp_path / "second", "BertModel", seed=1)
    with pytest.raises(zsc.ZscError, match="The encoder 'sentence' has changed"):
        zsc.Classifier.load(tmp_path / "model", settings=moved)


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize("pipeline", sorted(Registry().pipelines))
def test_every_pipeline_saves_and_repeats_its_answers_in_any_company(pipeline, on_tiny_models, tmp_path):
    recipe = on_tiny_models(pipeline)
    # The papers' own sources and models cannot be had offline, and a tiny model has no use for them.
    knowledge = "vocabulary" if pipeline.endswith("-paper") else None
    texts = zsc.background_texts()[:40]
    y = ["sport", "business", "politics"] + [None] * 37 if pipeline in ("finetune", "plst", "auto") else None
    fitted = zsc.Classifier(["sport", "business", "politics"], pipeline=recipe, knowledge=knowledge).fit(texts, y)
    fitted.save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model", cache=False)

    expected = fitted.predict_proba(texts)
    np.testing.assert_allclose(loaded.predict_proba(texts[::-1])[::-1], expected, atol=0.02)
    np.testing.assert_allclose(loaded.predict_proba(texts[7:8]), expected[7:8], atol=0.02)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"clusterer": "none"}, "would change the saved model's pipeline"),
        ({"bga.log": "log.txt"}, "Did you mean 'bag'"),
        ({"thesaurus.order": "backward"}, "no part that the saved model scores with"),
        ({"bag.width": "wide"}, "^A setting gives bag.width the value"),
    ],
)
def test_loading_refuses_settings_that_it_cannot_honour(folder, load, settings, message):
    with pytest.raises(zsc.ZscError, match=message):
        load(folder, settings=settings)


def test_loading_refuses_to_change_how_a_built_in_part_reads_texts(on_tiny_models, tmp_path):
    zsc.Classifier(["sport", "money"], pipeline=on_tiny_models("match")).fit(["a goal"]).save(tmp_path / "model")

    with pytest.raises(zsc.ZscError, match="would change what the saved model was fitted with"):
        zsc.Classifier.load(tmp_path / "model", settings={"sentence.max_tokens": 8})


def test_fitting_a_loaded_model_again_keeps_its_corrections(folder, load):
    assert list(load(folder).fit_predict(TEXTS)) == ["money", "money", "Other"]
    assert load(folder).fit_predict(TEXTS, ["sport", None, None])[0] == "sport"
    assert list(load(folder).fit(["the match"]).predict(TEXTS[:1])) == ["money"]


def test_no_flipped_bit_changes_what_a_model_says(folder, toy_plugin):
    def answers():
        loaded = zsc.SavedModel(folder, plugins=[toy_plugin], cache=False)
        return loaded.classify([*TEXTS, "the match"]), loaded.text_columns_, loaded.words_

    saved, expected, dice = (folder / "model.json").read_bytes(), answers(), random.Random(0)
    places = [saved.index(b'"sport"') + 1, saved.index(b'"body"') + 1, *dice.sample(range(len(saved)), 200)]
    for place in places:
        flipped = bytes([saved[place] ^ 1 << dice.randrange(8)])
        (folder / "model.json").write_bytes(saved[:place] + flipped + saved[place + 1 :])
        with suppress(zsc.ZscError):
            assert answers() == expected


def test_a_changed_label_is_refused_in_a_model_of_the_last_format_too(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures/release_1_1/other_as_a_topic", tmp_path / "model")
    (folder / "model.json").write_text(
        (folder / "model.json").read_text().replace('"id": "billing"', '"id": "cilling"')
    )

    with pytest.raises(zsc.ZscError, match="is damaged"):
        zsc.SavedModel(folder)


KILLED_SAVES = """
import itertools, os, sys, tempfile
import zsc

plugin, parent = sys.argv[1:]
old, new = (zsc.Classifier(ids, pipeline="toy", plugins=[plugin]).fit(["a goal"]) for ids in (["a", "b"], ["c", "d"]))
for step in itertools.count():
    folder = tempfile.mkdtemp(dir=parent) + "/model"
    old.save(folder)
    if not os.fork():
        steps = itertools.count()
        sys.addaudithook(lambda event, _: event.startswith(("open", "os.")) and next(steps) == step and os._exit(9))
        new.save(folder)
        os._exit(0)
    killed = os.wait()[1]
    print(zsc.SavedModel(folder, plugins=[plugin]).classes_[0], end="", flush=True)
    if not killed:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_kill_at_any_file_step_of_a_save_leaves_the_old_model_or_the_new(toy_plugin, tmp_path):
    command = [sys.executable, "-c", KILLED_SAVES, toy_plugin, tmp_path]

    opened = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert re.fullmatch("a{10,}c{3,}", opened)


def stored_forms(classifier, folder):
    classifier.save(folder)
    return [pickle.dumps(classifier), *(file.read_bytes() for file in folder.iterdir())]


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_nothing_stored_holds_a_row_of_a_theme_or_a_doubtful_example(pupil, jargon, tmp_path):
    rows = jargon()
    texts, y = list(rows), ["food", "food", "sport", "money", *list(rows.values())[4:]]
    labels = [zsc.Label("sport", texts=("a private row of last month's file",)), "money", "food"]
    fitted = pupil(labels).fit([*texts, texts[0]], [*y, "money"])
    assert fitted.estimate_.doubtful
    assert texts[0] in "".join(fitted.warnings_)

    for stored in stored_forms(fitted, tmp_path / "model"):
        assert not [text for text in [*texts, "private"] if text.encode() in stored]
    assert pickle.loads(pickle.dumps(fitted)).estimate_.accuracy == fitted.estimate_.accuracy
    assert copy.deepcopy(fitted).labels == labels


def test_nothing_stored_or_sent_to_a_worker_holds_a_password(toy, tmp_path):
    address = "https://ann:hunter2@example.org/v?key=hunter3"
    fitted = toy(settings={"thesaurus.extra": [address], "names.limit": 2}).fit(TEXTS)
    unfitted = toy(settings={"chat.url": address}, teacher=Chat(url=address), knowledge=Probase(url=address))
    recipe = assemble("simptc", {"knowledge": "probase", "probase.url": address}).recipe()

    for stored in [*stored_forms(fitted, tmp_path / "model"), pickle.dumps(unfitted), pickle.dumps(recipe)]:
        assert b"hunter" not in stored
    assert unfitted.teacher.url == clone(unfitted).teacher.url == address


def test_a_saved_model_pickles_after_a_prediction(folder, toy_plugin):
    loaded = zsc.SavedModel(folder, plugins=[toy_plugin])
    loaded.min_confidence = 0.9
    expected = loaded.classify([*TEXTS, "the match"])

    assert pickle.loads(pickle.dumps(loaded)).classify([*TEXTS, "the match"]) == expected


def test_a_classifier_refuses_a_local_model_that_was_replaced_after_the_fit(make_tiny_model, tmp_path):
    settings = {"sentence.model": make_tiny_model(tmp_path, "BertModel")}
    fitted = zsc.Classifier(["sport", "news"], pipeline="match", settings=settings).fit(TEXTS)

    make_tiny_model(tmp_path, "BertModel", seed=1)

    with pytest.raises(zsc.ZscError, match="The encoder 'sentence' has changed"):
        fitted.predict(["a new text"])


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize("pipeline", ["auto", "simptc-no-expansion", "simptc-kmeans", "ulr"])
def test_a_saved_model_reads_no_constant_of_the_code(pipeline, on_tiny_models, tmp_path, monkeypatch):
    texts = zsc.background_texts()
    options = {"pipeline": on_tiny_models(pipeline), "knowledge": "none", "multi_label": pipeline == "auto"}
    fitted = zsc.Classifier(["sport", "business", "politics"], **options).fit(texts[:150])
    fitted.save(tmp_path / "model")
    expected, probabilities = fitted.classify(texts[100:]), fitted.predict_proba(texts[100:])

    for name, module in list(sys.modules.items()):
        if name.startswith(tuple(f"zsc_plugins.{bundle}." for bundle in ("auto", "standard", "simptc", "baselines"))):
            for constant, value in list(vars(module).items()):
                if constant.isupper() and isinstance(value, int | float):
                    monkeypatch.setattr(module, constant, value * 2)
                elif constant.isupper() and isinstance(value, tuple) and isinstance(value[0], float):
                    monkeypatch.setattr(module, constant, tuple(one / 9 for one in value))

    loaded = zsc.Classifier.load(tmp_path / "model")
    assert [answer.labels for answer in loaded.classify(texts[100:])] == [answer.labels for answer in expected]
    np.testing.assert_allclose(loaded.predict_proba(texts[100:]), probabilities, atol=1e-4)


def test_a_model_of_the_last_release_opens_with_its_labels_texts_but_is_stored_without(tmp_path):
    loaded = zsc.Classifier.load(Path(__file__).parents[2] / "fixtures/release_1_1/other_as_a_topic")

    assert "You overcharged me" in loaded.labels[1].texts
    assert not any(b"overcharged" in stored for stored in stored_forms(loaded, tmp_path / "model"))


@pytest.mark.parametrize("address", ["http://ann:hunter2@127.0.0.1/v1", "ann:hunter2@127.0.0.1/v1"])
def test_neither_a_notebook_nor_a_pickle_gets_a_password(address):
    classifier = zsc.Classifier(["a", "b"], settings={"chat.url": address})

    assert b"hunter2" not in pickle.dumps(classifier)
    assert not callable(classifier._repr_html_)
    assert not callable(classifier._repr_mimebundle_)
