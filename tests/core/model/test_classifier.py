import gc
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import zsc
from zsc.model.labels.checking import as_words
from zsc.model.texts import clean_texts, draw_sample

TEXTS = ["a late goal", "a bank loan", "the match", "my bank"]
TRUTH = ["sport", "money", "sport", "money"]


@pytest.mark.parametrize(
    "container", [list, tuple, iter, np.array, pd.DataFrame, lambda texts: pd.Series(texts, index=[9, 2, 7, 2])]
)
def test_texts_come_in_any_container(toy, container):
    assert list(toy().fit(container(TEXTS), container(TRUTH)).predict(container(TEXTS))) == TRUTH


def test_missing_and_blank_texts_give_aligned_empty_answers(toy):
    texts = [None, "goal", float("nan"), " \n", pd.NA, pd.NaT, np.float32("nan"), "loan"]
    classifier = toy().fit(texts)

    assert list(classifier.predict(texts)) == [None, "sport", None, None, None, None, None, "money"]
    assert classifier.classify([""]) == [zsc.Prediction()]
    assert classifier.predict_proba([None]).tolist() == [[0.5, 0.5]]
    assert classifier.predict_proba([]).shape == (0, 2)


def test_numbers_are_texts_and_spellings_of_one_text_are_one():
    texts = [7, True, np.False_, "cafe\u0301\u00a0\u2019s\r\nopen ", "half \ud83d"]

    assert list(clean_texts(texts)) == ["7", "True", "False", "caf\u00e9 's\nopen", "half ?"]


@pytest.mark.parametrize(
    ("texts", "y", "message"),
    [
        ("a late goal", None, "one bare string"),
        (pd.DataFrame({"text": TEXTS, "id": 1}), None, "not one column"),
        ([["a"], ["b"]], None, "is a list, not a string"),
        (["", None], None, "every text is blank"),
        (TEXTS, TRUTH[:2], "differ in length"),
        (["a"], ["sprot"], "the label 'sprot', which is not among the labels. Did you mean 'sport'?"),
    ],
)
def test_bad_input_says_what_is_wrong(toy, texts, y, message):
    with pytest.raises(zsc.ZscError, match=message):
        toy().fit(texts, y)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([], "There are no labels"),
        (["Sport", " sport"], "given twice"),
        ("sport,money", "Give a list"),
        (["sport", " "], "cannot be a label"),
        ([f"label {number}" for number in range(10_001)], "more than 10,000"),
    ],
)
def test_bad_labels_say_what_is_wrong(toy, labels, message):
    with pytest.raises(zsc.ZscError, match=message):
        toy(labels).fit(TEXTS)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("card_not_working", "card not working"),
        ("CARD_LOST", "card lost"),
        ("billingIssue", "billing issue"),
        ("Sci/Tech", "sci tech"),
        ("Billing > Refunds", "Billing Refunds"),
        ("comp.graphics", "comp graphics"),
        *((name, name) for name in ["iPhone", "I/O", "e-mail", "C++", "COVID-19", "abbr.", "U.S.", "_"]),
    ],
)
def test_names_are_read_as_words(name, words):
    assert as_words(name) == words


def test_it_follows_the_conventions_of_scikit_learn(toy):
    classifier = toy(seed=3)
    with pytest.raises(NotFittedError):
        classifier.predict(TEXTS)

    assert clone(classifier).get_params() == classifier.get_params()
    assert list(classifier.fit(TEXTS).classes_) == ["money", "sport"]
    assert list(classifier.classes_[classifier.predict_proba(TEXTS).argmax(axis=1)]) == TRUTH
    assert list(pickle.loads(pickle.dumps(classifier)).predict(TEXTS)) == TRUTH
    assert cross_val_score(toy(), TEXTS, TRUTH, cv=2).tolist() == [1, 1]


def test_classify_gives_confidence_and_runner_up(toy):
    (answer,) = toy().fit(TEXTS).classify(["goal"])

    assert (answer.label, answer.runner_up, answer.labels) == ("sport", "money", ("sport",))
    assert answer.confidence == pytest.approx(np.e / (np.e + 1))


def test_an_example_keeps_its_label_whatever_the_case_it_was_typed_in(toy):
    assert list(toy().fit_predict(TEXTS, [" MONEY ", None, np.nan, ""])) == ["money", "money", "sport", "money"]


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        ({"abstain": True}, ["sport", None, "money"]),
        ({"other": "Misc"}, ["sport", "Misc", "money"]),
        ({"min_confidence": 0.8}, ["sport", None, None]),
        ({"multi_label": True}, [["sport"], ["money"], ["money", "sport"]]),
        ({"multi_label": True, "abstain": True}, [["sport"], [], ["money", "sport"]]),
    ],
)
def test_decision_options(toy, options, answers):
    assert list(toy(**options).fit_predict(["goal match", "nothing", "goal bank loan"])) == answers


def test_the_catch_all_is_no_topic_but_is_a_class(toy):
    classifier = toy(["sport", "Other", "money"], other="Other").fit(TEXTS)

    assert list(classifier.words_) == ["money", "sport"]
    assert list(classifier.classes_) == ["Other", "money", "sport"]
    assert classifier.predict_proba(["other"]).tolist() == [[1, 0, 0]]


@pytest.mark.parametrize("name", ["Other", "misc.", "Other (please specify)", "None of these", "Other/Misc", "Autre"])
def test_a_label_named_like_a_catch_all_is_the_catch_all(toy, toy_plugin, tmp_path, name):
    texts = ["goal match", "the weather", name, "bank loan"]
    fitted = toy(["sport", name, "money"]).fit(texts)
    fitted.save(tmp_path / "model")

    for classifier in fitted, zsc.SavedModel(tmp_path / "model", plugins=[toy_plugin]):
        assert list(classifier.predict(texts)) == ["sport", name, name, "money"]
        assert list(classifier.classes_) == sorted([name, "money", "sport"])
        assert list(classifier.words_) == ["money", "sport"]
    assert fitted.score(texts, ["sport", name, name, "sport"]) == 0.75
    assert fitted.get_params()["other"] is None
    assert toy(iter(["sport", name, "money"])).fit(texts).predict(texts)[1] == name
    assert [label.id for label in fitted.find_words(texts).labels] == ["money", "sport", name]


@pytest.mark.parametrize("label", ["other charges", "mother", zsc.Label("Other", words=("weather",))])
def test_a_label_that_says_more_than_other_is_a_topic(toy, label):
    assert len(toy(["sport", "money", label]).fit(TEXTS).words_) == 3


def test_arrow_and_polars_keep_their_nulls(toy):
    import polars as pl
    import pyarrow as pa

    texts = pa.chunked_array([[None, "a goal"], ["a loan"]])
    labels = toy().fit(texts, pa.array([None, None, "money"])).predict(texts)

    assert list(labels) == [None, "sport", "money"]
    assert (pl.Series(labels).dtype, pl.Series(labels).to_list()) == (pl.String, [None, "sport", "money"])
    assert type((labels == "sport").mean()) is np.float64


@pytest.mark.parametrize("option", [{"abstain": True}, {"multi_label": True}, {"other": "Other"}])
def test_a_pipeline_that_only_ranks_refuses_flags_that_need_fits(toy, option):
    with pytest.raises(zsc.ZscError, match="only ranks them"):
        toy(settings={"scorer": "anchors"}, **option).fit(TEXTS)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text("abc", max_size=4)), st.randoms(use_true_random=False), st.integers(1, 8))
def test_neither_order_nor_repeats_change_the_sample(texts, random, size):
    sample = draw_sample(texts, size, seed=1)

    assert sample == draw_sample(random.sample(texts * 2, 2 * len(texts)), size, seed=1)
    assert len(set(sample)) == len(sample) == min(size, len(set(texts) - {""}))


def test_it_serves_several_threads_quietly_and_without_the_disk(toy, tmp_path, monkeypatch, capsys):
    toy().fit(TEXTS).save(tmp_path / "model")
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))
    served = zsc.Classifier.load(tmp_path / "model", plugins=toy().plugins, cache=False, progress=False)

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda text: served.predict([text])[0], TEXTS * 50))

    assert answers == TRUTH * 50
    assert not (tmp_path / "cache").exists()
    assert capsys.readouterr() == ("", "")


def test_memory_stays_flat_over_thousands_of_calls(toy):
    served = toy(cache=False, progress=False).fit(TEXTS)
    served.predict(["warm up"])
    tracemalloc.start()
    for number in range(2000):
        served.predict([f"goal {number}"])
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    # Keeping the vectors would take 32 MB.
    assert held < 200_000


def test_fit_predict_encodes_each_text_once_with_the_cache_off(toy, tmp_path):
    toy(cache=False, settings={"bag.log": tmp_path / "log"}).fit_predict(["a late goal", "a bank loan"])

    assert (tmp_path / "log").read_text().splitlines().count("a late goal") == 1


@pytest.mark.parametrize("options", [{"seed": None}, {"seed": -1}, {"fit_rows": None}, {"fit_rows": 2.5}])
def test_a_count_must_be_a_whole_number(toy, options):
    with pytest.raises(zsc.ZscError, match="whole number"):
        toy(**options).fit(["a goal"])


def test_a_stream_keeps_its_model_through_a_refit(toy):
    classifier = toy().fit(TEXTS)
    begun, not_begun = classifier.stream(TEXTS * 1000), classifier.stream(TEXTS)
    next(begun)

    classifier.set_params(labels=["goal", "loan", "bank"], min_confidence=0.99).fit(TEXTS)

    assert [answer.label for answer in begun] == (TRUTH * 1000)[1:]
    assert [answer.label for answer in not_begun] == TRUTH


@pytest.mark.parametrize(
    ("options", "message"), [({"min_confidence": 7}, "from 0 to 1"), ({"abstain": True}, "only ranks them")]
)
def test_options_that_change_after_the_fit_are_checked(toy, tmp_path, options, message):
    classifier = toy(settings={"scorer": "anchors"}).fit(TEXTS).set_params(**options)

    for use in (classifier.predict, classifier.predict_proba, lambda _: classifier.save(tmp_path / "model")):
        with pytest.raises(zsc.ZscError, match=message):
            use(TEXTS)


def test_to_review_gives_the_positions_of_distinct_texts_that_have_no_label_yet(toy):
    texts = ["a goal", None, "club", "club", "a loan"]
    classifier = toy().fit(texts, ["sport", None, None, None, None])

    assert sorted(classifier.to_review(iter(texts), 20)) == [2, 4]
