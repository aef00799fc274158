"""Keeping the words and descriptions that only some labels have from drawing the other labels' rows to them."""

from collections.abc import Callable, Sequence

import numpy as np

import zsc

# At full weight, what sets any description apart from any name outweighs what the names say.
_WEIGHT = 0.5
_MOST_TEXTS = 2000
# The mean of so many texts is half trusted to be the file's. Fewer may all be of one class.
_FEW_TEXTS = 10


def evened(
    rows_for: Callable[[zsc.Verbalizer], zsc.Array],
    encode: Callable[[Sequence[str]], zsc.Array],
    words: zsc.Verbalizer,
    task: zsc.Task,
) -> zsc.Array:
    """Each label's row of a linear scorer. Such words change which texts it favours, but not its mean score."""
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
