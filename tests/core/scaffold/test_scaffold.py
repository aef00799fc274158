import ast
import os
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

import zsc
from zsc.cli.commands.new_plugin import new_plugin
from zsc.scaffold import KINDS_BY_NAME, next_commands, write_plugin


def python(*arguments, folder):
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    done = subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with a plugin of each kind, all installed in its folder `site`."""
    folder = tmp_path_factory.mktemp("plugins")
    plugins = [write_plugin(f"my-{kind}", kind, folder) for kind in KINDS_BY_NAME]
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    python("-m", "pip", "install", *offline, "--target", "site", *plugins, folder=folder)
    return folder


def test_the_generated_tests_of_every_kind_pass(installed):
    assert f"{2 * len(KINDS_BY_NAME)} passed" in python(
        "-m", "pytest", *(f"my-{kind}" for kind in KINDS_BY_NAME), folder=installed
    )


def test_the_printed_command_runs_a_pipeline_with_the_installed_plugin(installed):
    (installed / "texts.txt").write_text("sports today\nbusiness today\n")
    _, *arguments = shlex.split(next_commands("my-encoder", "encoder")[-1])

    output = python(
        "-c", "from zsc.cli import main; main()", *arguments, "texts.txt", "--labels=business,sports", folder=installed
    )

    assert [line.split(",")[1] for line in output.splitlines()] == ["predicted", "sports", "business"]


def test_the_command_writes_a_package_and_says_what_comes_next(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    result = CliRunner().invoke(new_plugin, ["terms", "--kind", "expander"])

    assert result.output.splitlines() == [
        "Wrote the folder terms. Next:",
        "",
        "  pip install --editable ./terms pytest",
        "  pytest terms",
        "  zsc run --pipeline match --set expanders=names,terms",
    ]
    assert {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*") if file.is_file()} == {
        "terms/README.md",
        "terms/pyproject.toml",
        "terms/src/zsc_plugin_terms/__init__.py",
        "terms/tests/test_zsc_plugin_terms.py",
    }


@pytest.mark.parametrize("name", ["class", "True", "zsc", "knowledge", "My_Terms-2"])
def test_a_name_that_means_something_in_python_gives_valid_code(name, tmp_path):
    modules = [ast.parse(file.read_text()) for file in write_plugin(name, "scorer", tmp_path).rglob("*.py")]

    assert len(modules) == 2


@pytest.mark.parametrize("name", ["", "../up", "two words", 'a"b', "1st", "a.b", "a-", "café", "a\n", "a" * 41])
def test_a_name_that_is_no_identifier_is_refused(name, tmp_path):
    with pytest.raises(zsc.ZscError, match="cannot name a plugin"):
        write_plugin(name, "knowledge", tmp_path)

    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "kind", "message"),
    [
        ("wordnet", "knowledge", "such as my-wordnet"),
        ("none", "clusterer", "such as my-none"),
        ("terms", "refiners", "Did you mean 'refiner'"),
    ],
)
def test_a_taken_name_or_an_unknown_kind_is_refused(name, kind, message, tmp_path):
    with pytest.raises(zsc.ZscError, match=message):
        write_plugin(name, kind, tmp_path)


def test_an_existing_folder_is_left_alone(tmp_path):
    (tmp_path / "terms").mkdir()
    (tmp_path / "terms/notes.txt").write_text("mine")

    with pytest.raises(zsc.ZscError, match="exists already"):
        write_plugin("terms", "knowledge", tmp_path)

    assert [file.name for file in (tmp_path / "terms").iterdir()] == ["notes.txt"]
