import numpy as np
import pytest

import zsc
from zsc import Label, Word
from zsc_plugins.baselines.kpt import Frequency, Relevance

# Each token's row in the output layer, and its bias.
TOKENS = {
    "sport": ([1, 0, 0], -9),
    "money": ([0, 1, 0], 5),
    "art": ([0, 0, 1], 5),
    "goal": ([1, 0.1, 0], 5),
    "bank": ([0.1, 1, 0], 5),
    "club": ([1, 0.9, 0], -9),
    "fee": ([0.9, 1, 0], -9),
    "nap": ([-1, 0, 0], -9),
}
TEXTS = [" ".join(map(str, row)) for row in np.random.default_rng(0).normal(size=(200, 3))]
pytestmark = pytest.mark.filterwarnings("error")


class Model:
    def encode(self, texts):
        return np.array([text.split() for text in texts], dtype=np.float32)

    def output_layer(self):
        return tuple(map(np.array, zip(*TOKENS.values(), strict=True)))

    def token_ids(self, words):
        return [[list(TOKENS).index(token) for token in word.split()] for word in words]


def refined(refiner, lists, texts=TEXTS):
    words = {name: [Word(name, 1, "name"), *(Word(text, 0.5, "toy") for text in own)] for name, own in lists.items()}
    kept = refiner(Model()).refine(words, zsc.Task([Label(name, (name,)) for name in lists], texts))
    return {label: [word.text for word in own] for label, own in kept.items()}


def test_frequency_drops_words_with_a_rare_token_but_not_a_name():
    lists = {"sport": ["goal", "club", "goal fee"], "money": ["bank goal"]}

    assert refined(Frequency, lists) == {"sport": ["sport", "goal"], "money": ["money", "bank goal"]}


def test_relevance_cuts_where_words_stop_favouring_their_own_label():
    lists = {"sport": ["nap", "bank", "club", "goal"], "money": ["fee", "goal", "bank", "nap"]}

    assert refined(Relevance, lists) == {"sport": ["sport", "club", "goal"], "money": ["money", "fee", "bank"]}


@pytest.mark.parametrize("texts", [TEXTS[:1], TEXTS])
def test_relevance_copes_with_one_text_and_with_labels_that_were_not_expanded(texts):
    lists = {"sport": ["goal"], "money": [], "art": []}

    assert refined(Relevance, lists, texts) == {"sport": ["sport", "goal"], "money": ["money"], "art": ["art"]}
    assert refined(Relevance, {"sport": [], "art": []}, texts) == {"sport": ["sport"], "art": ["art"]}
