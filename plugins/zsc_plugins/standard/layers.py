"""Fitting an output layer to labelled texts, on an encoder as it is or together with it. `head_scorer` reads both."""

import warnings

import numpy as np

import zsc
from zsc_plugins.neural.tuning_options import TuningOptions

# Strong, because the labels come from a model and many are wrong.
_PENALTY = 100.0


def frozen_head(vectors: zsc.Array, rows: zsc.Array, columns: zsc.Array) -> zsc.State:
    """A logistic regression from some rows of the vectors to their columns. Every column, from 0 on, must occur."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(vectors)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(C=1 / _PENALTY, class_weight="balanced").fit(
            scaler.transform(vectors[rows]), columns
        )
    weights = model.coef_ / scaler.scale_
    biases = model.intercept_ - weights @ scaler.mean_
    if len(weights) == 1:
        weights, biases = np.pad(weights, [(1, 0), (0, 0)]), np.pad(biases, (1, 0))
    return {"rows": weights, "biases": biases}


def tuned_head(
    encoder: zsc.TrainableEncoder, task: zsc.Task, options: TuningOptions, sharpening: TuningOptions | None = None
) -> zsc.State:
    """Tune a new layer and a copy of the encoder on the task's examples, and then on their own answers if asked to."""
    from zsc_plugins.neural.hardware import working_on
    from zsc_plugins.neural.tuned_network import Network
    from zsc_plugins.neural.tuning import seeded, sharpen, tune
    from zsc_plugins.standard.heads import LinearHead

    network = Network(encoder)
    with seeded(task.seed, network.device):
        head = LinearHead(network.vectors([task.examples[0].text]).shape[1], len(task.labels))
    with working_on(network.device):
        history = tune(network, head, task, options)
        if sharpening:
            sharpen(network, head, task, sharpening)
        return {"head": head.state(), "network": network.weights(), "tuning": history}
