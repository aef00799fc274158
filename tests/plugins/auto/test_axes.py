"""Scales and questions, on `fast`'s real model."""

import csv
from dataclasses import dataclass

import numpy as np
import pytest

import zsc
from zsc.files.sample import SAMPLE
from zsc.recipes.resolving import assemble
from zsc_plugins.auto.cuts import cut_question, cut_scale

pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
HEADLINES = [row["text"] for row in csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines())]
OPINIONS = [
    "Awful, a terrible and useless product",
    "The product has a handle and a lid",
    "Wonderful, an excellent product",
]
STARS = ["1 star", "2 stars", "3 stars"]
SPORT, NOT_SPORT = "The striker scored twice in the cup final", "The central bank raised interest rates"


def fast(labels, **options):
    return zsc.Classifier(labels, pipeline="fast", progress=False, **options)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("negative,neutral,positive", "negative,neutral,positive"),
        ("positive,neutral,negative", "negative,neutral,positive"),
        ("1 star,2 stars,3 stars", "1 star,2 stars,3 stars"),
        ("3,2,1", "1,2,3"),
    ],
)
def test_opinions_find_their_steps(steps, expected):
    assert list(fast(steps.split(","), scale=True).fit_predict(OPINIONS)) == expected.split(",")


@pytest.mark.parametrize(
    ("steps", "about"), [("not urgent,somewhat urgent,very urgent", None), ("low,medium,high", "urgent")]
)
def test_a_scale_of_degrees_measures_its_subject(steps, about):
    texts = ["Emergency, I need help immediately", "The tulips in my garden look pretty"]

    answers = fast(steps.split(","), scale=True, about=about).fit(texts + HEADLINES).predict(texts)

    assert list(answers) == steps.split(",")[::-2]


def test_degrees_of_nothing_are_refused():
    with pytest.raises(zsc.ZscError, match="do not say what is measured"):
        fast(["low", "medium", "high"]).fit(OPINIONS)


def test_words_for_one_end_leave_stars_a_rating():
    steps = [zsc.Label("1 star", words=("refund",)), "2 stars", "3 stars"]

    assert list(fast(steps).fit_predict(OPINIONS)) == ["1 star", "2 stars", "3 stars"]


def test_a_saved_scale_keeps_its_order_and_its_answers(tmp_path):
    steps = ["poor", "fair", "excellent"]
    classifier = fast(steps, scale=True).fit(OPINIONS)
    classifier.save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model")

    np.testing.assert_allclose(loaded.predict_proba(OPINIONS), classifier.predict_proba(OPINIONS), atol=1e-6)
    assert list(zsc.summarise(loaded, loaded.classify(OPINIONS[1:] * 2)).counts) == steps
    assert list(loaded.fit_predict(OPINIONS)) == steps


def test_examples_correct_a_scale():
    texts = OPINIONS + HEADLINES[:12]

    classifier = fast(["1", "2", "3"], scale=True).fit(texts, [None] * 3 + ["2"] * 12)

    assert list(classifier.predict([OPINIONS[0], HEADLINES[20], OPINIONS[2]])) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("labels", "about", "expected"),
    [
        (["sports"], None, ["sports", "not sports"]),
        (["non-sports", "sports"], None, ["sports", "non-sports"]),
        (["yes", "no"], "Is it about sports?", ["yes", "no"]),
    ],
)
def test_a_question_gets_yes_only_for_its_subject(labels, about, expected):
    classifier = fast(labels, about=about).fit(HEADLINES)

    assert list(classifier.predict([SPORT, NOT_SPORT])) == expected
    # A fifth of the headlines are about sports.
    assert 0.1 <= np.mean(classifier.predict(HEADLINES) == expected[0]) <= 0.3


def test_a_subject_that_is_absent_gets_hardly_any_rows():
    assert np.mean(fast(["knitting", "not knitting"]).fit_predict(HEADLINES) == "knitting") <= 0.1


@dataclass(frozen=True)
class LastLabel:
    """Stands in for a scorer or a clusterer."""

    gives_fits = True

    def fit(self, words, task, scores=None):
        return {"row": 50.0 * np.eye(len(task.labels))[-1]}

    def load(self, state):
        def last(texts, scores=None):
            logits = np.tile(state["row"], (len(texts), 1))
            return zsc.Scores(logits, logits > 0)

        return last


@pytest.mark.parametrize(
    ("option", "labels"),
    [("blend.scale", STARS), ("blend.question", ["not art", "art"]), ("anchored.axis", STARS)],
)
def test_another_part_can_take_over_scales_or_questions(option, labels):
    assert set(fast(labels, settings={option: LastLabel()}).fit_predict(OPINIONS)) == {max(labels)}


def test_each_blend_lends_its_own_scorers_and_the_recipe_does_not_repeat_them():
    parts = {"inner": {"use": "blend", "scorers": ["prompt"]}, "blend": {"scorers": ["inner"], "weights": [2]}}
    assembly = assemble({"extends": "fast", "parts": parts}, {"cuts.smoothing": 0.1})
    outer, anchored = assembly.first_stages()
    [inner] = outer.scorers

    assert (outer.scale.scorers, outer.question.weights, inner.scale.scorers) == ((inner,), (2,), inner.scorers)
    assert (anchored.axis.encoders, anchored.axis.smoothing) == (anchored.encoders, 0.1)
    assert [assembly.recipe().tables[name] for name in ("ordinal", "cuts")] == [{}, {"smoothing": 0.1}]


@pytest.mark.parametrize("scorer", ["ordinal", "yes-or-no"])
def test_the_scorers_of_an_axis_refuse_topics(scorer):
    with pytest.raises(zsc.ZscError, match="This scorer reads only"):
        fast(["sports", "business"], settings={"scorer": scorer}).fit(HEADLINES)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_the_cut_of_a_question_follows_the_file(share):
    dice = np.random.default_rng(0)
    is_yes = dice.random(2000) < share
    scores = np.column_stack([np.zeros(2000), 1 + 3 * is_yes + dice.normal(0, 0.6, 2000)])

    cuts = cut_question(scores, 1, balanced=False)

    assert np.mean((cuts["slope"] * scores + cuts["biases"]).argmax(axis=1) == is_yes) > 0.97


def test_a_crowded_step_widens_unless_the_steps_are_balanced():
    places, means = np.random.default_rng(0).normal(0.8, 0.6, 1000), np.array([-1, 0, 1])
    scores = (np.outer(places, means) - means**2 / 2) / 0.36

    assert cut_scale(scores, balanced=False)["biases"].argmax() == 2
    even = zsc.Scores(scores + cut_scale(scores, balanced=True)["biases"]).probabilities.mean(axis=0)
    np.testing.assert_allclose(even, 1 / 3, atol=0.02)
