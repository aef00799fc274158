"""How much each of a label's words counts."""

from collections.abc import Callable, Sequence

import numpy as np

import zsc

# At full weight, what sets any description apart from any name outweighs what the names say.
_WEIGHT = 0.5
_MOST_TEXTS = 2000
# The mean of so many texts is half trusted to be the file's. Fewer may all be of one class.
_FEW_TEXTS = 10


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


def evened(
    rows_for: Callable[[zsc.Verbalizer], zsc.Array],
    encode: Callable[[Sequence[str]], zsc.Array],
    words: zsc.Verbalizer,
    task: zsc.Task,
) -> zsc.Array:
    """A linear scorer's rows. Words that only some labels have change which texts they favour, not their mean score."""
    given = {
        "description": [bool(label.description.strip()) for label in task.labels],
        "label": [bool(label.words) for label in task.labels],
    }
    uneven = {source for source, has in given.items() if any(has) and not all(has)}
    if not uneven:
        return rows_for(words)
    plain = rows_for({label: [one for one in own if one.source not in uneven] or own for label, own in words.items()})
    change = rows_for(words) - plain

    ordinary = zsc.unit_length(encode(zsc.background_texts()).mean(axis=0))
    usual = encode(task.texts[:_MOST_TEXTS]).mean(axis=0)
    usual = zsc.unit_length(usual - (usual @ ordinary) * ordinary)
    trust = len(task.texts) / (len(task.texts) + _FEW_TEXTS)
    change -= np.outer(change @ ordinary, ordinary) + trust * np.outer(change @ usual, usual)
    return np.asarray(plain + _WEIGHT * change)
