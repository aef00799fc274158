import numpy as np
import pytest

from zsc.runtime.session import Session
from zsc_plugins.standard.word_encoder import words_of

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


class TopicWords:
    """A word encoder in which each word lies along its topic's axis, and can be swapped for its topic's words."""

    def __init__(self, topics):
        self.topics = [[name, *words] for name, words in topics.items()]

    def state(self, word):
        return np.array([*(word in topic for topic in self.topics), 0.5], np.float32)

    def word_states(self, texts):
        return ((words, np.array(list(map(self.state, words)))) for words in map(words_of, texts))

    def encode(self, texts):
        return np.array([states.mean(axis=0) for _, states in self.word_states(texts)])

    def substitutes(self, texts, wanted, limit):
        for words in map(words_of, texts):
            yield {
                place: next((topic[:limit] for topic in self.topics if word in topic), [word, "the"])
                for place, word in enumerate(words)
                if wanted(word)
            }


@pytest.fixture
def topic_words():
    return TopicWords({"money": ["loan", "bank", "debt"], "sport": ["goal", "team", "match"]})
