import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

import zsc
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.neural import networks, pretrained
from zsc_plugins.neural.exporting.licences import KNOWN

ROOT = Path(__file__).parents[3]
TEXTS, NEW = list(zsc.background_texts()[:30]), list(zsc.background_texts()[30:40])


@pytest.fixture
def fitted(tiny_sentence):
    def classifier(labels=("sports", "business"), settings=(), y=None, **options):
        settings = {"sentence.model": tiny_sentence, **dict(settings)}
        options = {"pipeline": "fast", "device": "cpu", "progress": False} | options
        return zsc.Classifier(labels, settings=settings, **options).fit(TEXTS, y)

    return classifier


@pytest.fixture
def exported(fitted, tmp_path):
    zsc.export(fitted(), tmp_path / "export")
    return tmp_path / "export"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_moved_export_needs_neither_its_models_folder_nor_a_cache(fitted, tiny_sentence, tmp_path, monkeypatch):
    own = shutil.copytree(tiny_sentence, tmp_path / "own")
    (tmp_path / "words.txt").write_text("sports,team,goal\n")
    (own / "config.json").write_text(
        json.dumps(json.loads((own / "config.json").read_text()) | {"_name_or_path": str(own)})
    )
    settings = {"sentence.model": own, "wordlist.path": tmp_path / "words.txt"}
    fitted(settings=settings, knowledge="wordlist", y=["sports", "business"] * 15).save(tmp_path / "model")
    original = zsc.SavedModel(tmp_path / "model", device="cpu")
    expected = original.classify(NEW, passages=True)

    zsc.export(tmp_path / "model", tmp_path / "export")
    shutil.rmtree(own)
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))
    moved = zsc.SavedModel(folder := (tmp_path / "export").rename(tmp_path / "moved"))

    assert moved.classify(NEW, passages=True) == expected
    assert pickle.loads(pickle.dumps(moved)).classify(NEW, passages=True) == expected
    assert zsc.Classifier.load(folder).classify(NEW, passages=True) == expected
    assert moved.id == original.id
    assert not (tmp_path / "cache").exists()
    everything = b"".join(contents(folder).values())
    assert [one for one in (str(tmp_path), str(ROOT), *TEXTS) if one.encode() in everything] == []


@pytest.mark.parametrize("pooling", ["auto", "pooler"])
def test_a_models_pooling_and_dense_layers_go_with_it(fitted, tiny_sentence, tmp_path, pooling):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    layers = [modules.Transformer(str(tiny_sentence)), modules.Pooling(32, pooling_mode="max"), modules.Dense(32, 8)]
    SentenceTransformer(modules=layers, device="cpu").save(str(tmp_path / "own"), create_model_card=False)
    (tmp_path / "own" / "README.md").write_text("---\ntags: [a]\nlicense: cc-by-nc-4.0\n---\nA model.")
    classifier = fitted(settings={"sentence.model": tmp_path / "own", "sentence.pooling": pooling})

    zsc.export(classifier, tmp_path / "export")

    exported = zsc.SavedModel(tmp_path / "export")
    np.testing.assert_allclose(exported.predict_proba(NEW), classifier.predict_proba(NEW), atol=1e-5)
    assert "| cc-by-nc-4.0 |" in (tmp_path / "export" / "README.md").read_text()


@pytest.mark.parametrize("bits", [8, 7, None])
def test_an_export_from_another_cpu_keeps_its_weights_and_stays_right(bits, tmp_path, monkeypatch):
    def classifier(precision):
        recipe = {"expanders": ["names"], "scorer": "anchors", "encoder": SmallSentence(precision=precision)}
        return zsc.Classifier(["sports", "business", "food"], pipeline=recipe, device="cpu").fit(TEXTS)

    with monkeypatch.context() as other_cpu:
        other_cpu.setattr(networks, "int8_weight_bits", lambda: bits)
        # A plan that is in use elsewhere would be shared.
        other_cpu.setattr(pretrained, "plan_for", networks.plan_for.__wrapped__)
        zsc.export(classifier("int8"), tmp_path / "export")

    (form,) = (tmp_path / "export").glob("networks/*/encoder-*")
    assert form.name == (f"encoder-int8-w{bits}" if bits else "encoder-float32")
    exported = zsc.SavedModel(tmp_path / "export")
    with exported._session().active():
        (vectors,) = exported._predictor().views(TEXTS)
    # Where 8 bits overflow, this is under 0.999.
    assert np.sum(vectors * SmallSentence(precision="float32").encode(TEXTS), axis=1).mean() > 0.9993


@pytest.mark.parametrize(
    ("pipeline", "settings", "named"),
    [
        ("nli", {}, "The scorer 'nli' cannot be exported"),
        ("match", {"sentence.precision": "bfloat16"}, "The encoder 'sentence' cannot be exported.*bfloat16"),
        ("prompt", {"prompt.epochs": 1}, "The scorer 'prompt' .* torch"),
        ("toy", {}, "of the plugin toy_plugin.py cannot be exported"),
    ],
)
def test_a_part_that_cannot_be_exported_is_named(on_tiny_models, toy_plugin, tmp_path, pipeline, settings, named):
    classifier = zsc.Classifier(
        ["sports", "business"], pipeline=on_tiny_models(pipeline), settings=settings, plugins=[toy_plugin]
    )
    classifier.fit(TEXTS[:8], ["sports", "business"] * 4 if pipeline == "prompt" else None)

    with pytest.raises(zsc.ZscError, match=named):
        zsc.export(classifier, tmp_path / "export")
    assert list(tmp_path.iterdir()) == []


def test_what_an_export_does_not_hold_is_refused_and_not_fetched(exported):
    with_tones = zsc.SavedModel(exported)
    with_tones.sentiment = True
    with pytest.raises(zsc.ZscError, match=r"does not hold the model .*paraphrase"):
        with_tones.classify(NEW)
    with pytest.raises(zsc.ZscError, match="only on the CPU"):
        zsc.SavedModel(exported, device="cuda")
    with pytest.raises(zsc.ZscError, match="cannot calculate in bfloat16"):
        zsc.SavedModel(exported, settings={"sentence.precision": "bfloat16"})


@pytest.mark.parametrize("pattern", ["networks/*/*/words.npy", "networks/*/config.json", "export.json"])
@pytest.mark.parametrize("is_lost", [False, True])
def test_a_damaged_export_gives_no_answers(exported, pattern, is_lost):
    (file,) = exported.glob(pattern)
    file.unlink() if is_lost else file.write_bytes(file.read_bytes()[:-4] + b"zero")

    with pytest.raises(zsc.ZscError, match=f"is damaged: .*{file.name}"):
        zsc.SavedModel(exported)


def test_only_an_untouched_export_is_replaced(fitted, exported):
    zsc.export(other := fitted(["food", "politics"]), exported)
    assert list(zsc.SavedModel(exported).classes_) == ["food", "politics"]

    for name in "labelled.csv", "Dockerfile":
        (exported / name).write_text("mine")
        before = contents(exported)
        with pytest.raises(zsc.ZscError, match=f"{name} was added or changed since the export"):
            zsc.export(other, exported)
        assert contents(exported) == before
        (exported / name).unlink()
    with pytest.raises(zsc.ZscError, match="exists and is no export"):
        zsc.export(other, exported / "networks")


def test_the_card_gives_what_was_measured_and_keeps_labels_as_text(fitted, tmp_path):
    labels = ["<img src=x> **bold**", "``` [a](b)"]
    taught = fitted(labels, y=labels * 15, other="<b>rest")
    taught.save(tmp_path / "model")
    zsc.export(tmp_path / "model", tmp_path / "taught")
    zsc.export(fitted(), tmp_path / "untaught")

    card = (tmp_path / "taught" / "README.md").read_text()
    assert str(taught.estimate_) in card
    assert taught.id in card
    page = MarkdownIt().render(card)
    assert "&lt;img src=x&gt; **bold**" in page
    assert [tag for tag in ("<img", "<a ", "<b>") if tag in page] == []
    assert "**not known**" in card
    assert "**not measured**" in (tmp_path / "untaught" / "README.md").read_text()


def test_the_models_of_several_questions_share_one_export(zsc_command, tiny_sentence):
    Path("in.json").write_text(json.dumps([{"why": a, "how": b} for a, b in zip(NEW, TEXTS, strict=False)]))
    flags = "--labels", "sports,business", "--pipeline", "fast", "--set", f"sentence.model={tiny_sentence}"
    expected = zsc_command("run", "in.json", "--question", "why", "--question", "how", *flags, "--save", "model").stdout

    assert zsc_command("export", "model", "-o", "export").exit_code == 0

    assert "how_predicted" in expected
    assert zsc_command("predict", "export", "in.json").stdout == expected
    assert len(list(Path("export/networks").iterdir())) == 1


def test_the_wheel_has_every_file_of_the_packages(exported):
    with zipfile.ZipFile(next(exported.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    packages = ROOT / "core/zsc", ROOT / "plugins/zsc_plugins", ROOT / "knowledge/zsc_knowledge"
    files = [file.relative_to(one.parent) for one in packages for file in one.rglob("[!.]*.*") if file.is_file()]

    assert held - {"zsc_start.py"} == {file.as_posix() for file in files if file.suffix != ".pyc"}


def test_the_licences_are_those_of_the_manual():
    rows = [line.strip("| \n").split(" | ") for line in (ROOT / "docs/licences.md").read_text().splitlines()]

    assert KNOWN.items() <= {row[0]: row[-1] for row in rows}.items()
