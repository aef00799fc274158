"""Tuning an encoder until its examples lie near their labels' names. Importing this module imports torch."""

import torch

import zsc
from zsc_plugins.neural.hardware import working_on
from zsc_plugins.neural.tuned_network import Network
from zsc_plugins.neural.tuning import Head, tune
from zsc_plugins.neural.tuning_options import TuningOptions

_INVERSE_TEMPERATURE = 10.0


class LabelHead(Head):
    """Cosines with the labels' vectors. Unlike a new layer it is of use from the first step, so few steps suffice."""

    def __init__(self, labels: zsc.Array, device: torch.device) -> None:
        super().__init__()
        self._labels = torch.as_tensor(zsc.unit_length(labels - labels.mean(axis=0)), device=device).float()

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return _INVERSE_TEMPERATURE * torch.nn.functional.normalize(vectors) @ self._labels.T


def tuned_weights(
    encoder: zsc.TrainableEncoder, labels: zsc.Array, task: zsc.Task, options: TuningOptions
) -> zsc.State:
    network = Network(encoder)
    with working_on(network.device):
        tune(network, LabelHead(labels, network.device), task, options)
    return network.weights()
