"""Two uses of pseudo-labels, which are the model's own answers for texts that have no label.

Stand-ins make up for what hand-picked examples leave out. Five examples of one class would teach that every text is of
that class, and a list of mistakes that the earlier stages are never right. So some texts of which those stages are
surest count as examples too. Groups let all unlabelled texts sharpen what the examples teach.
"""

import numpy as np

import zsc
from zsc_plugins.standard.discriminant import fit_discriminant, log_likelihood, soft_shares

_MOST, _MOST_EACH = 1000, 50
# The lower the mistakes rank among all texts by sureness, the more of the other texts are right.
_MISTAKES_RANK, _SHARE_RIGHT = (0.33, 0.53), (0.83, 0.3)

_ROUNDS = 4
_SHARPNESS = 8.0
_EXAMPLE_WEIGHT = 3.0
_SHARE_WEIGHT = 2.0
_UNSEEN_ROWS = 0.5


def stand_ins(pool: zsc.Array, examples: zsc.Array, truth: zsc.Array) -> dict[int, int]:
    """Some rows of the pool, each with its best label. `pool` and `examples` are the probabilities so far."""
    if not len(pool):
        return {}
    count, labels = truth.shape
    best, surest = pool.argmax(axis=1), np.argsort(-pool.max(axis=1), kind="stable")
    agreement = truth[np.arange(count), examples.argmax(axis=1)].mean()
    rank = np.searchsorted(np.sort(pool.max(axis=1)), examples.max(axis=1)).mean() / len(pool)
    # Corrections agree with the earlier stages less often than chance, and are among the less sure texts.
    if agreement <= min(0.1, 0.5 / labels) and rank < 0.45 + 1 / count:
        rows = _passed_over(surest, count, float(np.interp(rank, _MISTAKES_RANK, _SHARE_RIGHT)))
        rows = np.union1d(rows, _of_missing_labels(best, surest, examples, truth))
    else:
        rows = _of_missing_labels(best, surest, examples, truth)
    return {int(row): int(best[row]) for row in rows}


def _passed_over(surest: zsc.Array, mistakes: int, share_right: float) -> zsc.Array:
    """As many right answers as a person would have read to find the mistakes."""
    likely = surest[: round(share_right * len(surest))]
    wanted = min(len(likely), _MOST, round(mistakes * share_right / (1 - share_right)))
    return likely[np.linspace(0, len(likely), wanted, endpoint=False, dtype=int)]


def _of_missing_labels(best: zsc.Array, surest: zsc.Array, examples: zsc.Array, truth: zsc.Array) -> zsc.Array:
    """For each label without examples, as many rows as a random sample would have had more of."""
    count, labels = truth.shape
    shown = truth.any(axis=0)
    in_pool, in_examples = (np.bincount(own, minlength=labels) for own in (best, examples.argmax(axis=1)))
    rate = max(count / len(best), in_examples[shown].sum() / max(in_pool[shown].sum(), 1))
    if shown.sum() == 1:
        rate = max(rate, count * labels / len(best))
    missing = np.where(shown, 0, np.ceil(rate * in_pool - in_examples))
    sizes = np.clip(missing, 0, np.minimum((in_pool + 1) // 2, _MOST_EACH)).astype(int)
    return np.concatenate([surest[best[surest] == label][:size] for label, size in enumerate(sizes)])


def fit_groups(
    places: zsc.Array, scores: zsc.Array, example_places: zsc.Array, truth: zsc.Array, balanced: bool
) -> zsc.State:
    """A Gaussian for each class, by EM from the process's `scores` for the unlabelled texts at `places`."""
    every_place = np.vstack([places, example_places])
    of_examples = _EXAMPLE_WEIGHT * truth / truth.sum(axis=1, keepdims=True)
    moments = places.T @ places + _EXAMPLE_WEIGHT * example_places.T @ example_places
    moments /= len(places) + _EXAMPLE_WEIGHT * len(truth)
    shares = soft_shares(_SHARPNESS * scores)
    for _ in range(_ROUNDS):
        groups = fit_discriminant(every_place, np.vstack([shares, of_examples]), moments)
        if not balanced:
            groups["biases"] += _SHARE_WEIGHT * np.log(shares.sum(axis=0) + of_examples.sum(axis=0) + _UNSEEN_ROWS)
        shares = soft_shares(log_likelihood(groups, places) + _SHARPNESS * scores)
    return groups
