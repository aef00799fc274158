"""A plugin whose encoder costs almost nothing, so that `fast` can label very many rows with all its other parts."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import zsc

_WIDTH = 128


@dataclass(frozen=True)
class HashedWords:
    """Counts the hashes of a text's words."""

    def encode(self, texts: Sequence[str]) -> zsc.Array:
        codes = (np.fromiter(map(zlib.crc32, text.encode().lower().split()), int) % _WIDTH for text in texts)
        return np.array([np.bincount(own, minlength=_WIDTH) for own in codes], np.float32).reshape(-1, _WIDTH)

    def model_info(self) -> zsc.ModelInfo:
        """With this, its vectors are cached as a language model's are."""
        return zsc.ModelInfo("hashed-words", "1")


@zsc.hookimpl
def zsc_encoders() -> dict[str, Any]:
    return {"hashed-words": HashedWords}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Any]:
    return {"hashed": {"extends": "fast", "parts": {"sentence": {"use": "hashed-words"}}}}
