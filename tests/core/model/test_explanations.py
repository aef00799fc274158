import json

import numpy as np
import pytest

from zsc.model.predicting.explanations import reasons

TEXTS = ["a late goal", "my bank loan"]


def test_the_deciding_word_comes_first(toy):
    classifier = toy().fit(TEXTS)
    explanation = classifier.explain("What a Goal what a GOAL")
    (answer,) = classifier.classify(["What a Goal what a GOAL"])

    assert (explanation.label, explanation.confidence) == ("sport", answer.confidence)
    assert explanation.words[0].text == "Goal"
    assert sorted(word.text for word in explanation.words) == ["Goal", "What", "a"]


def test_two_words_that_say_the_same_outrank_one_that_counts_a_little():
    def chance(texts):
        return np.array([0.9 * ("late" in text or "delayed" in text) + 0.1 * ("my" in text) for text in texts])

    assert dict(reasons("my late delayed", chance)) == pytest.approx({"late": 0.225, "delayed": 0.225, "my": 0.1})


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


def test_what_the_cleaners_take_out_gets_no_weight_and_stays_out(toy):
    classifier = toy(settings={"cleaners": ["email", "emoji"]}).fit(TEXTS)
    body = "A goal on time 👍"

    mail = classifier.explain(f"{body}\n\nOn Mon, 5 Jan 2026 at 10:00, Bob <b@example.com> wrote:\n> my bank loan")

    assert mail == classifier.explain(body)
    assert {word.text for word in mail.words} == set(body.split())
