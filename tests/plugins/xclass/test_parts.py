import numpy as np
import pytest

import zsc
from zsc_plugins.standard.names import Names
from zsc_plugins.xclass import Alignment, ClassOriented
from zsc_plugins.xclass.class_vectors import grown, static_vectors

LABELS = [zsc.Label(name, (name,)) for name in ("money", "sport")]


def test_static_vectors_are_for_frequent_words_and_for_names_that_no_text_has(topic_words):
    static = static_vectors(topic_words, ["a goal"] * 5 + ["my loan"] * 4, ["money"])

    assert list(static) == ["a", "goal", "money"]
    np.testing.assert_allclose(static["money"], [1, 0, 0.5])


def test_a_class_takes_its_nearest_free_words_and_weights_them_by_rank():
    words = np.array([[1, 0.4], [1, 0.2], [0.1, 1], [1, 0.01]])

    classes = grown(np.eye(2), words, np.array([True, True, True, False]), most=2)

    np.testing.assert_allclose(classes, [[1, 0.2 / 3], [0.1 / 3, 1]], atol=1e-6)


def test_the_word_that_bears_on_a_label_counts_most_in_a_texts_vector(topic_words):
    task, scorer = zsc.Task(LABELS, [f"it is goal {number}" for number in range(5)]), ClassOriented(topic_words, 1)

    scores = scorer.load(scorer.fit(Names().expand(task), task))(["it is goal", "?"])

    np.testing.assert_allclose(scores.vectors, [[0, 1 / (1 + 1 / 2 + 1 / 3), 0.5], [0, 0, 0]], atol=1e-6)
    assert scores.logits[0].argmax() == 1


def test_a_name_without_a_word_is_refused(topic_words):
    task = zsc.Task([LABELS[0], zsc.Label("?", ("?",))], ["a goal"])

    with pytest.raises(zsc.ZscError, match=r"'\?' has no word"):
        ClassOriented(topic_words).fit(Names().expand(task), task)


def test_alignment_corrects_a_noisy_match_in_the_scorers_own_vectors():
    dice, truth = np.random.default_rng(0), np.arange(200) % 2
    logits = np.eye(2)[truth] + dice.normal(size=(200, 2))
    scores = zsc.Scores(logits, vectors=dice.normal(size=(200, 5)) + 4 * truth[:, None])
    task, alignment = zsc.Task(LABELS, list(map(str, range(200)))), Alignment(encoder=None, dimensions=3)

    found = alignment.load(alignment.fit({}, task, scores))(task.texts, scores)

    assert (logits.argmax(axis=1) == truth).mean() < 0.85
    assert (found.logits.argmax(axis=1) == truth).all()
