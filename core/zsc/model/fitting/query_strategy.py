"""Choosing the texts that are most worth a label, for a reviewer and for a teacher alike."""

import heapq
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral

import numpy as np

from zsc.contract.errors import ZscError
from zsc.contract.geometry import unit_length
from zsc.contract.task import Array
from zsc.model.decisions import Prediction
from zsc.model.fitting.near_copies import one_of_each
from zsc.model.texts import text_digest

POOL_ROWS = 4000
"""Rows are chosen from a random sample of this many, since the very least sure rows of a huge file are oddities."""
_UNSURE_FOR_EACH = 4
_DIMENSIONS = 64
# More texts are drawn than the pool holds, since most may be near copies.
_DRAWN_FOR_EACH = 5


def pool_size(rows: int, usual: int = POOL_ROWS) -> int:
    return max(usual, _UNSURE_FOR_EACH * rows)


def rows_to_review(
    answered: Iterable[tuple[str, Prediction]],
    size: int,
    seed: int,
    views_of: Callable[[Sequence[str]], list[Array]],
    *,
    taught: bool,
) -> list[int]:
    """The positions of the chosen texts. They are read once, and only a sample is kept."""
    if not isinstance(size, Integral) or size < 1:
        raise ZscError(f"The number of rows to review is {size!r}. Give a whole number, 1 or more.")
    heap: list[tuple[bytes, int, str, Prediction]] = []
    drawn: set[bytes] = set()
    examples: set[str] = set()
    for position, (text, prediction) in enumerate(answered):
        # A confidence of 1 marks a text that is an example already.
        if prediction.confidence == 1:
            examples.add(text)
        elif prediction.confidence is not None and (digest := text_digest(text, seed)) not in drawn:
            drawn.add(digest)
            heapq.heappush(heap, (digest, position, text, prediction))
            if len(heap) > _DRAWN_FOR_EACH * pool_size(size):
                drawn.remove(heapq.heappop(heap)[0])
    copies = one_of_each((text for _, _, text, _ in sorted(heap, reverse=True)), examples, pool_size(size))
    if not copies:
        return []
    _, positions, texts, predictions = zip(*sorted(entry for entry in heap if entry[2] in copies), strict=True)
    columns = {label: at for at, label in enumerate(sorted({label for one in predictions for label, _ in one.ranking}))}
    probabilities = np.zeros((len(texts), len(columns) + 1), np.float32)
    for row, prediction in enumerate(predictions):
        for label, probability in prediction.ranking:
            probabilities[row, columns[label]] = probability
    return [positions[row] for row in choose(texts, copies, probabilities, size, seed, views_of, taught=taught)]


def choose(
    texts: Sequence[str],
    copies: Mapping[str, int],
    probabilities: Array,
    size: int,
    seed: int,
    views_of: Callable[[Sequence[str]], list[Array]],
    *,
    taught: bool,
) -> list[int]:
    """The places of `size` texts, each typical of a group of like ones, and the largest group's first.

    Until the model has been `taught` by examples it can be sure and wrong, so the groups cover all the texts.
    After that they cover those whose two best labels are closest. Each text weighs as much as the `copies` for
    which it stands.
    """
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    rows = np.argsort(first - second, kind="stable")
    if len(rows) <= size:
        return list(map(int, rows))
    rows = rows[: _UNSURE_FOR_EACH * size] if taught else np.arange(len(rows))
    views = views_of([texts[row] for row in rows]) or [probabilities[rows]]
    points = np.hstack([unit_length(view - view.mean(axis=0)) for view in views])
    weights = np.array([copies[texts[row]] for row in rows])
    return [int(rows[at]) for at in _most_typical(points, weights, size, seed)]


def _most_typical(points: Array, weights: Array, count: int, seed: int) -> list[int]:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.extmath import randomized_svd

    if min(points.shape) > 4 * _DIMENSIONS:
        points = points @ randomized_svd(points, _DIMENSIONS, n_iter=2, random_state=seed)[2].T
    with warnings.catch_warnings():
        # Texts that the encoders cannot tell apart make fewer groups than were asked for.
        warnings.simplefilter("ignore", ConvergenceWarning)
        groups = KMeans(count, n_init=1, max_iter=30, random_state=seed).fit(points, sample_weight=weights)
    distances, chosen = groups.transform(points), []
    for group in np.argsort(-np.bincount(groups.labels_, weights, minlength=count), kind="stable"):
        chosen.append(int(distances[:, group].argmin()))
        distances[chosen[-1]] = np.inf
    return chosen
