"""Finding the groups of texts that are unlike those which a model has met."""

from collections.abc import Container, Sequence
from functools import reduce
from math import comb
from typing import NamedTuple

import numpy as np

from zsc.contract.errors import Remedy
from zsc.contract.geometry import unit_length
from zsc.contract.task import Array
from zsc.model.cleaning import cleaned
from zsc.model.texts import draw_sample, text_digest
from zsc.model.waves.sketch import Sketch
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import warn

FEWEST_TEXTS = 10
_FALSE_ALARMS, _DOUBTFUL = 0.05, 0.01
_SIZES = (6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 60, 75, 90)
_SMOOTHING, _WIDE, _MOST_GROWTH = 10, 30, 8
# Among a group's texts, the model has met at most this many for each new one. A topic that has only grown has more.
_MET_AROUND = 0.1


class Unfamiliar(NamedTuple):
    """The groups of texts that are unlike those which a model has met."""

    groups: list[list[str]]
    """Each group's texts. The plainest group comes first."""
    compared: int
    """How many different texts were compared with the model's. They are a sample if there are over 1,000."""

    @property
    def share(self) -> float:
        """The share of the compared texts that are in a group."""
        return sum(map(len, self.groups)) / max(self.compared, 1)


class Watch:
    """Keeps a sample of the texts that go by, to compare with the sketch at the end."""

    def __init__(self, sketch: Sketch, assembly: Assembly, rows: int, seed: int) -> None:
        self._sketch, self._assembly, self._rows, self._seed = sketch, assembly, rows, seed
        self.sample: list[str] = []
        self._points: dict[str, Array | None] = {}

    def see(self, texts: Sequence[str]) -> None:
        least = text_digest(self.sample[0], self._seed) if len(self.sample) == self._rows else b""
        if new := [text for text in texts if text_digest(text, self._seed) > least]:
            self.sample = draw_sample([*self.sample, *new], self._rows, self._seed)

    def is_needed(self, fitted: Container[str]) -> bool:
        """It is not for a few texts, nor for those that the model has just been `fitted` to."""
        if len(self.sample) < FEWEST_TEXTS:
            return False
        return not fitted or any(own and own not in fitted for own in cleaned(self._assembly, self.sample[-50:]))

    def encode(self) -> None:
        """It costs nothing in the call in which the pipeline read the texts."""
        new = [text for text in self.sample if text not in self._points]
        clean = {text: own for text, own in zip(new, cleaned(self._assembly, new), strict=True) if own}
        points = dict(zip(clean, self._sketch.place(list(clean.values())) if clean else (), strict=True))
        self._points = {text: points.get(text, self._points.get(text)) for text in self.sample}

    def result(self, doubtful: bool = False) -> Unfamiliar:
        self.encode()
        points = {text: point for text, point in self._points.items() if point is not None}
        texts, groups = list(points), unfamiliar_groups(np.array(list(points.values())), self._sketch.points, doubtful)
        return Unfamiliar([[texts[row] for row in group] for group in groups], len(texts))


def warn_of(found: Unfamiliar) -> None:
    if found.groups:
        warn(
            f"About {found.share:.0%} of the texts are unfamiliar: they are like one another, and unlike those that "
            "the model has met. They may be about something for which it has no class.",
            Remedy("To see what they are about, use $discover.", discover=...),
        )


def unfamiliar_groups(new: Array, met: Array, doubtful: bool = False) -> list[Array]:
    """The rows of `new` in each group. Both have unit vectors.

    If nothing has changed, it is chance which of a neighbourhood's texts are new. So each neighbourhood gets Fisher's
    exact test, with Bonferroni's correction unless the groups may be `doubtful`.
    """
    if min(len(new), len(met)) < FEWEST_TEXTS:
        return []
    points = np.vstack([new, met])
    points = unit_length(points - points.mean(axis=0))
    # A text's mean with its neighbours keeps what they share, and loses what is its own.
    smooth = unit_length(reduce(np.add, (points[column] for column in _nearest(points, _SMOOTHING).T)))
    sizes = np.array([size for size in _SIZES if size < len(points)])
    nearest = _nearest(smooth, sizes[-1])
    counts = np.cumsum(nearest < len(new), axis=1)
    wide = min(_WIDE, sizes[-1])
    usual = float(np.median(counts[: len(new), wide - 1] - 1)) / (wide - 1)
    # Where most of a file is about a few of the known topics, a surplus of new texts is usual.
    effective = int(np.clip(len(new) * (1 - usual) / max(usual, 1e-9), len(met) / _MOST_GROWTH, len(met)))
    sizes = sizes[sizes <= len(new) + effective]
    chances = np.column_stack([_tails(len(new), effective, size)[counts[:, size - 1]] for size in sizes.tolist()])
    chances[(sizes - counts[:, sizes - 1]) * len(new) > _MET_AROUND * counts[:, sizes - 1] * effective] = 1
    groups: list[set[int]] = []
    taken: set[int] = set()
    for centre in np.argsort(chances.min(axis=1), kind="stable"):
        if chances[centre].min() > (_DOUBTFUL if doubtful else _FALSE_ALARMS / len(points)):
            break
        rows = {row for row in nearest[centre, : sizes[chances[centre].argmin()]].tolist() if row < len(new)}
        if len(rows - taken) < len(rows) / 5:
            continue
        if (group := next((one for one in groups if len(one & rows) >= len(rows) / 3), None)) is None:
            groups.append(group := set())
        group |= rows - taken
        taken |= rows
    return [np.array(sorted(group)) for group in groups if len(group) >= _SIZES[0] - 1]


def _nearest(points: Array, count: int) -> Array:
    """For each point, the nearest first. That is the point itself."""
    # Equal points are put in an order that does not tell the new from the old.
    order = np.random.default_rng(0).permutation(len(points))
    distances, count = -(points @ points[order].T), min(count, len(points))
    near = np.argpartition(distances, count - 1, axis=1)[:, :count]
    return order[np.take_along_axis(near, np.argsort(np.take_along_axis(distances, near, axis=1), axis=1), axis=1)]


def _tails(new: int, met: int, size: int) -> Array:
    """For each count, the chance that at least so many of `size` random texts are new."""
    chances = [comb(new, count) * comb(met, size - count) / comb(new + met, size) for count in range(size + 1)]
    return np.cumsum(chances[::-1])[::-1]
