"""Choosing the device and the number format."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from importlib.metadata import version
from typing import Literal

import zsc
from zsc_plugins.neural.failures import first_line, is_out_of_memory

Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]

# torch shares one command queue among all threads on Apple's GPUs, and two threads at once kill the process.
_mps_lock = threading.RLock()


def chosen_device() -> str:
    if not zsc.exported_networks():
        return _resolve(zsc.device())
    if zsc.device() not in ("auto", "cpu"):
        raise zsc.ZscError(
            f"An export runs only on the CPU, and not on {zsc.device()!r}. Use the model it was made from."
        )
    return "cpu"


@cache
def _resolve(asked: str) -> str:
    # Importing torch takes longer than most short runs, so it is spared where the answer is plain.
    if asked == "cpu" or (asked == "auto" and version("torch").endswith("+cpu")):
        return "cpu"
    import torch

    if asked != "auto":
        if failure := _trial(asked):
            raise zsc.ZscError(f"Cannot use the device {asked!r}: {failure}\nUse cpu, cuda, cuda:N, mps or auto.")
        return asked
    found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    # A GPU counts as available even if it is too old for this build of torch.
    if found != "cpu" and (failure := _trial(found)):
        zsc.notice(f"The GPU ({found}) cannot be used, so zsc is using the CPU, which is slower. The reason: {failure}")
        return "cpu"
    return found


def _trial(device: str) -> str | None:
    """Why the device cannot do a small sum, or None if it can."""
    import torch

    try:
        with turn_on(device):
            (torch.ones(1, device=device) + 1).cpu()
    except Exception as error:  # Each kind of device fails in its own way.
        return first_line(error)
    return None


def turn_on(device: object) -> AbstractContextManager[object]:
    """Wait until this thread may use the device."""
    return _mps_lock if str(device).startswith("mps") else nullcontext()


@contextmanager
def working_on(device: object) -> Iterator[None]:
    """Take a turn on the device, and explain a shortage of memory, which is no bug."""
    try:
        with turn_on(device):
            yield
    except Exception as error:
        if isinstance(error, zsc.ZscError) or not is_out_of_memory(error):
            raise
        elsewhere = "close other programs" if str(device) == "cpu" else "use the device cpu"
        raise zsc.ZscError(
            f"The device {device} has too little memory for this model. Choose a smaller model, lower the option "
            f"max_tokens (or batch_size, when tuning on examples), or {elsewhere}."
        ) from error


def as_current(device: str) -> AbstractContextManager[object]:
    """torch puts its questions about number formats to the current GPU, which is the first unless it is told."""
    import torch

    return torch.cuda.device(device) if device.startswith("cuda:") else nullcontext()


def cpu_has(feature: str) -> bool:
    from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

    return bool(_multiarray_umath.__cpu_features__.get(feature))


def int8_weight_bits() -> int | None:
    """How many bits of a weight this CPU's int8 products can take, or None if it has no fast ones."""
    if cpu_has("AVX512VNNI") or cpu_has("ASIMDDP"):
        return 8
    # AVX2 sums pairs of products in 16 bits, which full weights would overflow.
    return 7 if cpu_has("AVX2") else None


def torch_precision(asked: Precision, device: str) -> str:
    """The format for a model that runs in torch: half precision only where the hardware has it."""
    if asked == "int8":
        raise zsc.ZscError(
            "The precision int8 works only for BERT, RoBERTa and MPNet encoders, and for the encoder reply, on a "
            "CPU. Set the option precision to auto."
        )
    if asked != "auto":
        return asked
    return "bfloat16" if has_bfloat16(device) else "float32" if device == "cpu" else "float16"


def has_bfloat16(device: str) -> bool:
    if device.startswith("cuda"):
        import torch

        with as_current(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and cpu_has("AVX512BF16")


@cache
def thread_count() -> int:
    """The cores that this process may use, or OMP_NUM_THREADS, which torch and NumPy obey too."""
    from joblib import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(limit if limit.isdigit() else cpu_count(only_physical_cores=True)))
