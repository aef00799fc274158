"""Choosing the device and the number format."""

import os
from functools import cache
from importlib.metadata import version
from typing import Literal

import zsc

Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]


def chosen_device() -> str:
    return _resolve(zsc.device())


@cache
def _resolve(asked: str) -> str:
    # Importing torch takes longer than most short runs, so it is spared where the answer is plain.
    if asked == "cpu" or (asked == "auto" and version("torch").endswith("+cpu")):
        return "cpu"
    import torch

    if asked == "auto":
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.ones(1, device=asked).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise zsc.ZscError(
            f"Cannot use the device {asked!r}: {str(error).splitlines()[0]}\nUse cpu, cuda, cuda:N, mps or auto."
        ) from error
    return asked


def cpu_has(feature: str) -> bool:
    from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

    return bool(_multiarray_umath.__cpu_features__.get(feature))


def int8_weight_bits() -> int | None:
    """How many bits of a weight this CPU's int8 products can take; None if it has no fast ones."""
    if cpu_has("AVX512VNNI") or cpu_has("ASIMDDP"):
        return 8
    # AVX2 sums pairs of products in 16 bits, which full weights would overflow.
    return 7 if cpu_has("AVX2") else None


def torch_precision(asked: Precision, device: str) -> str:
    """The format for a model that runs in torch: half precision only where the hardware has it."""
    if asked == "int8":
        raise zsc.ZscError("The precision int8 is for BERT, RoBERTa and MPNet models on a CPU. Use the precision auto.")
    if asked != "auto":
        return asked
    return "bfloat16" if has_bfloat16(device) else "float32" if device == "cpu" else "float16"


def has_bfloat16(device: str) -> bool:
    import torch

    if device.startswith("cuda"):
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


@cache
def thread_count() -> int:
    """The cores that this process may use, or OMP_NUM_THREADS, which torch and NumPy obey too."""
    from joblib import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(limit if limit.isdigit() else cpu_count(only_physical_cores=True)))
