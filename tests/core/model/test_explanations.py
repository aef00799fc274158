import json

import numpy as np
import pytest

from zsc.model.reasons import reasons

TEXTS = ["a late goal", "my bank loan"]


def test_the_deciding_word_comes_first_with_the_fall_that_its_deletion_causes(toy):
    classifier = toy().fit(TEXTS)
    explanation = classifier.explain("What a Goal what a GOAL")
    (answer,) = classifier.classify(["What a Goal what a GOAL"])
    rest = classifier.predict_proba(["What a what a"])[0, list(classifier.classes_).index("sport")]

    assert (explanation.label, explanation.confidence) == ("sport", answer.confidence)
    assert explanation.words[0] == ("Goal", pytest.approx(answer.confidence - rest))
    assert sorted(word.text for word in explanation.words) == ["Goal", "What", "a"]


def test_a_word_for_another_label_weighs_against(toy):
    text, weight = toy().fit(TEXTS).explain("goal goal goal loan").words[-1]

    assert (text, weight < 0) == ("loan", True)


def test_a_blank_text_has_no_words(toy):
    assert toy().fit(TEXTS).explain(" ").to_dict() == {"label": None, "confidence": None, "words": []}


def test_a_long_text_costs_few_passes_and_still_shows_its_word():
    passes = []

    def chance(texts):
        passes.extend(texts)
        return np.array([float("needle" in text) for text in texts])

    words = [f"w{number}" for number in range(3000)]
    assert reasons(" ".join([*words[:1234], "needle", *words[1234:]]), chance)[0] == ("needle", 1)
    assert len(passes) < 130


def test_words_of_any_script_stay_whole():
    found = reasons("can't e-mail किताब 配送遅い 👍", lambda texts: np.zeros(len(texts)))

    assert [word.text for word in found] == ["can't", "e-mail", "किताब", "配送", "遅い", "👍"]


def test_the_command_explains_with_a_saved_model(toy, toy_plugin, zsc_command):
    toy().fit(TEXTS).save("model")
    command = ["explain", "model", "[bold] my loan", "--plugin", toy_plugin]
    found = json.loads(zsc_command(*command, "--json").stdout)

    assert (found["label"], found["words"][0]["text"]) == ("money", "loan")
    assert zsc_command(*command).stdout.startswith("money, with a confidence of")
