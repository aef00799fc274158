"""A loaded model holds no texts, and still loses nothing in a new fit."""

import pickle

import numpy as np
import pytest

import zsc
from zsc.model.labeller import model_of


@pytest.fixture
def reopened(toy_plugin, tmp_path):
    def saved_and_loaded(classifier):
        classifier.save(tmp_path / "model")
        return zsc.Classifier.load(tmp_path / "model", plugins=[toy_plugin], progress=False)

    return saved_and_loaded


@pytest.fixture
def taught(pupil, jargon, reopened):
    return reopened(pupil().fit(list(jargon()), list(jargon().values())))


def test_more_examples_add_to_what_a_model_knows_each_time(taught, jargon, reopened):
    unseen = jargon(90, seed=1)
    for word, label in ("puck", "sport"), ("tofu", "food"):
        taught = reopened(taught.fit([f"{word} {word} n{number}" for number in range(5)], [label] * 5))

    assert list(taught.predict(["puck puck", "tofu tofu"])) == ["sport", "food"]
    assert taught.score(list(unseen), list(unseen.values())) == 1


def test_a_fit_without_new_examples_changes_nothing(taught, jargon):
    unseen = list(jargon(30, seed=1))
    before = taught.predict_proba(unseen)

    np.testing.assert_array_equal(taught.fit(unseen[:3]).predict_proba(unseen), before)


def test_the_first_examples_of_the_catch_all_are_learnt(taught, jargon):
    unseen = jargon(90, seed=1)
    taught.set_params(other="Other").fit([f"rain wind n{number}" for number in range(8)], ["Other"] * 8)

    assert list(taught.predict(["rain wind"])) == ["Other"]
    assert taught.score(list(unseen), list(unseen.values())) == 1


def test_a_pipeline_without_a_learner_gets_one(toy, reopened):
    loaded = reopened(toy().fit(["a goal", "a loan", "old news"], [None, None, "money"]))
    loaded.fit(["puck puck n1", "puck puck n2", "euro euro n3", "euro euro n4"], ["sport"] * 2 + ["money"] * 2)

    assert list(loaded.predict(["puck puck", "euro euro", "old news"])) == ["sport", "money", "money"]


def test_a_few_examples_of_one_label_do_not_take_over(pupil, reopened):
    loaded = reopened(pupil().fit(["sport news", "money news", "food news"]))
    loaded.fit([f"more food news n{number}" for number in range(6)], ["food"] * 6)

    assert list(loaded.predict(["more sport news", "more money news"])) == ["sport", "money"]


def test_a_pickle_goes_on_where_its_labels_texts_are_gone(pupil, jargon):
    labels = [zsc.Label("sport", texts=("a fine match",)), "money", "food"]
    opened = pickle.loads(pickle.dumps(pupil(labels).fit(list(jargon()), list(jargon().values()))))

    assert list(opened.fit(["tofu"], ["food"]).predict(["escrow ledger", "scrum wicket"])) == ["money", "sport"]


def test_another_method_starts_afresh_and_says_what_is_lost(taught):
    with pytest.warns(zsc.ZscWarning, match="learn from the loaded model's 150 examples"):
        taught.set_params(labels=["sport", "money", "food", "art"], balanced=True).fit(["some art"])

    assert list(taught.predict(["more art"])) == ["art"]


def test_a_part_that_was_fitted_to_the_examples_is_not_fitted_again(toy, toy_plugin, tmp_path):
    plugin = tmp_path / "needy.py"
    plugin.write_text(toy_plugin.read_text().replace("gives_fits = True", "gives_fits = needs_examples = True"))
    toy(plugins=[plugin]).fit(["a goal", "a loan", "the match"], ["sport", None, None]).save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model", plugins=[plugin]).fit(["my bank"], ["money"])

    assert model_of(loaded).states["overlap"]["fitted on"] == 2


def test_an_answer_corrects_an_example_that_the_model_recalls(taught, jargon):
    texts = list(jargon())

    assert list(taught.fit(texts, answers={texts[0]: "food"}).predict(texts[:1])) == ["food"]


def test_answers_that_the_model_knows_leave_it_as_it_is(taught, jargon):
    before = model_of(taught)

    assert model_of(taught.fit(["tofu"], answers=jargon())) is before


ART = [f"art gallery n{number}" for number in range(12)]


def test_a_new_class_takes_its_texts_and_the_others_keep_what_the_examples_taught(taught, jargon, reopened):
    unseen = jargon(90, seed=1)
    taught.add_labels(["art", "Sport"]).fit([*unseen, *ART])

    assert list(taught.classes_) == ["art", "food", "money", "sport"]
    assert sum(taught.changes([*unseen, *ART]).values()) == len(ART)
    for classifier in taught, reopened(taught), pickle.loads(pickle.dumps(taught)):
        assert list(classifier.predict([*unseen, *ART])) == [*unseen.values(), *["art"] * len(ART)]


def test_classes_and_examples_can_be_added_month_after_month(taught, jargon, reopened, tmp_path):
    unseen = jargon(90, seed=1)
    for label in "art", "court":
        taught = reopened(taught.add_labels([label]).fit([*unseen, *(f"{label} n{number}" for number in range(12))]))
    words = {"puck": "sport", "easel": "art", "tort": "court"}
    examples = {f"{word} {word} n{number}": label for word, label in words.items() for number in range(5)}
    taught = reopened(taught.fit(list(unseen), answers=examples))

    assert list(taught.predict(["art show", "court case", *(f"{word} {word}" for word in words)])) == [
        *("art", "court"),
        *words.values(),
    ]
    # The toy encoder hashes one text's number as it does "court".
    assert taught.score(list(unseen), list(unseen.values())) >= 89 / 90
    assert b"easel" not in b"".join(file.read_bytes() for file in (tmp_path / "model").iterdir())


def test_a_larger_file_does_not_make_a_model_start_afresh(toy, reopened):
    loaded = reopened(toy().fit(["a goal", "a loan"]))

    assert model_of(loaded.fit(["a goal", "a loan", "the match"])).states["overlap"]["fitted on"] == 2


def test_with_several_labels_a_new_class_joins_those_that_fit(toy, reopened):
    texts = ["a goal and a loan", "art loan", "art", "rain"]
    loaded = reopened(toy(multi_label=True, other="Other").fit(texts)).add_labels(["art"]).fit(texts)

    assert list(map(sorted, loaded.predict(texts))) == [["money", "sport"], ["art", "money"], ["art"], ["Other"]]


def test_a_class_can_be_added_before_saving_though_the_fit_set_some_options(on_tiny_models):
    texts = zsc.background_texts()[:12]
    classifier = zsc.Classifier(["sport", "money"], pipeline=on_tiny_models("fast")).fit(texts)

    assert list(classifier.add_labels(["art"]).fit(texts).classes_) == ["art", "money", "sport"]


def test_a_new_class_joins_a_hierarchy(toy, reopened):
    labels = [zsc.Label("Fun > sport", ("sport",)), zsc.Label("Work > money", ("money",))]
    loaded = reopened(toy(labels, parents=True).fit(["a goal", "a loan"]))
    loaded.add_labels([zsc.Label("Fun > art", ("art",))]).fit(["art", "a loan"])

    assert [(one.label, one.parents) for one in loaded.classify(["art art"])] == [("Fun > art", ("Fun",))]


@pytest.mark.parametrize(
    ("labels", "more", "options", "cause"),
    [
        (["sport"], ["art"], {}, "no class can be added to a label and its opposite"),
        (["sport", "money"], [zsc.Label("sport", words=("puck",))], {}, "other names, words or texts for 'sport'"),
        (["sport", "money"], [], {"balanced": True}, "without balanced classes"),
        (["sport", "money"], [], {"settings": {"bag.width": 9}}, "bag.width = 4096"),
    ],
)
@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_change_that_needs_a_new_fit_is_refused_after_add_labels(toy, reopened, labels, more, options, cause):
    loaded = reopened(toy(labels).fit(["a goal", "a loan"])).set_params(**options)

    with pytest.raises(zsc.ZscError, match=cause):
        loaded.add_labels(more).fit(["a goal"])


def test_a_models_first_examples_change_few_other_labels_and_later_ones_more(pupil, jargon, reopened):
    texts, examples = jargon(600, seed=1), list(jargon(400, seed=2).items())
    loaded = reopened(pupil().fit(list(jargon())))
    before = loaded.score(list(texts), list(texts.values()))
    loaded.fit(list(texts), answers=dict(examples[:20]))

    assert 0 < sum(loaded.changes(list(texts)).values()) <= 20
    assert before < reopened(loaded).score(list(texts), list(texts.values())) < 0.7
    assert reopened(loaded).fit(list(texts), answers=dict(examples[20:])).score(list(texts), list(texts.values())) == 1


def test_a_new_class_takes_the_unfamiliar_group_that_its_name_is_part_of(taught, jargon):
    group = [f"easel canvas fresco{' art' * (number % 3 == 0)} n{number}" for number in range(24)]
    stranger = [f"tort writ plea n{number}" for number in range(24)]
    unseen = jargon(200, seed=1)
    labels = list(taught.add_labels(["art"]).fit([*unseen, *group, *stranger]).predict([*group, *stranger, *unseen]))

    assert labels[:24] == ["art"] * 24
    assert labels[24:].count("art") <= 2
