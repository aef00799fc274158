from functools import partial

import numpy as np
import pytest
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture

from zsc_plugins.standard.gaussians import MEAN_PRIOR_WEIGHT, RIDGE, Sample

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def reference(mixture_class, points, groups, **options):
    """scikit-learn's mixture, started from the groups."""

    class Started(mixture_class):
        def _initialize_parameters(self, points, *_, **__):
            self._initialize(points, np.eye(3)[groups])

    return Started(n_components=3, reg_covar=RIDGE, tol=0, **options).fit(points)


@pytest.mark.parametrize("covariance", ["full", "tied"])
@pytest.mark.parametrize("iterations", [1, 2])
def test_the_bayesian_mixture_equals_scikit_learns(blobs, covariance, iterations):
    points, _, groups = blobs
    prior, sample = np.cov(points.T), Sample(points, tied=covariance == "tied")

    ours = sample.fit(groups, partial(sample.bayesian, prior_scatter=prior), iterations)

    theirs = reference(
        BayesianGaussianMixture,
        points,
        groups,
        covariance_type=covariance,
        max_iter=iterations,
        weight_concentration_prior_type="dirichlet_distribution",
        weight_concentration_prior=len(points) // 3,
        mean_precision_prior=MEAN_PRIOR_WEIGHT,
        covariance_prior=prior,
    )
    np.testing.assert_allclose(np.exp(ours.log_posteriors(points / 2)), theirs.predict_proba(points / 2), atol=1e-7)


@pytest.mark.parametrize("covariance", ["full", "tied"])
def test_the_plain_mixture_equals_scikit_learns(blobs, covariance):
    points, _, groups = blobs
    sample = Sample(points, tied=covariance == "tied")

    ours = sample.fit(groups, sample.likeliest, 2)

    theirs = reference(GaussianMixture, points, groups, covariance_type=covariance, max_iter=2)
    np.testing.assert_allclose(np.exp(ours.log_posteriors(points / 2)), theirs.predict_proba(points / 2), atol=1e-7)


def test_fitting_stops_when_no_point_changes_group(blobs):
    points, truth, _ = blobs
    sample, updates = Sample(points + 50 * np.eye(3, 5)[truth], tied=True), []

    sample.fit(truth, lambda moments: updates.append(moments) or sample.likeliest(moments), 50)

    assert len(updates) == 2
