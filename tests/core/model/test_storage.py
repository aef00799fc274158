import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import zsc
from zsc.parts.registry import Registry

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
    change(content)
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
        (lambda folder: edit(folder, lambda content: content.update(format_version=3)), "newer than this zsc"),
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
        ({"bag.width": "wide"}, "^--set gives bag.width the value"),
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
    with pytest.warns(zsc.ZscWarning, match="1 of the loaded model's examples are not among these texts"):
        assert list(load(folder).fit(["the match"]).predict(TEXTS[:1])) == ["money"]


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
