from dataclasses import dataclass, field

import numpy as np
import pytest

import zsc
from zsc_knowledge.vocabulary import Vocabulary

POINTS = {"sport": (2, 0), "tennis": (4, 3), "club": (0.3, 0.4), "stock": (0, 9), "stock market": (0, 1)}


@dataclass(frozen=True)
class PlaneEncoder:
    revision: str
    words: tuple[str, ...] = ("sport", "Tennis", "tennis", "club", "stock")
    encoded: list[str] = field(default_factory=list, repr=False)

    def encode(self, texts):
        self.encoded.extend(texts)
        return np.array([POINTS[text.lower()] for text in texts], dtype=np.float32)

    def whole_words(self):
        return list(self.words)

    def model_info(self):
        return zsc.ModelInfo("plane", self.revision)


def test_words_are_ranked_by_cosine_without_the_term_itself():
    found = Vocabulary(PlaneEncoder("1")).related(["Sport", "stock market", ""], 2)

    assert found == {
        "Sport": [("tennis", pytest.approx(0.8), "vocabulary"), ("club", pytest.approx(0.6), "vocabulary")],
        "stock market": [("stock", pytest.approx(1), "vocabulary"), ("club", pytest.approx(0.8), "vocabulary")],
    }


def test_a_limit_beyond_the_vocabulary_gives_all_of_it():
    words = Vocabulary(PlaneEncoder("1")).related(["sport"], 1000)["sport"]

    assert [word.text for word in words] == ["tennis", "club", "stock"]


def test_the_words_are_embedded_once_for_each_revision():
    first, same, newer = PlaneEncoder("1"), PlaneEncoder("1"), PlaneEncoder("2")

    for encoder in first, same, newer:
        Vocabulary(encoder).related(["stock market"], 1)

    assert same.encoded == ["stock market"]
    assert first.encoded == newer.encoded == ["stock market", "club", "sport", "stock", "tennis"]


def test_an_encoder_without_whole_words_is_refused():
    with pytest.raises(zsc.ZscError, match="plane has no whole words"):
        Vocabulary(PlaneEncoder("1", words=())).related(["sport"], 1)
