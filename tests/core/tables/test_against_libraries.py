"""zsc works on whole arrays of effective sizes, which these libraries cannot. Where both apply, they must agree."""

from itertools import combinations

import numpy as np
import pytest
from ppi_py import ppi_mean_ci
from scipy.stats import chi2_contingency
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import zsc

TOPICS = np.array(["a", "b", "c"])


def labels(marks):
    return ["|".join(TOPICS[row]) or "(none)" for row in marks]


def test_uncorrected_shares_differences_and_tests():
    dice = np.random.default_rng(0)
    sites = np.repeat(np.arange(4), 400)
    predicted = np.concatenate(
        [dice.choice(TOPICS, 400, p=[0.2 + step, 0.3, 0.5 - step]) for step in (0, 0.05, 0.1, 0.2)]
    )
    table, counts = (
        zsc.tabulate(predicted, by={"site": sites}),
        {one: (predicted == one).reshape(4, -1).sum(1) for one in TOPICS},
    )

    assert table.shares["a"][1:] == pytest.approx(proportion_confint(counts["a"].sum(), 1600, method="wilson"))
    assert {(one.a, one.b) for one in table.differences} == set(combinations("0123", 2))
    for one in table.differences:
        a, b = counts[one.label][[int(one.a), int(one.b)]]
        ends = confint_proportions_2indep(b, 400, a, 400, method="newcomb")
        tests = (chi2_contingency([[a, 400 - a], [b, 400 - b]], bool(power), power).pvalue for power in (0, 1))
        assert (*one.difference[1:], one.p) == pytest.approx((*ends, max(tests)), abs=1e-6)
    significant = [one.significant for one in table.differences]
    assert significant == list(multipletests([one.p for one in table.differences], method="holm")[0])
    assert 0 < sum(significant) < sum(one.p < 0.05 for one in table.differences)


def test_uncorrected_drivers():
    dice = np.random.default_rng(0)
    marks, weight = dice.random((1500, 3)) < 0.3, dice.lognormal(0, 0.7, 1500)
    score = marks @ [-2, 0, 1] + dice.normal(7, 1 + marks[:, 0])
    fit = WLS(score, np.column_stack([marks, np.ones(1500)]), weight).fit(cov_type="HC3")

    effects = [one.effect for one in zsc.tabulate(labels(marks), weight=weight, score=score).drivers]

    assert np.array(effects) == pytest.approx(np.column_stack([fit.params, fit.conf_int()])[:3], abs=1e-3)


@pytest.mark.parametrize("skew", [0, 0.5])
def test_corrected_shares_and_drivers(skew):
    """zsc fits its own guesses, and also counts the checked rows among all rows, so the two are close and not equal."""
    dice = np.random.default_rng(0)
    true = dice.random((20_000, 3)) < 0.3
    seen, score = true ^ (dice.random(true.shape) < 0.1), true @ [-2, 0, 1] + dice.normal(7, 1, 20_000)
    weight, own, rest = dice.lognormal(0.5 * skew * true[:, 0], skew), slice(1000), slice(1000, None)
    table = zsc.tabulate(labels(seen), labels(true[own]) + [None] * 19_000, weight=weight, score=score)

    for at, topic in enumerate(TOPICS):
        given = 1.0 * true[own, at], 1.0 * seen[own, at], 1.0 * seen[rest, at]
        ends = ppi_mean_ci(*given, alpha=0.05, w=weight[own], w_unlabeled=weight[rest])
        assert table.shares[topic][1:] == pytest.approx(np.ravel(ends), abs=0.004)
    # The library corrects a regression's outcome and not its topics, so the checked rows alone are the yardstick.
    alone = WLS(score[own], np.column_stack([true[own], np.ones(1000)]), weight[own]).fit(cov_type="HC3")
    for (_, (effect, low, high), _), theirs, error in zip(table.drivers, alone.params, alone.bse, strict=False):
        assert abs(effect - theirs) < 2 * error
        assert 0.6 < (high - low) / (2 * 1.96 * error) < 1.01
