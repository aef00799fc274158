"""Finding examples that look wrong: single ones, and two classes that were swapped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zsc.contract.task import Array
from zsc.runtime.console import notice, warn

_SHOWN, _CHARACTERS_SHOWN = 5, 60
# An example is doubtful if another label is this many times as likely as its own.
_ODDS = 12.0
_SHARE_TO_WARN, _ENOUGH_EXAMPLES = 0.1, 50
_LEAST_TO_COMPARE, _MANY_LABELS = 2, 4
# Of all pairs of an example from each label, this share must be the wrong way round.
_CLEARLY, _SIGNIFICANCE = 0.7, 0.01


class Doubt(NamedTuple):
    """An example, with the label that it was given and the one that the model would give it."""

    text: str
    label: str
    likelier: str


def doubtful_examples(
    texts: Sequence[str], ids: Sequence[str], truth: Array, left_out: Array, before: Array
) -> list[Doubt]:
    given = np.where(truth, left_out, -1).argmax(axis=1)
    rows, best = np.arange(len(texts)), left_out.argmax(axis=1)
    odds = left_out[rows, best] / np.maximum(left_out[rows, given], 1e-6)
    order = np.argsort(-odds, kind="stable")
    return [Doubt(texts[row], ids[given[row]], ids[best[row]]) for row in order if odds[row] >= _ODDS]


def warn_of_doubts(doubtful: Sequence[Doubt], examples: int, missed: int) -> None:
    """Even careful labels have a few that the model doubts, so only many are a warning.

    `missed` is how many examples the model gets wrong, with or without doubting them.
    """
    if not doubtful:
        return
    lines = [f"  {_short(text)!r} is labelled {label!r}, but looks like {other!r}" for text, label, other in doubtful]
    lines[_SHOWN:] = [f"  and {len(lines) - _SHOWN:,} more"] * (len(lines) > _SHOWN)
    heading = f"{len(doubtful):,} of the {examples:,} examples {'look' if len(doubtful) > 1 else 'looks'} wrong."
    # A model that has few examples and often misses narrowly is itself the likelier culprit.
    is_credible = examples >= _ENOUGH_EXAMPLES or len(doubtful) >= 2 / 3 * missed
    tell = warn if is_credible and len(doubtful) >= max(2, _SHARE_TO_WARN * examples) else notice
    tell(
        "\n".join([f"{heading} A hard example can look wrong too, but zsc learns from a wrong one, so check:", *lines])
    )


def warn_of_swaps(ids: Sequence[str], truth: Array, before: Array) -> None:
    """Swapped examples agree with one another, so only the labels' names can show them up."""
    shown = np.flatnonzero(truth.sum(axis=0) >= _LEAST_TO_COMPARE)
    if len(shown) < 2:
        return
    logs = np.log(np.maximum(before, 1e-12))
    means = np.stack([logs[truth[:, column]][:, shown].mean(axis=0) for column in shown])
    # How much better two labels' examples would fit the names if the labels changed places.
    gains = means + means.T - np.add.outer(means.diagonal(), means.diagonal())
    for one, other in enumerate(gains.argmax(axis=1)):
        if one < other and gains[other].argmax() == one and gains[one, other] > 0:
            first, second = shown[one], shown[other]
            if _look_swapped(logs[truth[:, first]], logs[truth[:, second]], first, second):
                warn(
                    f"The labels {ids[first]!r} and {ids[second]!r} seem to be swapped in the examples: those of each "
                    "read like the other's name. Check them. If they are right, the names misled the model, and it "
                    "now follows the examples."
                )


def _look_swapped(firsts: Array, seconds: Array, first: int, second: int) -> bool:
    """`firsts` and `seconds` are the log probabilities of the two labels' examples, whose columns follow."""
    from scipy.stats import mannwhitneyu

    # Among many labels, even a few examples that get just the other one are no accident.
    crossed = np.mean(firsts.argmax(axis=1) == second), np.mean(seconds.argmax(axis=1) == first)
    if min(crossed) >= 0.5 and firsts.shape[1] >= _MANY_LABELS:
        return True
    test = mannwhitneyu(*(own[:, second] - own[:, first] for own in (firsts, seconds)), alternative="greater")
    return bool(test.pvalue < _SIGNIFICANCE and test.statistic >= _CLEARLY * len(firsts) * len(seconds))


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _CHARACTERS_SHOWN else f"{line[: _CHARACTERS_SHOWN - 3]}..."
