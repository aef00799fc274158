"""Classes that were added to a saved model take their texts, and all other texts keep their labels."""

import numpy as np

from zsc.contract.task import Array, Scores
from zsc.model.model import Model


def with_added_classes(model: Model, own: Scores, earlier: Scores) -> Scores:
    """`own` are from the fit that added the model's newest classes, and `earlier` from the model as it was before."""
    assert model.earlier
    is_old = np.isin(model.ids, model.earlier.ids)
    probabilities = own.probabilities
    probabilities[:, is_old] = probabilities[:, is_old].sum(axis=1, keepdims=True) * earlier.probabilities
    logits = np.log(np.maximum(probabilities, 1e-30))
    if own.fits is None or earlier.fits is None:
        return Scores(logits)
    best = _best(logits)
    fits = own.fits & (best | ~_best(own.logits))
    fits[:, is_old] = earlier.fits
    return Scores(logits, fits)


def _best(logits: Array) -> Array:
    return np.asarray(np.arange(logits.shape[1]) == logits.argmax(axis=1)[:, None])
