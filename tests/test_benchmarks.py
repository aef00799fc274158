import importlib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"
# The peers' scripts run in Pythons of their own, which have those libraries.
SCRIPTS = sorted(file.stem for file in FOLDER.glob("*.py") if not file.stem.startswith("peer_"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_benchmark_finds_all_that_it_imports(name, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    assert Path(importlib.import_module(name).__file__).parent == FOLDER
