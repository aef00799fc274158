import random

import pytest

import zsc
from zsc.contract import kinds
from zsc.recipes.resolving import assemble
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.standard.attested import Attested

pytestmark = pytest.mark.usefixtures("on_the_cpu")

LABELS = [zsc.Label(name, (name,)) for name in ("java", "python")]
SUBJECTS = [
    ["a java servlet", "the jvm heap", "maven with java", "a jar file on the classpath"],
    ["a django view", "python lists", "pip in a virtualenv", "django templates in python"],
]
QUESTIONS = ["How do I debug {}?", "What is wrong with {}?", "How can I speed up {}?", "An error in {}"]
TASK = zsc.Task(LABELS, [one.format(subject) for own in SUBJECTS for subject in own for one in QUESTIONS])
ADDED = {"java": ["coffee", "jvm", "indonesia", "django"], "python": ["snake", "cobra", "django", "reptile"]}
WORDS = {
    label: [zsc.Word(label, 1, "name"), *(zsc.Word(word, 0.5, "test") for word in added)]
    for label, added in ADDED.items()
}


def kept(task=TASK, **options):
    refined = Attested(SmallSentence(), **options).refine(WORDS, task)
    return {label: [word.text for word in words] for label, words in refined.items()}


def test_only_the_senses_that_the_texts_have_are_kept():
    assert kept()["python"] == ["python", "django"]
    assert set(kept()["java"]) <= {"java", "jvm"}


def test_without_the_second_test_a_word_need_only_follow_its_labels_texts():
    assert kept(only_gains=False)["java"] == ["java", "jvm"]
    assert set(kept(only_gains=False)["python"]) > set(kept()["python"])


def test_without_a_file_all_words_are_shown(on_tiny_models, capsys):
    wording = zsc.Classifier(["sports", "business"], pipeline=on_tiny_models("simptc")).find_words()

    assert {refiner for dropped in wording.dropped.values() for _, refiner in dropped} <= {"exclusive"}
    assert "no texts to try" in capsys.readouterr().err


def test_the_order_of_the_texts_does_not_matter():
    assert kept(zsc.Task(LABELS, random.Random(0).sample(TASK.texts, len(TASK.texts)))) == kept()


def test_a_few_texts_bear_out_nothing_and_the_user_is_told(capsys):
    assert kept(zsc.Task(LABELS, TASK.texts[:5])) == {"java": ["java"], "python": ["python"]}
    assert "No words are added" in capsys.readouterr().err


def test_words_are_tried_in_the_sentences_that_will_score_them():
    [_, refiner] = assemble("simptc", {"anchors.templates": ["A {} film."]}, []).stage(kinds.REFINER)

    assert refiner.templates == ("A {} film.",)
