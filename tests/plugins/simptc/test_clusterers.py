from functools import partial

import numpy as np
import pytest
from scipy.special import log_softmax

import zsc
from zsc_plugins.simptc.kmeans import KMeans
from zsc_plugins.simptc.mixtures import BayesianMixture, PlainMixture

CLUSTERERS = {
    "bgmm": BayesianMixture,
    "bgmm-full": partial(BayesianMixture, covariance="full", pca=1),
    "bgmm-paper-prior": partial(BayesianMixture, prior="data", unit_length=True),
    "gmm": PlainMixture,
    "gmm-full": partial(PlainMixture, covariance="full", pca=1),
    "kmeans": KMeans,
}
every_clusterer = pytest.mark.parametrize("clusterer", CLUSTERERS.values(), ids=CLUSTERERS)
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def fitted(as_task):
    """The state, the corrected logits and the scorer's logits."""

    def fit(clusterer, points, groups, classes):
        encoder, task = as_task(points, classes)
        part, scores = clusterer(encoder), zsc.Scores(3 * np.eye(classes)[groups])
        state = part.fit({}, task, scores)
        logits = part.load(state)(task.texts, scores).logits
        alone = part.load(state)(task.texts[-1:], zsc.Scores(scores.logits[-1:])).logits
        np.testing.assert_allclose(alone, logits[-1:], atol=1e-6)
        np.testing.assert_allclose(np.exp(logits).sum(axis=1), 1)
        assert np.isfinite(logits).all()
        return state, logits, scores.logits

    return fit


@every_clusterer
def test_a_noisy_match_is_corrected(fitted, blobs, clusterer):
    points, truth, groups = blobs

    _, logits, _ = fitted(clusterer, points, groups, 3)

    assert np.mean(groups == truth) < 0.85
    assert np.mean(logits.argmax(axis=1) == truth) > 0.97


@every_clusterer
def test_labels_that_few_texts_match_keep_the_scorers_answer(fitted, blobs, clusterer, capsys):
    points, truth, groups = blobs
    groups = np.append(groups[:-1] + 2, 0)

    _, logits, before = fitted(clusterer, points, groups, 5)

    assert np.mean(logits.argmax(axis=1) == truth + 2) > 0.97
    np.testing.assert_allclose(logits[-1], log_softmax(before[-1]))
    np.testing.assert_allclose(logits[:, :2], log_softmax(before, axis=1)[:, :2])
    assert "match 2 of the labels, such as 'class 0'" in capsys.readouterr().err


@every_clusterer
@pytest.mark.parametrize("groups", [[1], [0, 1, 2], [0] * 20], ids=["one row", "a row a class", "one class"])
def test_with_nothing_to_cluster_the_scorers_answers_stand(fitted, blobs, clusterer, groups):
    _, logits, before = fitted(clusterer, blobs[0][: len(groups)], groups, 3)

    np.testing.assert_allclose(logits, log_softmax(before, axis=1))


@every_clusterer
@pytest.mark.parametrize("value", [0, 30])
def test_identical_vectors_give_even_odds(fitted, clusterer, value):
    _, logits, _ = fitted(clusterer, np.full((12, 40), value), [0, 1] * 6, 2)

    np.testing.assert_allclose(np.exp(logits), 0.5)


@every_clusterer
def test_fewer_texts_than_dimensions(fitted, clusterer):
    groups = np.array([0, 1] * 6)
    points = 10 * np.random.default_rng(0).normal(size=(12, 200)) + 30 * groups[:, None]

    assert list(fitted(clusterer, points, groups, 2)[1].argmax(axis=1)) == list(groups)


@pytest.mark.parametrize(
    ("texts", "classes", "options", "shape"),
    [
        (1800, 3, {}, (3, 20, 20)),
        (1770, 3, {}, (1, 20, 20)),
        (1800, 2, {}, (1, 20, 20)),
        (18, 3, {}, (1, 10, 10)),
        (90, 3, {"pca": 1, "covariance": "full"}, (3, 40, 40)),
    ],
)
def test_the_rule_picks_dimensions_and_covariance(fitted, texts, classes, options, shape):
    points = np.random.default_rng(0).normal(size=(texts, 40)) * np.repeat([1, 0.01], 20)

    state, _, _ = fitted(partial(BayesianMixture, iterations=1, **options), points, np.arange(texts) % classes, classes)

    assert state["clusters"]["gaussians"]["whiteners"].shape == shape
