"""How sure a student must be to answer, and what its answers are worth, from texts that it did not learn from."""

import numpy as np

from zsc.contract.task import Array, State
from zsc.model.predicting.cascade import Guesses

# The accuracy that the last tier may lose by the pipeline's odds, which overstate a loss, and that one in front may.
# See `deferral` in benchmarks/cascade.py.
_BUDGET, _BUDGET_IN_FRONT = 0.0125, 0.008
# Another label than the pipeline's counts for this much even where the pipeline is torn.
_LEAST_LOSS = 0.2
# What it may lose of any one class, as a share of that class's rows, and in rows on top of that.
_CLASS_BUDGET, _CLASS_SLACK = 0.05, 0.5
# Fewer rows cannot show such a loss. For the sake of such a class, this share of the answers is handed back.
_FEW_ROWS, _SPARED_SHARE = 20, 0.1
_LEAST_SHARE = 0.1
_BINS = 8


def deferral_rule(guesses: Guesses, probabilities: Array, given: Array, *, in_front: bool = False) -> State | None:
    """`probabilities` and the labels `given` are the pipeline's. None means that the student is not worth asking."""
    from scipy.optimize import isotonic_regression

    order = np.argsort(-guesses.leads, kind="stable")
    leads, best = guesses.leads[order], guesses.probabilities.argmax(axis=1)[order]
    chances = probabilities[order, best]
    # By the pipeline's own odds, this is how much accuracy each of the student's answers would lose.
    regrets = np.maximum(probabilities[order].max(axis=1) - chances, _LEAST_LOSS * ~given[order, best])
    # One label is plainly wrong where the pipeline gives several, or none.
    losses = np.where(given[order].sum(axis=1) == 1, regrets, 1)
    counts = np.arange(1, len(order) + 1)
    # Equal leads are all answered or all handed back, and a lead of 0 is never answered.
    next_leads = np.append(leads[1:], 0)
    budget = (_BUDGET_IN_FRONT if in_front else _BUDGET) * len(order)
    answered = int(counts[(leads > next_leads) & (losses.cumsum() <= budget)].max(initial=0))
    if not answered:
        return None
    least_lead = float(leads[answered - 1] + next_leads[answered - 1]) / 2
    taken = order[:answered]
    least_margins = _least_margins(guesses.margins[taken], losses[:answered], given[taken], given.sum(axis=0))
    share = float(guesses.are_sure(least_lead, least_margins).mean())
    if share < _LEAST_SHARE:
        return None
    bins = np.array_split(np.arange(len(order))[::-1], _BINS)
    # For each of the student's labels, the sum of the pipeline's probabilities, beginning with one even row.
    confusion = np.full((given.shape[1],) * 2, 1 / given.shape[1], np.float32)
    np.add.at(confusion, best, probabilities[order])
    return {
        "share": share,
        "confusion": confusion,
        "least_lead": least_lead,
        "least_margins": least_margins,
        "leads": [float(leads[rows].mean()) for rows in bins],
        "chances": isotonic_regression([chances[rows].mean() for rows in bins]).x.tolist(),
    }


def _least_margins(margins: Array, losses: Array, given: Array, sizes: Array) -> Array:
    """For each class, how far an answer must be ahead of it. The rows are those that the student would answer."""
    least = np.zeros(len(sizes))
    for column, size in enumerate(sizes):
        own, is_other = margins[:, column], margins[:, column] > 0
        if size < _FEW_ROWS and is_other.any():
            least[column] = np.quantile(own[is_other], _SPARED_SHARE)
        lost = np.flatnonzero(given[:, column] & is_other)
        lost = lost[np.argsort(-own[lost])]
        too_many = lost[losses[lost].cumsum() > _CLASS_BUDGET * size + _CLASS_SLACK]
        least[column] = np.nextafter(own[too_many], np.inf).max(initial=least[column])
    return least
