"""How much each of a label's words counts."""

from collections.abc import Sequence

import numpy as np

import zsc


def word_shares(words: Sequence[zsc.Word], own_share: float | None) -> zsc.Array:
    """Shares that add up to 1, of which `own_share` goes to the words that the user wrote. With None, all are equal."""
    own = np.array([word.is_own and not is_mute(word) for word in words])
    if own_share is None or own.all() or not own.any():
        return np.full(len(words), 1 / len(words))
    return np.asarray(np.where(own, own_share / own.sum(), (1 - own_share) / (~own).sum()))


def is_mute(word: zsc.Word) -> bool:
    """Whether it is a name that a refiner found to say nothing."""
    return word.source == "name" and not word.score


def without_description(words: Sequence[zsc.Word]) -> Sequence[zsc.Word]:
    """For the parts that read single words. A description is a sentence, so it stays only if there is nothing else."""
    return [word for word in words if word.source != "description"] or words
