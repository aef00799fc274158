"""Nearest neighbours by cosine."""

import numpy as np

import zsc

QUERIES_AT_ONCE = 64


def nearest_rows(queries: zsc.Array, table: zsc.Array, count: int) -> list[list[tuple[int, float]]]:
    """For each query, the `count` nearest rows of a table of unit vectors: their numbers and cosines, best first."""
    count = min(count, len(table))
    nearest = []
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        for cosines in zsc.unit_length(queries[start : start + QUERIES_AT_ONCE]).astype(table.dtype) @ table.T:
            rows = np.argpartition(-cosines, count - 1)[:count]
            rows = rows[np.lexsort((rows, -cosines[rows]))]
            nearest.append(list(zip(rows.tolist(), cosines[rows].tolist(), strict=True)))
    return nearest
