import pickle
from dataclasses import dataclass

import pytest

import zsc
from zsc import testing

CLEANERS = {"cleaners": ["markup", "email", "non-answers"]}
MAIL = "a late goal\n\nOn 3 May 2025, Help wrote:\n> your bank loan and your bank"


def test_the_parts_see_only_cleaned_texts(toy, tmp_path):
    log = tmp_path / "log"
    classifier = toy(settings=CLEANERS | {"bag.log": log}, cache=False).fit([MAIL, "<p>my bank</p>", "n/a"])

    assert list(classifier.predict([MAIL, "<p>my bank</p>", "n/a"])) == ["sport", "money", None]
    assert list(toy().fit_predict([MAIL])) == ["money"]
    assert {"a late goal", "my bank"} <= set(log.read_text().splitlines())
    assert not any(noise in log.read_text() for noise in ("wrote", "<p>", "n/a"))


def test_non_answers_get_no_label_and_are_counted_apart(toy):
    texts = ["a goal", "N/A", "", "-", "a loan"]
    classifier = toy(settings=CLEANERS, other="Other").fit(texts)

    answers = classifier.classify(texts)
    summary = zsc.summarise(classifier, answers)

    assert answers[1] == zsc.Prediction(non_answer=True)
    assert (summary.rows, summary.blank, summary.non_answers, summary.counts["Other"]) == (2, 1, 2, 0)
    assert classifier.to_review(texts, 5) in ([0, 4], [4, 0])


def test_a_non_answer_with_a_true_label_is_a_mistake(toy):
    figures = zsc.evaluate(toy(settings=CLEANERS), ["a goal", "n/a"], ["sport", "money"]).to_dict()

    assert (figures["accuracy"], figures["answered"]) == (0.5, 0.5)


def test_an_example_keeps_its_label_even_if_it_is_a_non_answer(toy):
    classifier = toy(settings=CLEANERS).fit(["n/a", MAIL], ["money", "money"])

    assert list(classifier.predict(["n/a", MAIL, "-"])) == ["money", "money", None]


def test_a_file_of_non_answers_is_an_error(toy):
    with pytest.raises(zsc.ZscError, match=r"no answer in any text.*'cleaners': 'none'"):
        toy(settings=CLEANERS).fit(["n/a", "-"])


def test_a_teacher_and_its_answers_have_the_original_texts(pupil, jargon):
    truth = {f"<p>{text}</p>": label for text, label in jargon(30).items()}

    @dataclass(frozen=True)
    class Knowing:
        def answer(self, texts, task):
            return [truth[text] for text in texts]

    answers = {}
    pupil(settings=CLEANERS, teacher=Knowing(), teacher_rows=40).fit([*truth, "n/a"], answers=answers)

    assert answers == truth


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_doubtful_example_is_named_as_it_was_written(pupil, jargon):
    truth = {f"<p>{text}</p>": label for text, label in jargon(90).items()}
    wrong = next(text for text, label in truth.items() if label == "sport" and "sport" in text)

    classifier = pupil(settings=CLEANERS).fit(list(truth), list((truth | {wrong: "food"}).values()))

    assert classifier.estimate_.doubtful[0].text == wrong


def test_a_stored_model_keeps_its_cleaners(toy, toy_plugin, tmp_path):
    classifier = toy(settings=CLEANERS | {"non-answers.also": ["pass"]}).fit([MAIL])
    classifier.save(tmp_path / "model")

    for stored in zsc.Classifier.load(tmp_path / "model", plugins=[toy_plugin]), pickle.loads(pickle.dumps(classifier)):
        assert list(stored.predict([MAIL, "Pass"])) == ["sport", None]


@pytest.mark.parametrize(
    ("returned", "message"),
    [([], "0 texts for"), ("text", "a str"), (None, "a NoneType"), (lambda text: None, "None as")],
)
def test_a_cleaner_that_returns_something_else_is_named(toy, returned, message):
    class Broken:
        def clean(self, texts):
            return list(map(returned, texts)) if callable(returned) else returned

    with pytest.raises(zsc.ZscError, match=f"The cleaner Broken returned {message}"):
        toy(settings={"cleaners": [Broken()]}).fit(["a goal"])
    with pytest.raises(AssertionError, match=message):
        testing.check_cleaner(Broken())


def test_the_check_refuses_a_cleaner_that_looks_at_other_texts():
    class Numbering:
        def clean(self, texts):
            return [f"{place} {text}" for place, text in enumerate(texts)]

    with pytest.raises(AssertionError, match="differently alone than in a batch"):
        testing.check_cleaner(Numbering())
