import numpy as np
import pytest

import zsc


class Table:
    """An encoder that looks its vectors up."""

    def __init__(self, vectors):
        self.vectors = vectors

    def encode(self, texts):
        return np.array([self.vectors[text] for text in texts], dtype=np.float32)


@pytest.fixture
def as_task():
    """From points to an encoder, and a task with a text for each point."""

    def make(points, classes):
        texts = [f"text {row}" for row in range(len(points))]
        labels = [zsc.Label(f"class {column}", (f"class {column}",)) for column in range(classes)]
        return Table(dict(zip(texts, points, strict=True))), zsc.Task(labels, texts)

    return make


@pytest.fixture
def blobs():
    """Three groups of points, their true classes, and a match that is wrong for about a fifth."""
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(3), [150, 100, 80])
    points = 4 * np.eye(3, 5)[truth] + random.normal(size=(len(truth), 5)) * [1, 0.5, 1, 0.3, 1.5]
    return points, truth, np.where(random.random(len(truth)) < 0.3, random.integers(3, size=len(truth)), truth)
