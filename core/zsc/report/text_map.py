"""Placing a sample of the texts on a plane, so that similar texts lie together."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from zsc.contract.task import Array
from zsc.report.tally import Quote, Report

Encode: TypeAlias = Callable[[Sequence[str]], Array | None]

WIDTH, HEIGHT = 640, 440
NAME_CHARACTERS = 24
_MARGIN = 18
_NAMES = 12
_CHARACTER_WIDTH, _LINE_HEIGHT = 8.4, 20
_DIMENSIONS = 30
# With fewer texts there are no neighbourhoods for t-SNE to keep.
_FEWEST_FOR_TSNE = 20


class Point(NamedTuple):
    x: float
    y: float
    row: Quote


class Name(NamedTuple):
    x: float
    y: float
    label: str


class TextMap(NamedTuple):
    points: list[Point]
    names: list[Name]
    from_vectors: bool


def map_texts(report: Report, encode: Encode) -> TextMap | None:
    """Place a sample of the report's texts on a map, or return None if there are too few to compare."""
    rows = report.sample()
    if len(rows) < 3:
        return None
    vectors = encode([row.text for row in rows])
    places = _on_a_plane(_from_rankings(rows) if vectors is None else vectors, report.seed)
    shares = (places - places.min(axis=0)) / np.ptp(places, axis=0)
    scaled = (_MARGIN + shares * (np.array([WIDTH, HEIGHT]) - 2 * _MARGIN)).round(1)
    points = [Point(x, y, row) for (x, y), row in zip(scaled.tolist(), rows, strict=True)]
    return TextMap(points, _names(points), from_vectors=vectors is not None)


def _from_rankings(rows: list[Quote]) -> Array:
    labels = sorted({label for row in rows for label, _ in row.prediction.ranking})
    rankings = [dict(row.prediction.ranking) for row in rows]
    return np.sqrt([[ranking.get(label, 0) for label in labels] for ranking in rankings])


def _on_a_plane(vectors: Array, seed: int) -> Array:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE
    from sklearn.preprocessing import normalize

    # Two columns of faint noise keep equal vectors apart, and give even a line a second dimension.
    noise = np.random.default_rng(seed).normal(scale=1e-3, size=(len(vectors), 2))
    spread = np.hstack([normalize(vectors), noise])
    reduced: Array = PCA(min(_DIMENSIONS, *spread.shape), random_state=seed).fit_transform(spread)
    if len(vectors) >= _FEWEST_FOR_TSNE:
        perplexity = min(30, len(vectors) // 4)
        reduced = TSNE(perplexity=perplexity, max_iter=500, random_state=seed).fit_transform(reduced)
    return reduced[:, :2].astype(np.float64)


def _names(points: list[Point]) -> list[Name]:
    """Place the most frequent labels where their texts are densest, leaving out any that would cover another."""
    places = defaultdict(list)
    for point in points:
        places[point.row.label].append((point.x, point.y))

    def half_width(label: str) -> float:
        return min(len(label), NAME_CHARACTERS) * _CHARACTER_WIDTH / 2

    names: list[Name] = []
    for label in sorted(places, key=lambda label: -len(places[label])):
        own = np.array(places[label])
        distances = np.linalg.norm(own[:, None] - own, axis=2)
        x, y = own[np.exp(-distances / 40).sum(axis=1).argmax()].tolist()
        x, y = min(max(x, half_width(label)), WIDTH - half_width(label)), max(y - 8, _LINE_HEIGHT)
        covers = any(
            abs(x - name.x) < half_width(label) + half_width(name.label) and abs(y - name.y) < _LINE_HEIGHT
            for name in names
        )
        if not covers and len(names) < _NAMES:
            names.append(Name(x, y, label))
    return names
