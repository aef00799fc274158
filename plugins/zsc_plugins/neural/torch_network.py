"""Running any transformer in torch, on any device. Importing this module imports torch."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.failures import is_out_of_memory
from zsc_plugins.neural.hardware import working_on
from zsc_plugins.neural.onnx_network import Pool
from zsc_plugins.neural.torch_models import TokenStates

# The tokens in one batch: what stays in a CPU's cache, and what keeps a GPU busy.
CPU_BUDGET = 1024
GPU_BUDGET = 32768


class Batcher:
    """Runs rows in batches of like length under a token budget, which halves whenever the device runs out of memory."""

    def __init__(self, device: str) -> None:
        self.device = device
        self.budget = CPU_BUDGET if device == "cpu" else GPU_BUDGET

    def run(
        self, lengths: Sequence[int], forward: Callable[[list[int]], torch.Tensor]
    ) -> Iterator[tuple[int, zsc.Array]]:
        """Each row's index, with its part of what `forward` makes of a batch of indices."""
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        done = 0
        while done < len(order):
            longest = lengths[order[done]]
            batch = order[done : done + max(1, self.budget // longest)]
            with working_on(self.device), torch.inference_mode():
                try:
                    outputs = forward(batch).cpu().float().numpy()
                except RuntimeError as error:
                    if len(batch) == 1 or not is_out_of_memory(error):
                        raise
                    self.budget = len(batch) * longest // 2
                    zsc.notice(
                        f"The device ran out of memory, so zsc is going on with batches of {self.budget} tokens."
                    )
                    continue
            yield from zip(batch, outputs, strict=True)
            done += len(batch)


class TorchNetwork:
    """A model in torch."""

    def __init__(self, checkpoint: Checkpoint, masked: bool, precision: str, device: str) -> None:
        self._states = TokenStates(checkpoint, masked, precision).tried_on(device)
        self._batcher = Batcher(device)

    def states(self, rows: Sequence[list[int]], pool: Pool = np.asarray, only_at: int | None = None) -> list[zsc.Array]:
        """As `OnnxNetwork.states`."""
        pooled = {}
        found = self._batcher.run(list(map(len, rows)), lambda batch: self._states([rows[index] for index in batch]))
        for index, padded in found:
            own = padded[: len(rows[index])]
            pooled[index] = pool(own if only_at is None else own[np.equal(rows[index], only_at)])
        return [pooled[index] for index in range(len(rows))]
