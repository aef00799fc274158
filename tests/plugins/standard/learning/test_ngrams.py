import numpy as np
import pytest

import zsc
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.standard.learning.hashed_words import Hashed
from zsc_plugins.standard.learning.ngrams import Ngrams, Static


def taught(examples, part=None, others=()):
    labels = [zsc.Label(name, (name,)) for name in sorted(set(examples.values()))]
    task = zsc.Task(labels, [*examples, *others], [zsc.Example(*pair) for pair in examples.items()])
    part = part or Ngrams()
    score = part.load(part.fit({}, task, zsc.Scores(np.zeros((len(examples), len(labels))))))
    return lambda *texts: score(texts, zsc.Scores(np.zeros((len(texts), len(labels))))).probabilities


@pytest.mark.parametrize(
    ("first", "second", "like_first"),
    [
        ("refund please", "parcel lost", "REFUND"),
        ("delivery late", "charged twice", "delivered"),
        ("dog bites man", "man bites dog", "a dog bites"),
        ("good", "food", "good"),
        ("c++ templates", "c# templates", "c++"),
        ("退款请求", "包裹丢失", "我要退款"),
    ],
)
def test_it_reads_words_stems_pairs_signs_and_unspaced_scripts(first, second, like_first):
    [[chance, _]] = taught({first: "a", second: "b"})(like_first)
    assert chance > 0.55


def test_a_text_without_a_known_word_speaks_for_no_label():
    score = taught({"refund please": "a", "refund now": "a", "refund today": "a", "parcel lost": "b"})
    np.testing.assert_allclose(score("xyzzy plugh", "...", "\u200b"), 0.5)
    np.testing.assert_allclose(score("..."), 0.5)


def test_unknown_words_make_it_less_sure():
    known, mixed = taught({"refund please": "a", "parcel lost": "b"})("refund", "refund xyzzy plugh")[:, 0]
    assert known > mixed > 0.5


def test_static_vectors_speak_for_words_that_no_example_has():
    examples = {"football match": "sport", "tennis player": "sport", "bank loan": "money", "tax invoice": "money"}
    new = ["soccer", "mortgage"]

    np.testing.assert_allclose(taught(examples, others=new)(*new), 0.5)
    assert list(taught(examples, Static(SmallSentence()), new)(*new).argmax(axis=1)) == [1, 0]


def test_a_texts_hashes_depend_neither_on_its_neighbours_nor_on_whether_it_is_ascii():
    texts = ["Is C++ worth $5?", "", "snake_case, internationalisation!", "née 退款", "a\x00b"]
    alone = [Hashed([text]).slots for text in texts]

    np.testing.assert_array_equal(Hashed(texts).slots, np.hstack(alone))
    np.testing.assert_array_equal(Hashed([f"{text} \u2026" for text in texts]).slots, np.hstack(alone))
    assert Hashed(texts[:1]).words(range(1, 7)) == ["is", "c++", "worth", "$", "5", "?"]
