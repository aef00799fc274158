from dataclasses import dataclass
from zlib import crc32

import numpy as np
import pytest

import zsc

LABELS = ["ant", "bee", "cat", "dog"]


@dataclass(frozen=True)
class Clouds:
    """The text "ant 7" lies in a cloud of its class. A label's name points only roughly at that cloud."""

    def encode(self, texts):
        return np.array([self._vector(text) for text in texts])

    def _vector(self, text):
        def direction(key):
            return np.random.default_rng(crc32(key.encode())).normal(size=64)

        match text.split():
            case [name] if name in LABELS:
                return direction(name) + 2 * direction(f"name {name}")
            case [*names, number] if names and number.isdigit():
                return sum(map(direction, names)) + 1.8 * direction(text)
        return direction(text)


@pytest.fixture
def on_clouds():
    """Makes a classifier of `fast`'s stages on the made-up encoder."""

    def classifier(labels=LABELS, corrected=True, **options):
        encoder = Clouds()
        recipe = {"extends": {"extends": "fast", "parts": {"anchors": {"templates": ["{}"]}}}}
        settings = {"encoder": encoder} | ({"anchored.encoders": [encoder]} if corrected else {"clusterer": "none"})
        return zsc.Classifier(labels, pipeline=recipe, settings=settings, **options)

    return classifier


@pytest.fixture
def file_of():
    """Gives texts and their true labels, from the number of rows of each class."""

    def rows(**sizes):
        truth = [label for label, size in sizes.items() for _ in range(size)]
        return [f"{label} {row}" for row, label in enumerate(truth)], truth

    return rows
