"""How the checked rows were drawn: at random, but perhaps more densely in one wave than in another."""

from collections.abc import Iterable

import numpy as np
from scipy.stats import binom, hypergeom, ks_2samp

from zsc.analysis.estimates.checked_rows import CheckedRows
from zsc.contract.errors import Remedy, ZscError
from zsc.contract.task import Array

_NOT_BY_CHANCE = 1e-6
_UNEVEN = 1e-3


def checking_rates(rows: CheckedRows, groupings: Iterable[Array] = (), waves: Array | None = None) -> Array:
    """For each row, the share of its stratum that was checked.

    Each wave is a stratum, and so are the groups of a breakdown that was checked more unevenly than chance explains.
    """
    is_checked = np.isin(np.arange(len(rows.given)), rows.checked)

    def rates(strata: Array) -> Array:
        return np.asarray(np.bincount(strata, is_checked) / np.bincount(strata))[strata]

    strata = np.zeros(len(is_checked), int) if waves is None else waves
    for groups in groupings:
        sizes, found = np.bincount(groups), np.bincount(groups, is_checked)
        expected = np.bincount(groups, rates(strata)) / sizes
        tails = np.minimum(binom.cdf(found, sizes, expected), binom.sf(found - 1, sizes, expected))
        if tails.min() * len(sizes) < _UNEVEN:
            strata = np.unique(strata * len(sizes) + groups, return_inverse=True)[1]
    if rows.confidence is not None:
        for stratum in np.unique(strata[rows.checked]):
            _check_randomness(rows.confidence[strata == stratum], is_checked[strata == stratum])
    return rates(strata)


def served_as_examples(confidence: Array, rows: Array) -> bool:
    """Whether more of the rows are examples than chance would explain."""
    examples = confidence == 1
    found = examples[rows]
    if not found.any():
        return False
    return bool(hypergeom.sf(found.sum() - 1, len(examples), examples.sum(), len(found)) < _NOT_BY_CHANCE)


def _check_randomness(confidence: Array, is_checked: Array) -> None:
    if served_as_examples(confidence, is_checked):
        raise ZscError(
            "The checked rows were also given as examples, so zsc's labels for them are right by definition. "
            "Check a new sample, or give the output from before they were examples.",
            Remedy("Another $seed draws other rows.", seed=...),
        )
    checked, others = confidence[is_checked], confidence[~is_checked]
    if min(len(checked), len(others)) > 1 and ks_2samp(checked, others, method="asymp").pvalue < _NOT_BY_CHANCE:
        raise ZscError(
            f"The checked rows are not a random sample: their mean confidence is {checked.mean():.2f}, and "
            f"that of the others is {others.mean():.2f}.",
            Remedy("Check rows from $draw, and skip none.", draw=...),
        )
