import re
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import zsc
from zsc.contract.kinds import KNOWLEDGE
from zsc.parts.registry import Registry

SOURCE = """
import zsc
class Source:
    def related(self, terms, limit):
        return {{}}
@zsc.hookimpl
def zsc_knowledge_sources():
    return {{"{name}": Source}}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a distribution with an entry point on the path, as pip would."""
    monkeypatch.syspath_prepend(tmp_path)

    def install(package, code):
        info = tmp_path / f"{package}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[zsc]\n{package} = {package}\n")
        (tmp_path / f"{package}.py").write_text(code)
        monkeypatch.delitem(sys.modules, package, raising=False)

    return install


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import nothing_like_this", "No module named 'nothing_like_this'"),
        ("raise SystemExit(1)", "SystemExit"),
        ("x = 1", "it offers nothing"),
        (SOURCE.format(name="x").replace("zsc_knowledge_sources", "zsc_sources"), "zsc_sources"),
        (SOURCE.format(name="x").replace("related", "relate"), "has no method related"),
        (SOURCE.format(name="x").replace(": Source}", ": Source()}"), "as a class"),
    ],
)
def test_a_broken_plugin_is_named_and_the_others_still_work(install, code, reason):
    install("broken", code)
    install("sound", SOURCE.format(name="glossary"))

    registry = Registry()

    assert reason in registry.failures["broken"]
    assert registry.part("glossary", KNOWLEDGE).plugin.name == "sound"
    with pytest.raises(zsc.ZscError, match="The plugin broken failed to load"):
        registry.part("x", KNOWLEDGE)


def test_a_third_party_shadows_a_built_in_part_with_a_notice(install, capsys):
    install("mine", SOURCE.format(name="wordnet"))

    assert Registry().part("wordnet", KNOWLEDGE).plugin.name == "mine"
    assert "in place of the built-in one" in capsys.readouterr().err


def test_two_third_parties_clash_only_over_the_name_in_use(install):
    install("first", SOURCE.format(name="glossary"))
    install("second", SOURCE.format(name="glossary"))

    assert Registry().part("wordnet", KNOWLEDGE).plugin.built_in
    with pytest.raises(zsc.ZscError, match=r"(first and second|second and first) both offer 'glossary'"):
        Registry().part("glossary", KNOWLEDGE)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("shape", "returned logits of shape (1, 3), where (1, 2) is expected"),
        ("nan", "returned logits that are not all finite numbers"),
        ("state", "returned a object as state['labels']"),
    ],
)
def test_a_part_that_goes_wrong_is_named(toy, fault, message):
    with pytest.raises(zsc.ZscError, match=re.escape(f"The scorer 'faulty' of the plugin toy_plugin.py {message}")):
        toy(settings={"scorer": "faulty", "faulty.fault": fault}).fit_predict(["a text"])


class Slang:
    def related(self, terms, limit):
        return {"money": [zsc.Word("dosh", 1, "slang")]}


@dataclass
class Longest:
    encoder: zsc.Encoder | None = None

    def fit(self, words, task):
        return {}

    def load(self, state):
        return lambda texts: zsc.Scores(np.outer(self.encoder.encode(texts).sum(axis=1) - 2.5, [0, 1]))


def test_part_objects_go_wherever_names_do(toy):
    assert list(toy(knowledge=Slang()).fit_predict(["dosh", "sport"])) == ["money", "sport"]
    assert list(toy(settings={"scorer": Longest()}).fit_predict(["a b", "a b c"])) == ["money", "sport"]


def test_a_model_that_needs_an_unnamed_object_cannot_be_saved(toy, tmp_path):
    toy(knowledge=Slang()).fit(["dosh"]).save(tmp_path / "fine")

    with pytest.raises(zsc.ZscError, match=r"The part Longest .* came as an object"):
        toy(settings={"scorer": Longest()}).fit(["dosh"]).save(tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["fine"]


@pytest.mark.parametrize("arguments", [["plugins"], ["--help"], ["pipelines", "auto"], ["pipelines", "plst-paper"]])
def test_listing_and_checking_import_nothing_heavy(arguments):
    code = f"import sys, zsc.cli; zsc.cli.cli({arguments}, standalone_mode=False); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()

    assert "zsc.cli" in modules
    assert not {"torch", "transformers", "sklearn", "scipy", "onnxruntime", "gensim", "nltk"} & set(modules)


def test_a_run_names_a_plugin_that_failed_to_load(install, toy):
    install("broken", "import nothing_like_this")

    with pytest.warns(zsc.ZscWarning, match="The plugin broken failed to load"):
        assert list(toy().fit_predict(["a goal"])) == ["sport"]
