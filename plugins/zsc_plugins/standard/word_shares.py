"""How much each of a label's words counts."""

from collections.abc import Sequence

import numpy as np

import zsc


def word_shares(words: Sequence[zsc.Word], own_share: float | None) -> zsc.Array:
    """Shares that add up to 1, of which `own_share` goes to the words that the user wrote. With None, all are equal."""
    own = np.array([word.is_own for word in words])
    if own_share is None or own.all() or not own.any():
        return np.full(len(words), 1 / len(words))
    return np.asarray(np.where(own, own_share / own.sum(), (1 - own_share) / (~own).sum()))
