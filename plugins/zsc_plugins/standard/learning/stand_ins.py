"""Making up for what a hand-picked set of examples leaves out.

Five examples of one class would teach that every text is of that class, and a list of mistakes that the earlier stages
are never right. So some texts of which those stages are surest stand in for the examples that are missing.
"""

import numpy as np

import zsc

_MOST_EACH = 50


def stand_ins(pool: zsc.Array, examples: zsc.Array, truth: zsc.Array) -> dict[int, int]:
    """Some rows of the pool, each with its best label. `pool` and `examples` are the probabilities so far."""
    count, labels = truth.shape
    best, shown = pool.argmax(axis=1), truth.any(axis=0)
    in_pool, in_examples = (np.bincount(own.argmax(axis=1), minlength=labels) for own in (pool, examples))
    if not len(pool):
        return {}
    if _are_only_corrections(pool, examples, truth):
        wanted = np.maximum(count, truth.sum(axis=0).max() * labels / 2) * in_pool / len(pool)
    else:
        # A random sample would have as many rows of every predicted label, for each row of the pool.
        rate = max(count / len(pool), in_examples[shown].sum() / max(in_pool[shown].sum(), 1))
        if shown.sum() == 1:
            rate = max(rate, count * labels / len(pool))
        wanted = np.where(shown, 0, rate * in_pool - in_examples)
    sizes = np.clip(np.ceil(wanted), 0, np.minimum((in_pool + 1) // 2, _MOST_EACH)).astype(int)
    surest = np.argsort(-pool.max(axis=1), kind="stable")
    return {int(row): label for label, size in enumerate(sizes) for row in surest[best[surest] == label][:size]}


def _are_only_corrections(pool: zsc.Array, examples: zsc.Array, truth: zsc.Array) -> bool:
    """Such examples agree with the earlier stages less often than chance, and are among the less sure texts."""
    agreement = truth[np.arange(len(truth)), examples.argmax(axis=1)].mean()
    sureness = np.searchsorted(np.sort(pool.max(axis=1)), examples.max(axis=1)).mean() / len(pool)
    return bool(agreement <= min(0.1, 0.5 / truth.shape[1]) and sureness < 0.45 + 1 / len(truth))
