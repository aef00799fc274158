"""A copy of an encoder that is being tuned, or has been. Importing this module imports torch."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch

import zsc
from zsc_plugins.neural.hardware import as_current, has_bfloat16, working_on

_CHARACTERS_A_BATCH = 4000
# About as much of a text as an encoder reads.
_CHARACTERS_READ = 1000


class Network:
    """The weights are float32. The products are bfloat16 where that is native, unless the encoder asks for float32."""

    def __init__(self, encoder: zsc.TrainableEncoder) -> None:
        self.module: Any = encoder.trainable().eval()
        self.device = next(self.module.parameters()).device
        exact = getattr(encoder, "precision", "float32") == "float32"
        self.bfloat16 = not exact and has_bfloat16(str(self.device))

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        with (
            working_on(self.device),
            as_current(str(self.device)),
            torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=False),
        ):
            vectors: torch.Tensor = self.module(texts)
            return vectors.float()

    @torch.no_grad()
    def vectors(self, texts: Sequence[str]) -> zsc.Array:
        found: dict[str, zsc.Array] = {}
        with zsc.progress("Encoding with the tuned model", sum(map(_cost, set(texts)))) as advance:
            for batch in _batches(texts):
                with working_on(self.device):
                    found.update(zip(batch, self(batch).cpu().numpy(), strict=True))
                advance(sum(map(_cost, batch)))
        return np.stack([found[text] for text in texts])

    def weights(self) -> dict[str, zsc.Array]:
        with working_on(self.device):
            return {name: weight.detach().cpu().numpy() for name, weight in self.module.named_parameters()}


def tuned_encoder(encoder: zsc.TrainableEncoder, tuned: zsc.State) -> Callable[[Sequence[str]], zsc.Array]:
    """The encoder's function from texts to vectors, with the tuned weights in place of its own."""
    network, lock = Network(encoder), threading.Lock()
    weights = dict(network.module.named_parameters())
    if {name: tuple(own.shape) for name, own in weights.items()} != {
        name: saved.shape for name, saved in tuned.items()
    }:
        raise zsc.ZscError("The saved weights were tuned on an encoder of another shape. Restore it, or fit again.")
    for name, weight in weights.items():
        dtype = torch.bfloat16 if network.bfloat16 and weight.ndim > 1 else torch.float32
        with working_on(network.device):
            weight.data = torch.tensor(tuned[name], dtype=dtype, device=network.device)

    def encode(texts: Sequence[str]) -> zsc.Array:
        # One call uses every core, and a plugin's module may not be fit for several threads.
        with lock:
            return network.vectors(texts)

    return encode


def _cost(text: str) -> int:
    return 20 + min(len(text), _CHARACTERS_READ)


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    """Texts of like length together, so that little is padding."""
    waiting = sorted(dict.fromkeys(texts), key=len, reverse=True)
    while waiting:
        size = _CHARACTERS_A_BATCH // _cost(waiting[0])
        yield waiting[:size]
        del waiting[:size]
