import json
import pickle

import pytest

import zsc
from zsc import testing

MIXED = "The match was superb but the bank was awful"
TEXTS = [MIXED, "a goal", "", "the loan was ropey"]


def pairs(classifier, *texts):
    return [set(one.pairs) for one in classifier.classify(texts)]


@pytest.fixture
def reopened(mood_plugins, tmp_path):
    def saved_and_loaded(classifier):
        classifier.save(tmp_path / "model")
        return zsc.Classifier.load(tmp_path / "model", plugins=mood_plugins)

    return saved_and_loaded


def test_each_topic_has_its_own_tone_and_passage(moody):
    mixed, plain, blank, _ = moody().fit(TEXTS).classify(TEXTS)

    assert set(zip(mixed.labels, mixed.sentiments, mixed.passages, strict=True)) == {
        ("sport", "positive", "The match was superb"),
        ("money", "negative", "the bank was awful"),
    }
    assert (plain.pairs, plain.passages, blank) == (("sport=neutral",), ("a goal",), zsc.Prediction())


def test_predict_gives_the_topics_and_score_counts_a_tone_where_y_has_one(moody):
    classifier = moody().fit(TEXTS)

    assert list(classifier.predict(["a goal"])) == [["sport"]]
    assert classifier.score(["a goal"] * 4, ["sport", "sport=neutral", "sport=positive", "money=neutral"]) == 0.5


@pytest.mark.parametrize(
    "typed",
    [
        "sport=negative|money=positive",
        " Sport = Negative ; MONEY=positive.",
        "sport=negative, money=positive",
        ["sport=negative", "money=positive"],
        '["sport=negative", "money=positive"]',
    ],
)
def test_an_example_teaches_its_tones_however_it_is_typed(moody, typed):
    classifier = moody().fit(["the match was ropey but the bank was ace", *TEXTS], [typed, *[None] * 4])

    assert pairs(classifier, "a ropey loan, ropey", "that goal was ace") == [{"money=negative"}, {"sport=positive"}]


def test_an_example_keeps_its_tone_and_a_bare_topic_teaches_none(moody, reopened):
    texts = ["the goal was superb", "the loan was superb", "the bank was awful"]
    classifier = moody().fit(texts, ["sport=negative", "money=positive", "money"])

    for model in classifier, reopened(classifier), pickle.loads(pickle.dumps(classifier)):
        assert pairs(model, *texts) == [{"sport=negative"}, {"money=positive"}, {"money=negative"}]


def test_examples_overrule_a_teacher_and_a_teacher_a_model(moody):
    texts = ["goal one", "goal two", "goal three"]
    classifier = moody().fit(
        texts,
        ["sport=positive", None, None],
        answers=dict.fromkeys(texts[:2], "sport=neutral"),
        model_answers={text: ["sport=negative"] for text in texts},
    )

    assert pairs(classifier, *texts) == [{"sport=positive"}, {"sport=neutral"}, {"sport=negative"}]


def test_a_teacher_is_asked_for_tones_and_they_are_kept(moody):
    class Grumpy:
        def answer(self, texts, task):
            return [["money=negative" if task.sentiment else "money"] for _ in texts]

    answers = {}
    classifier = moody(teacher=Grumpy()).fit(["the loan was ropey"], answers=answers)

    assert answers == {"the loan was ropey": ["money=negative"]}
    assert pairs(classifier, "the match was ropey") == [{"sport=negative"}]


@pytest.mark.parametrize("answer", [["money=negative"], {"Money": "Negative"}, "money=negative"])
def test_a_prompt_asks_for_tones_and_a_pasted_reply_teaches_them(moody, answer):
    (prompt,) = zsc.answer_prompts(moody().fit(TEXTS), TEXTS)
    reply = f"Here you are:\n```json\n{json.dumps({zsc.ChatPrompts.id_of(TEXTS[-1]): answer})}\n```"

    assert '["...=positive", "...=negative"]' in prompt
    assert zsc.read_replies(moody(), [reply], TEXTS).answers == {TEXTS[-1]: ["money=negative"]}


def test_a_saved_model_goes_on_learning_tones_without_its_texts(moody, reopened, tmp_path):
    loaded = reopened(moody().fit(["the loan was ropey", "a goal"], ["money=negative", None]))
    loaded = reopened(loaded.fit(["the goal was ace"], ["sport=positive"]))

    assert pairs(loaded, "a match so ropey", "a match so ace") == [{"sport=negative"}, {"sport=positive"}]
    assert b"the loan was" not in b"".join(file.read_bytes() for file in (tmp_path / "model").iterdir())


def test_a_model_that_has_learnt_tones_cannot_go_on_with_another_sentiment_model(moody, reopened):
    loaded = reopened(moody().fit(["the loan was ropey", "a goal"], ["money=negative", None]))
    loaded.set_params(settings={"sentiment": "aspects", "aspects.encoder": "bag"}).add_labels([])

    with pytest.raises(zsc.ZscError, match="cannot go on, because it was fitted with sentiment = mood"):
        loaded.fit(["a goal"])


def test_a_model_that_was_fitted_without_tones_can_give_them(moody, reopened):
    loaded = reopened(moody(sentiment=False).fit(TEXTS))

    assert loaded.classify([MIXED])[0].sentiments == ()
    assert pairs(loaded.set_params(sentiment=True), MIXED) == [{"sport=positive", "money=negative"}]


def test_the_catch_all_gets_a_tone_and_a_withheld_answer_none(moody):
    assert pairs(moody(other="Other").fit(TEXTS), "weather awful") == [{"Other=negative"}]
    assert pairs(moody(abstain=True).fit(TEXTS), "weather awful", "goal awful") == [set(), {"sport=negative"}]


def test_a_pipeline_without_a_sentiment_model_gets_the_default_one(toy):
    settings = {"aspects.encoder": testing.ToyEncoder(), "sentiment": "aspects"}
    default = toy(sentiment=True)._prepared(TEXTS, None).assembly.recipe()

    assert (default.stages["sentiment"], default.tables["aspects"]["encoder"]) == (("aspects",), "reply")
    assert toy(sentiment=True, settings=settings).fit(TEXTS).classify(["a goal"])[0].sentiments[0] in zsc.TONES


@pytest.mark.parametrize(
    ("options", "label", "message"),
    [
        ({}, "sport=good", "'sport=good', but 'good' is no tone"),
        ({}, "money=neutral|sport=", "'' is no tone"),
        ({}, "weather=negative", "not among the labels"),
        ({"sentiment": False}, "sport=negative|money=positive", r"has a tone, in 'sport=negative'. Add sentiment=True"),
        ({"labels": ["Positive", "negative"]}, None, "'Positive' holds a tone"),
        ({"labels": ["food=positive", "staff"]}, None, "'food=positive' holds a tone"),
        ({"scale": True}, None, "only one place on a scale"),
    ],
)
def test_a_mistake_is_named(moody, options, label, message):
    with pytest.raises(zsc.ZscError, match=message):
        moody(**options).fit(["a goal"], [label])


def test_without_sentiment_a_label_may_end_in_a_tone(toy):
    labels = ["sport=positive", "sport=negative"]

    assert list(toy(labels).fit_predict(["a goal", "a loss"], labels)) == labels


def test_the_summary_and_an_evaluation_count_the_tones(moody):
    classifier, texts = moody().fit(TEXTS), [MIXED, "a goal", "the goal was awful"]
    truth = ["sport=positive|money=positive", "sport|money=neutral", "sport=negative"]
    figures = zsc.evaluate(classifier, texts, truth).to_dict()

    assert zsc.summarise(classifier, classifier.stream(texts)).tones == {
        "sport": {"negative": 1, "neutral": 1, "positive": 1},
        "money": {"negative": 1, "neutral": 0, "positive": 0},
    }
    assert (figures["tone_accuracy"], figures["pair_f1"]) == pytest.approx((2 / 3, 4 / 7))
    assert "pair_f1" not in zsc.evaluate(classifier, texts, ["sport"] * 3).to_dict()


@pytest.mark.parametrize(("label", "catch_all"), [("misc=neutral", "misc"), ("misc=neutral|sport=negative", None)])
def test_a_label_such_as_misc_is_a_topic_if_an_example_has_it_beside_another(moody, label, catch_all):
    classifier = moody(labels=["sport", "money", "misc"]).fit(["a goal", "a loan"], [label, None])

    assert (classifier.other_, pairs(classifier, "a goal")) == (catch_all, [set(label.split("|"))])


def test_the_default_sentiment_model_is_not_lent_for_texts_in_another_language(toy):
    texts = ["Das Essen war ausgezeichnet, aber der Kellner war sehr unfreundlich zu uns."]
    fitted = toy().fit(texts).set_params(sentiment=True)

    for call in fitted.classify, toy(sentiment=True).fit:
        with pytest.raises(zsc.ZscError, match=r"tones in the language of these texts \('de'\)"):
            call(texts)
