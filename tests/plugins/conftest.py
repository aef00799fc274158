import numpy as np
import pytest

from zsc.runtime.session import Session

LETTERS = "abcdABCD"


class LetterModel:
    """A masked model whose tokens are letters. A letter's logit is its count in the text, plus a bias."""

    bias = np.array([2, 0, 0, 0, 0, 0, 0, 0], dtype=np.float32)

    def encode(self, texts):
        return np.array([[text.count(letter) for letter in LETTERS] for text in texts], np.float32).reshape(-1, 8)

    def output_layer(self):
        return np.eye(len(LETTERS), dtype=np.float32), self.bias

    def token_ids(self, words):
        return [[LETTERS.index(letter) for letter in word] for word in words]


@pytest.fixture
def letters():
    return LetterModel()


@pytest.fixture
def on_the_cpu():
    with Session(device="cpu").active():
        yield
