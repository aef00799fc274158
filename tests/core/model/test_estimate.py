import random

import pytest

import zsc
from zsc.model.fitting.label_errors import Doubt, warn_of_doubts


@pytest.fixture
def fitted(pupil, jargon):
    def fit(examples):
        texts = list(jargon(200))
        return pupil().fit([*texts, *examples], [None] * len(texts) + list(examples.values()))

    return fit


def test_right_examples_get_a_high_estimate_and_no_warning(fitted, jargon):
    classifier = fitted(jargon(60, seed=1))

    accuracy, low, high, rows, looks_random, doubtful, agreement, is_guess = classifier.estimate_
    assert (agreement, is_guess) == (None, False)
    assert (accuracy, high, rows, looks_random, doubtful) == (1, 1, 60, True, ())
    assert low == pytest.approx(60 / (60 + 1.96**2), abs=1e-3)
    assert classifier.warnings_ == []


def test_an_example_does_not_vouch_for_itself(fitted, jargon):
    dice = random.Random(0)

    estimate = fitted({text: dice.choice(["sport", "money", "food"]) for text in jargon(150, seed=1)}).estimate_

    assert estimate.low < 1 / 3 < estimate.high


def test_examples_that_differ_from_the_other_texts_are_said_not_to_be_random(fitted, jargon):
    estimate = fitted({text: label for text, label in jargon(150, seed=1).items() if label in text}).estimate_

    assert not estimate.looks_random
    assert "not a random sample" in str(estimate)


def test_wrong_examples_are_named(fitted, jargon):
    right = jargon(60, seed=1)
    wrong = {text: "food" if label != "food" else "sport" for text, label in list(right.items())[::5]}

    classifier = fitted(right | wrong)

    doubtful, (warning,) = classifier.estimate_.doubtful, classifier.warnings_
    assert len(doubtful) >= 9
    assert {*doubtful} <= {(text, label, right[text]) for text, label in wrong.items()}
    assert f"{doubtful[0].text!r} is labelled {doubtful[0].label!r}, but looks like {doubtful[0].likelier!r}" in warning


def test_two_swapped_classes_are_named_and_followed(fitted, jargon):
    swap = {"sport": "money", "money": "sport", "food": "food"}

    classifier = fitted({text: swap[label] for text, label in jargon(60, seed=1).items()})

    (warning,) = classifier.warnings_
    assert "'money' and 'sport' seem to be swapped" in warning
    assert classifier.predict(["scrum wicket birdie"])[0] == "money"


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_one_example_beside_one_text_is_reported_plainly(pupil):
    estimate = pupil().fit(["a goal", "a loan"], ["sport", None]).estimate_

    assert str(estimate).startswith("On 1 example that was left out, ")


@pytest.mark.parametrize(
    ("examples", "missed", "warned"), [(20, 4, True), (20, 9, False), (50, 20, True), (51, 5, False)]
)
def test_doubts_are_a_warning_only_if_they_are_many_and_the_model_is_credible(examples, missed, warned, recwarn):
    warn_of_doubts([Doubt("a goal", "money", "sport")] * (4 if examples == 20 else 5), examples, missed)

    assert len(recwarn) == warned


def test_the_same_labels_count_for_less_from_a_model_that_contradicts_itself(pupil, jargon, tmp_path):
    texts, dice = list(jargon(300)), random.Random(0)
    said = {
        text: dice.choice(["sport", "money", "food"]) if dice.random() < 0.5 else own
        for text, own in jargon(150, seed=1).items()
    }
    texts = [text for text in texts if text not in said]
    by_person = pupil().fit([*texts, *said], [None] * len(texts) + list(said.values()))
    by_model = pupil().fit(texts, model_answers=said)

    sure, unsure = (one.predict_proba(texts).max(axis=1).mean() for one in (by_person, by_model))

    assert list(by_model.predict(texts)) == list(by_person.predict(texts))
    assert unsure == pytest.approx(sure * (1 - 0.5 * (1 - sure)), abs=0.01)
    assert by_model.estimate_.accuracy == pytest.approx(unsure, abs=1e-4)
    assert by_model.estimate_.agreement == by_person.estimate_.accuracy
    assert f"agrees with its teacher {by_person.estimate_.accuracy:.0%} of the time" in str(by_model.estimate_)
    assert f"right on roughly {unsure:.0%} of the other rows" in str(by_model.estimate_)
    assert zsc.summarise(by_model, by_model.classify([*texts, *said])).confidence == pytest.approx(unsure, abs=1e-4)
    zsc.write_report(by_model, [*texts, *said], tmp_path / "report.html")
    assert f"mean confidence</dt><dd>{unsure:.0%}" in (tmp_path / "report.html").read_text("utf-8")


def test_a_model_that_never_contradicts_itself_loses_hardly_any_confidence(pupil, jargon):
    texts, said = list(jargon(200)), jargon(60, seed=1)

    by_person, by_model = pupil().fit(texts, answers=said), pupil().fit(texts, model_answers=said)

    assert by_model.predict_proba(texts) == pytest.approx(by_person.predict_proba(texts), abs=0.01)


def test_with_no_other_rows_the_figure_is_only_called_agreement(pupil, jargon):
    said = jargon(60)

    estimate = pupil().fit([*said], model_answers=said).estimate_

    assert (estimate.accuracy, estimate.agreement, estimate.is_guess) == (1, 1, False)
    assert "agrees with its teacher 100% of the time" in str(estimate)
    assert "not the accuracy" in str(estimate)


def test_after_a_teaching_pipeline_the_figure_is_only_called_agreement(pupil, jargon):
    estimate = pupil(teacher="toy", teacher_rows=20).fit([*jargon()]).estimate_

    assert (estimate.accuracy, estimate.is_guess) == (estimate.agreement, False)
    assert "not the accuracy" in str(estimate)
