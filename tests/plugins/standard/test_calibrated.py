"""The clusterer `calibrated`, on top of recipes that only rank the labels."""

import csv

import numpy as np
import pytest

import zsc
from zsc.files.sample import SAMPLE, SAMPLE_LABELS

pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")

TEXTS = [row["text"] for row in csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines())]
# These sit between two labels or fit none, so that any change to the scores would change some answers.
UNSEEN = zsc.background_texts()[:80]
STRAYS = ["Knead the dough and leave it to rise overnight", "The tulips in my garden came up early", "Thanks, see you"]
UNREADABLE = ["xkcdq zzvrt plmnb qwrtz", "今天股票市场大幅下跌"]

on_each_clusterer = pytest.mark.parametrize("clusterer", ["none", "bgmm", "ulr"])


def plain(clusterer, labels=SAMPLE_LABELS, **options):
    settings = {"encoder": "sentence-small", "clusterer": clusterer}
    return zsc.Classifier(labels, pipeline="match", settings=settings, **options)


def calibrated(clusterer, labels=SAMPLE_LABELS, **options):
    settings = {"encoder": "sentence-small", "clusterer": "calibrated", "calibrated.clusterer": clusterer}
    return zsc.Classifier(labels, pipeline="match", settings=settings, **options)


def mean_confidence(classifier, texts):
    return np.mean([answer.confidence for answer in classifier.classify(texts)])


@on_each_clusterer
@pytest.mark.parametrize("examples", [[], ["sports", "business", "health"]], ids=["names alone", "examples"])
def test_the_recipe_keeps_its_labels_and_runners_up(clusterer, examples):
    y = examples + [None] * (len(TEXTS) - len(examples))

    before, after = (make(clusterer).fit(TEXTS, y).classify(TEXTS + UNSEEN) for make in (plain, calibrated))

    assert [(one.label, one.runner_up) for one in after] == [(one.label, one.runner_up) for one in before]


@on_each_clusterer
def test_a_recipe_that_could_not_abstain_now_refuses_gibberish_and_other_languages(clusterer):
    with pytest.raises(zsc.ZscError, match="'clusterer': 'calibrated'"):
        plain(clusterer, abstain=True).fit(TEXTS)

    classifier = calibrated(clusterer, abstain=True).fit(TEXTS)

    assert list(classifier.predict(UNREADABLE)) == [None, None]
    assert np.mean([label is not None for label in classifier.predict(TEXTS)]) >= 0.9


@on_each_clusterer
def test_after_a_blend_it_also_refuses_texts_on_other_subjects(clusterer):
    classifier = calibrated(clusterer, abstain=True)
    classifier.set_params(settings=classifier.settings | {"scorer": "blend"}).fit(TEXTS + STRAYS)

    assert list(classifier.predict(STRAYS)) == [None, None, None]
    assert np.mean([label is not None for label in classifier.predict(TEXTS)]) >= 0.85


def test_a_mixture_is_no_longer_sure_of_labels_that_mean_nothing():
    unrelated = ["tulip", "granite", "violin"]

    assert mean_confidence(plain("bgmm", unrelated).fit(TEXTS), TEXTS) > 0.9
    assert mean_confidence(calibrated("bgmm", unrelated).fit(TEXTS), TEXTS) < 0.6
    assert mean_confidence(calibrated("bgmm").fit(TEXTS), TEXTS) > 0.7


@on_each_clusterer
def test_a_saved_model_gives_the_same_answers(clusterer, tmp_path):
    classifier, texts = calibrated(clusterer, other="Other").fit(TEXTS + STRAYS), TEXTS + UNSEEN

    classifier.save(tmp_path / "model")
    loaded = zsc.Classifier.load(tmp_path / "model")

    assert set(loaded.predict(texts)) == {*SAMPLE_LABELS, "Other"}
    np.testing.assert_allclose(loaded.predict_proba(texts), classifier.predict_proba(texts), atol=1e-6)


def test_a_text_gets_the_same_answer_alone_as_among_others():
    classifier = calibrated("bgmm").fit(TEXTS)

    alone = np.vstack([classifier.predict_proba([text]) for text in UNSEEN[:5]])

    np.testing.assert_allclose(alone, classifier.predict_proba(UNSEEN)[:5], atol=1e-4)
