import pytest

import zsc

NOTHING = ["No", "nope!", "Nothing", "none.", "Nothing, all good", "No, everything is fine thanks", "nothing to add"]


@pytest.fixture
def answers(toy):
    def predicted(labels, texts, **options):
        return list(toy(labels, settings={"cleaners": "non-answers"}, **options).fit(["a goal"]).predict(texts))

    return predicted


def test_codes_and_a_bare_nothing_get_no_label(answers):
    texts = [*NOTHING, "-99", "-66", "-1", "-77.0", "999", "#NULL!", "(missing)", "I don't know", "Nichts"]
    texts += ["-77 = not asked", "All good", "Can't think of anything", "Rien à signaler", "特になし"]

    assert answers(["sport", "money"], texts) == [None] * len(texts)


def test_a_text_that_says_something_gets_a_label(answers):
    texts = ["No refund", "Nothing works", "no good", "404", "-99 euros", "missing", "none of my loans", "No answer"]

    assert None not in answers(["sport", "money"], texts)


@pytest.mark.parametrize("taker", ["nothing to improve", "No complaints", "nothing_else"])
def test_a_label_for_nothing_takes_such_texts_but_no_codes(answers, taker):
    assert answers(["a sport", taker], [*NOTHING, "-99"]) == [*[taker] * len(NOTHING), None]


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_no_answers_a_question(answers):
    assert None not in answers(["yes", "no"], NOTHING, about="Is it about sport?")
    assert None not in answers(["sport"], NOTHING)
    assert None not in answers(["agree", "disagree", "unsure"], NOTHING)


def test_having_no_complaints_is_an_opinion(answers):
    labels = answers(["negative", "positive"], ["No complaints", "Nothing, all good", "Nothing"])

    assert [label is None for label in labels] == [False, False, True]


def test_a_saved_model_remembers_which_label_takes_them(toy, toy_plugin, tmp_path):
    toy(["a sport", "nothing wrong"], settings={"cleaners": "non-answers"}).fit(["a goal"]).save(tmp_path / "model")

    assert list(zsc.SavedModel(tmp_path / "model", plugins=[toy_plugin]).predict(["Nope"])) == ["nothing wrong"]
