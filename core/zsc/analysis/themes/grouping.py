"""Grouping the texts' vectors. A group is an array of rows, and the rows come in random order."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors

from zsc.contract.geometry import unit_length
from zsc.contract.task import Array

_NEIGHBOURS = 10
_COUNTS_TRIED = (3, 4, 5, 6, 8, 10, 12, 15, 20)
_FEWEST_ROWS = 5
# Comparing every row with every other takes the square of their number, so it is done among about this many.
_COMPARED = 3000
# Of the rows that each label would have if all were equally common, this share shows what the label covers.
_CORE = 0.6
_MISSED, _MOST_CANDIDATES = 5, 100
_SLIGHT = 0.01


def natural_groups(vectors: Array, count: int | None, seed: int) -> list[Array]:
    """Without a count, the one whose groups stand apart best."""
    points = _centred(vectors)
    if count:
        return _groups(_places(_smoothed(points, count), count, seed))
    counts = [one for one in _COUNTS_TRIED if one * _FEWEST_ROWS <= len(points)] or [2]
    smooth = _smoothed(points, max(counts))
    tries = {one: _places(smooth[:_COMPARED], one, seed) for one in counts}
    best = max(tries, key=lambda one: _separation(points[:_COMPARED], tries[one], seed))
    return _groups(tries[best] if len(points) <= _COMPARED else _places(smooth, best, seed))


def missed_groups(vectors: Array, labels: Array, count: int | None, seed: int) -> list[Array]:
    """The groups whose rows gain most by having a centre of their own, in place of the nearest label's."""
    points, classes = _centred(vectors), len(labels) + 1
    smooth = _smoothed(points, classes)
    # What all the names have in common says nothing of any one.
    directions = unit_length(labels - labels.mean(axis=0) * (1 - 1 / len(labels)))
    core = max(3, int(_CORE * len(points) / classes))
    centres = [points[np.argsort(-smooth @ direction, kind="stable")[:core]].mean(axis=0) for direction in directions]
    cores, names = unit_length(np.array(centres)), unit_length(labels)
    covered = (points @ cores.T).max(axis=1)
    # How near a label's name usually lies to the texts that it covers.
    named = max(float(np.median((cores * names).sum(axis=1))), _SLIGHT)

    wanted = count or _MISSED
    counts = {min(one, max(wanted, _MOST_CANDIDATES), len(points) // 2) for one in (classes, classes * 4 // 3 + wanted)}
    candidates = [group for one in sorted(counts) for group in _groups(_places(points, one, seed))]
    found, taken = list[Array](), np.zeros(len(points), bool)
    while len(found) < wanted and (candidates := _mostly_free(candidates, taken)):
        middles = unit_length(np.array([points[group].mean(axis=0) for group in candidates]))
        nearness = middles @ points.T
        gains = np.array([(near - covered)[group].sum() for group, near in zip(candidates, nearness, strict=True)])
        # One story within a class gains much too, but it is small, and it lies near that class's name.
        unnamed = (1 - (middles @ names.T).max(axis=1) / named).clip(_SLIGHT)
        best = int(np.argmax(gains * unnamed * np.sqrt([len(group) for group in candidates])))
        if gains[best] <= 0 and found and not count:
            break
        found.append(candidates[best][~taken[candidates[best]]])
        taken[found[-1]], covered = True, np.maximum(covered, nearness[best])
    return found


def typical_first(group: Array, vectors: Array) -> Array:
    points = unit_length(vectors[group] - vectors.mean(axis=0))
    return group[np.argsort(-points @ points.mean(axis=0), kind="stable")]


def _centred(vectors: Array) -> Array:
    return unit_length(vectors - vectors.mean(axis=0))


def _smoothed(points: Array, groups: int) -> Array:
    """Each point moves to the mean of its neighbours, which keeps what they share and loses what is its own."""
    smooth = []
    for block in np.array_split(points, max(1, round(len(points) / _COMPARED))):
        count = max(1, min(_NEIGHBOURS, len(block) // (2 * groups)))
        neighbours = NearestNeighbors(n_neighbors=count).fit(block).kneighbors(block, return_distance=False)
        smooth.append(unit_length(block[neighbours].mean(axis=1)))
    return np.concatenate(smooth)


def _places(points: Array, count: int, seed: int) -> Array:
    # Texts with one vector between them give fewer groups than were asked for.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.asarray(KMeans(count, n_init=10, random_state=seed).fit_predict(points))


def _groups(places: Array) -> list[Array]:
    return [np.flatnonzero(places == place) for place in np.unique(places)]


def _separation(points: Array, places: Array, seed: int) -> float:
    return float(silhouette_score(points, places, metric="cosine", random_state=seed)) if np.ptp(places) else -1.0


def _mostly_free(groups: list[Array], taken: Array) -> list[Array]:
    return [group for group in groups if taken[group].mean() < 0.5]
