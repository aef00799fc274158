import pytest

import zsc
from zsc.testing import ToyEncoder

RECIPE = {
    "encoder": ToyEncoder(),
    "expanders": ["names"],
    "scorer": "blend",
    "clusterer": "anchored",
    "learner": "residual",
}


@pytest.fixture
def with_texts(jargon):
    def classifier(written, each=4):
        made_up = {
            name: tuple(jargon(each, [name], seed=9)) if name in written else () for name in ("sport", "money", "food")
        }
        return zsc.Classifier([zsc.Label(name, texts=own) for name, own in made_up.items()], pipeline=RECIPE)

    return classifier


@pytest.fixture
def unnamed(jargon):
    return {text: label for text, label in jargon().items() if label not in text}


def test_made_up_texts_say_what_the_names_do_not(with_texts, unnamed):
    without, written = (
        with_texts(own).fit([*unnamed]).score([*unnamed], unnamed.values()) for own in ("", "sport money food")
    )

    assert without < 0.7
    assert written > 0.95


def test_a_label_with_texts_does_not_take_the_rows_of_those_without(with_texts, jargon):
    truth = jargon()

    assert with_texts("sport").fit([*truth]).score([*truth], truth.values()) > 0.9


def test_they_are_not_examples(with_texts, unnamed, jargon):
    classifier = with_texts("sport money food", each=30).fit([*unnamed])
    examples = jargon(6, seed=1)

    assert classifier.estimate_ is None
    assert all(answer.confidence < 1 for answer in classifier.classify(classifier.labels[0].texts))
    assert len(classifier._fit.model.states["anchored"]["correction"]["directions"]) == len(unnamed)
    assert classifier.fit([*unnamed, *examples], [None] * len(unnamed) + [*examples.values()]).estimate_.rows == 6


@pytest.mark.parametrize("written", ["sport", "food sport"])
def test_labels_with_texts_take_no_rows_from_a_common_class_without(with_texts, jargon, written):
    named = {text: label for text, label in jargon(900).items() if label in text}
    truth = {text: label for row, (text, label) in enumerate(named.items()) if label == "money" or row % 10 == 0}

    assert with_texts(written).fit([*truth]).score([*truth], truth.values()) == 1


@pytest.mark.parametrize("rows", [4, 100])
def test_texts_for_all_labels_but_one_still_help(with_texts, unnamed, rows):
    truth = dict(list(unnamed.items())[:rows])
    without, written = (with_texts(own).fit([*truth]).score([*truth], truth.values()) for own in ("", "money food"))

    assert written > without + 0.3
