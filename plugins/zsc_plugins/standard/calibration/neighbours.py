"""Finding each text's nearest neighbours among the fitted texts, and mixing their scores into its own."""

from typing import NamedTuple

import numpy as np

import zsc

_MOST = 20
_TEXTS_A_NEIGHBOUR = 5
_BLOCK = 256
_SPREADING_ROUNDS = 6


class Neighbours(NamedTuple):
    """`rows` has the places of each text's neighbours among the fitted texts, (n, count)."""

    rows: zsc.Array
    closeness: zsc.Array

    def familiarity(self, usual_closeness: float, power: float) -> zsc.Array:
        """Rate each text from 1, if it is as close to its neighbours as is usual, to 0, if it is unlike them all."""
        if usual_closeness <= 0:
            return np.zeros_like(self.closeness)
        return np.asarray(np.clip(self.closeness / usual_closeness, 0, 1) ** power)


def neighbour_count(fitted_texts: int) -> int:
    return min(_MOST, fitted_texts // _TEXTS_A_NEIGHBOUR) + 1


def find_neighbours(directions: zsc.Array, fitted: zsc.Array, count: int) -> Neighbours:
    """Find the `count` nearest fitted texts. A fitted text finds itself too, so it is treated like a new one."""
    nearest, closeness = [], []
    # Working in blocks avoids holding an n-by-n matrix in memory.
    for start in range(0, len(directions), _BLOCK):
        cosines = directions[start : start + _BLOCK] @ fitted.T
        nearest.append(np.argpartition(cosines, -count, axis=1)[:, -count:].copy())
        own = np.take_along_axis(cosines, nearest[-1], axis=1)
        # The nearest neighbour is left out of the mean, because it may be the text itself.
        closeness.append((own.sum(axis=1) - own.max(axis=1)) / max(count - 1, 1))
    return Neighbours(np.concatenate(nearest), np.concatenate(closeness))


def mixed(own: zsc.Array, neighbours: Neighbours, weight: zsc.Array, fitted: zsc.Array) -> zsc.Array:
    """Replace the share `weight` of each text's values with the mean of its neighbours' values in `fitted`."""
    share = np.float32(1 / neighbours.rows.shape[1])
    # A neighbour at a time, since all at once would take twenty times the memory.
    mean = sum(share * fitted[column] for column in neighbours.rows.T)
    return np.asarray(own + weight[:, None] * (mean - own))


def spread(own: zsc.Array, neighbours: Neighbours, weight: zsc.Array) -> zsc.Array:
    """Mix the fitted texts' values with their neighbours' several times, so that they spread further."""
    values = own
    for _ in range(_SPREADING_ROUNDS):
        values = mixed(own, neighbours, weight, values)
    return values
