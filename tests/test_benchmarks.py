import importlib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"
# The peers' modules need those tools' libraries.
MODULES = sorted([*FOLDER.glob("*.py"), *FOLDER.glob("common/[!_]*.py")])


@pytest.fixture(autouse=True)
def on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)


@pytest.mark.parametrize("file", MODULES, ids=lambda file: file.stem)
def test_a_benchmark_finds_all_that_it_imports(file):
    name = ".".join(file.relative_to(FOLDER).with_suffix("").parts)

    assert Path(importlib.import_module(name).__file__) == file


def test_every_extra_that_the_ablations_leave_out_exists():
    for extras in importlib.import_module("ablations").EXTRAS.values():
        for extra in extras:
            with extra.left_out():
                pass
