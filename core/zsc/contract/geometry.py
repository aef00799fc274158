"""Vector arithmetic that most parts need."""

import numpy as np

from zsc.contract.task import Array


def unit_length(vectors: Array) -> Array:
    """Scale the vectors to a length of 1, so that their dot products are cosines. A vector of zeros stays as it is."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))
