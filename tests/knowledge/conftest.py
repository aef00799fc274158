import pytest


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """An empty cache for each test, since many of them watch what is made on first use."""
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"
