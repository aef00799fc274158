"""Running a converted model in ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeAlias

import numpy as np

import zsc
from zsc_plugins.neural.failures import is_out_of_memory
from zsc_plugins.neural.hardware import cpu_has, int8_weight_bits, thread_count, working_on

REFUSAL = "refused.txt"
# The tokens in one batch: enough to pay for reading the weights, yet few enough to stay in a core's cache.
# The faster the products, the more of the time goes to moving states, and the more the cache counts.
_BUDGET = 128 if cpu_has("AVX512VNNI") else 384

Pool: TypeAlias = Callable[[zsc.Array], zsc.Array]


def mean_state(states: zsc.Array) -> zsc.Array:
    return np.asarray(states.mean(axis=0))


class OnnxNetwork:
    """A converted model. Each core takes whole batches, which keeps it busy between the matrix products too."""

    def __init__(self, folder: Path, bits: int | None = None) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        if bits == 8 != int8_weight_bits():
            # They were exported on another CPU. This one's quick products would overflow, so it takes the exact ones.
            options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            self._session = onnxruntime.InferenceSession(
                folder / "graph.onnx",
                options,
                providers=["CPUExecutionProvider"],
                # The fused kernel is several times slower than the two that it replaces.
                disabled_optimizers=["SkipLayerNormFusion"],
                # Its fallback is the same provider again, announced on standard output.
                enable_fallback=False,
            )
        except Exception as error:
            # Any other error makes the cache take the graph for damaged.
            if is_out_of_memory(error):
                raise MemoryError from error
            raise
        # Most of a model's bytes are here, and a run reads few of the rows.
        self._words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))
        self._positions = np.load(folder / "positions.npy")
        self._inputs = {value.name for value in self._session.get_inputs()}
        self._position_bias = np.load(folder / "position_bias.npy") if "position_bias" in self._inputs else None

    def states(self, rows: Sequence[list[int]], pool: Pool = np.asarray, only_at: int | None = None) -> list[zsc.Array]:
        """For each row of token ids, `pool` of its tokens' states; with `only_at`, of that token's states alone."""

        def run(batch: list[int]) -> list[zsc.Array]:
            return [pool(states) for states in self._states(np.array([rows[index] for index in batch]), only_at)]

        batches = _batches_of_one_length(rows)
        with working_on("cpu"), ThreadPoolExecutor(thread_count() if len(batches) > 1 else 1) as threads:
            pooled = [one for batch in threads.map(run, batches) for one in batch]
        return [pooled[place] for place in np.argsort(np.concatenate(batches))]

    def _states(self, ids: zsc.Array, only_at: int | None) -> zsc.Array:
        count, length = ids.shape
        inputs = {"embedded": self._words[ids] + self._positions[:length]}
        if self._position_bias is not None:
            inputs["position_bias"] = np.ascontiguousarray(self._position_bias[..., :length, :length])
        if "positions" in self._inputs:
            wanted = np.ones(ids.shape, bool) if only_at is None else ids == only_at
            inputs["positions"] = np.nonzero(wanted)[1].reshape(count, -1, 1).astype(np.int64)
        states: zsc.Array = self._session.run(None, inputs)[0]
        return states


def _batches_of_one_length(rows: Sequence[list[int]]) -> list[list[int]]:
    by_length = defaultdict(list)
    for index, row in enumerate(rows):
        by_length[len(row)].append(index)
    batches = []
    for length, indices in by_length.items():
        count = min(len(indices), -(-len(indices) * length // _BUDGET))
        batches += [indices[start::count] for start in range(count)]
    # The largest go first, so that the cores finish together.
    return sorted(batches, key=lambda batch: -len(batch) * len(rows[batch[0]]))
