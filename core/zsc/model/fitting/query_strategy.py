"""Choosing the texts that are most worth a label, for a reviewer and for a teacher alike."""

import heapq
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
# In the kernel, what like probabilities count for beside like vectors, and the noise in an answer.
_PROBABILITY_WEIGHT, _NOISE = 0.3, 0.3
# An answer also settles its own row.
_OWN_GAIN = 0.5
# An untaught model's surest texts are doubted too.
_LEAST_DOUBT = 0.25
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
    return [positions[row] for row in choose(texts, copies, probabilities, size, views_of, taught=taught)]


def choose(
    texts: Sequence[str],
    copies: Mapping[str, int],
    probabilities: Array,
    size: int,
    views_of: Callable[[Sequence[str]], list[Array]],
    *,
    taught: bool,
) -> list[int]:
    """The places of the `size` texts whose labels would say most about the unsure texts, the most useful first.

    Until the model has been `taught` by examples it can be sure and wrong, so all the texts count. After that only
    those do whose two best labels are closest. Each text weighs as much as the `copies` for which it stands.
    """
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    rows = np.argsort(first - second, kind="stable")
    if len(rows) <= size:
        return list(map(int, rows))
    rows = rows[: _UNSURE_FOR_EACH * size] if taught else rows
    # By rank, since an untaught model's probabilities are on no true scale.
    doubts = 1 - np.searchsorted((first - second)[rows], (first - second)[rows]) / len(rows)
    weights = (doubts + (0 if taught else _LEAST_DOUBT)) * [copies[texts[row]] for row in rows]
    chosen: list[int] = []
    # The kernel is square, so a great many rows are dealt out to several.
    for start in range(blocks := -(-len(rows) // POOL_ROWS)):
        own = rows[start::blocks]
        kernel = _kernel(views_of([texts[row] for row in own]), probabilities[own])
        chosen += own[_most_telling(kernel, weights[start::blocks], len(range(start, size, blocks)))].tolist()
    return chosen


def _kernel(views: Sequence[Array], probabilities: Array) -> Array:
    roots = np.sqrt(_PROBABILITY_WEIGHT * probabilities, dtype=np.float32)
    points = np.hstack([unit_length(view - view.mean(axis=0)) for view in views or [roots]], dtype=np.float32)
    return np.asarray(np.exp(points @ points.T / max(len(views), 1) - 1) + roots @ roots.T)


def _most_telling(kernel: Array, weights: Array, count: int) -> list[int]:
    """Each row in turn is the one whose label would take most from a Gaussian process's weighted variance."""
    weights, variances = weights.astype(np.float32), kernel.diagonal() + _NOISE
    # The covariance given the chosen rows is `kernel - factors.T @ factors`, and `reach` is its weighted squares' sum.
    factors, reach = np.zeros((count, len(kernel)), np.float32), weights @ kernel**2
    chosen: list[int] = []
    for step in range(count):
        gains = reach / variances + _OWN_GAIN * weights
        gains[chosen] = -np.inf
        chosen.append(row := int(gains.argmax()))
        earlier = factors[:step]
        factors[step] = new = (kernel[row] - earlier[:, row] @ earlier) / np.sqrt(variances[row])
        weighted = weights * new
        reach += new * (new * (weighted @ new) - 2 * (kernel @ weighted - (earlier @ weighted) @ earlier))
        variances = np.maximum(variances - new**2, _NOISE)
    return chosen
