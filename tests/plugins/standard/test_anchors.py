from dataclasses import replace

import numpy as np
import pytest

import zsc
from zsc import Example, Label, Word
from zsc_plugins.standard.anchors import SCALE, Anchors

TASK = zsc.Task([Label("x", ("a",)), Label("y", ("b",))], ["ae", "be", "ce", "de"])
WORDS = {"x": [Word("a", 1, "name"), Word("c", 0.9, "toy"), Word("d", 0.8, "toy")], "y": [Word("b", 1, "name")]}


class Letters:
    """Counts the letters a to e."""

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return np.array([[text.count(letter) for letter in "abcde"] for text in texts], dtype=np.float32)


def logits(texts, words=WORDS, task=TASK, **options):
    scorer = Anchors(Letters(), ("{}",), **options)
    return scorer.load(scorer.fit(words, task))(texts).logits


def test_logits_are_scaled_cosines_with_the_mean_word():
    np.testing.assert_allclose(logits(["aa", "b", "zzz"]) / SCALE, [[3**-0.5, 0], [0, 1], [0, 0]], atol=1e-6)


def test_own_share_sets_the_weight_of_the_name():
    name, expanded = logits(["a", "c"], own_share=0.8)[:, 0]

    assert name / expanded == pytest.approx(0.8 / 0.1)


def test_words_go_into_every_template_and_a_description_into_none():
    encoder = Letters()
    words = {"x": [Word("{0}", 1, "name"), Word("All about {}", 1, "description")], "y": WORDS["y"]}

    Anchors(encoder, ("{} {x}", "Is {}.")).fit(words, TASK)

    assert encoder.seen == ["{0} {x}", "Is {0}.", "All about {}", "b {x}", "Is b."]


@pytest.mark.parametrize(("budget", "embedded"), [(1, "ab"), (4, "acb"), (None, "acdb")])
def test_the_budget_cuts_the_worst_expanded_words_and_never_a_name(budget, embedded):
    encoder = Letters()

    Anchors(encoder, ("{}",), max_sentences=budget).fit(WORDS, TASK)

    assert "".join(encoder.seen) == embedded


def test_examples_pull_their_anchor_unless_switched_off():
    task = replace(TASK, examples=[Example("d" * length + "e", "y") for length in range(3, 12)])

    assert logits(["d"], task=task, example_share=0.7).argmax() == 1
    np.testing.assert_array_equal(logits(["d"], task=task, example_share=0), logits(["d"]))
    assert logits(["d"]).argmax() == 0


@pytest.mark.parametrize(("templates", "message"), [((), "is empty"), (("About it.",), "'About it.' needs a")])
def test_useless_templates_are_refused(templates, message):
    with pytest.raises(zsc.ZscError, match=message):
        Anchors(Letters(), templates).check()
