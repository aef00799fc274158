"""From a text's token states to one vector, the way a sentence-transformers model describes it."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.failures import first_line
from zsc_plugins.neural.model_files import damaged, modules_in

PoolingMode = Literal["auto", "mean", "cls", "max", "lasttoken", "pooler", "auto-pooler"]

_POOLER = "pooler.npz"
# Older models have a flag for each mode. Where several are set, the vectors are joined in this order.
_MODE_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


class Dense(NamedTuple):
    weight: zsc.Array
    bias: zsc.Array
    tanh: bool


@dataclass(frozen=True)
class Pooling:
    """The modes make one vector of the states. Each step after that is a dense layer, or None to scale to length 1."""

    modes: tuple[str, ...]
    steps: tuple[Dense | None, ...] = ()
    includes_prompt: bool = True
    # The names under which the dense layers were derived from the model.
    derived: tuple[str, ...] = ()

    def __call__(self, states: Any, prompt_length: int, library: Any) -> Any:
        """`states` (tokens, d) is an array of `library`: NumPy, or torch for tuning."""
        skipped = 0 if self.includes_prompt else prompt_length
        vector = library.concatenate([_pool(mode, states[skipped:], skipped, library) for mode in self.modes])
        for step in self.steps:
            if step is None:
                vector = vector / (library.linalg.vector_norm(vector) + 1e-12)
            else:
                if step.weight.shape[1:] != (len(vector),):
                    raise zsc.ZscError(
                        f"The model's dense layer takes {step.weight.shape[-1]} numbers, but its pooling gives "
                        f"{len(vector)}. Its files may come from different models, so fetch it again."
                    )
                weight, bias = (library.asarray(array, device=vector.device) for array in (step.weight, step.bias))
                vector = library.tanh(weight @ vector + bias) if step.tanh else weight @ vector + bias
        return vector


def _pool(mode: str, states: Any, skipped: int, library: Any) -> Any:
    match mode:
        case "cls":
            return states[0]
        case "lasttoken":
            return states[-1]
        case "max":
            return library.amax(states, 0)
        case "mean":
            return states.mean(0)
        case "mean_sqrt_len_tokens":
            return states.sum(0) / len(states) ** 0.5
        case "weightedmean":
            weights = library.arange(len(states), dtype=states.dtype, device=states.device) + skipped + 1
            return weights @ states / weights.sum()
    raise zsc.ZscError(
        f"The model asks for the pooling {mode!r}, which zsc does not have. Set the option pooling to mean."
    )


@zsc.loaded_once
def pooling_of(checkpoint: Checkpoint, mode: PoolingMode) -> Pooling:
    if mode.startswith("auto") and not modules_in(checkpoint.folder):
        _refuse_unlisted_modules(checkpoint)
    if mode == "auto-pooler":
        mode = "auto" if modules_in(checkpoint.folder) else "pooler"
    if mode == "pooler":
        pooler = checkpoint.derived(_POOLER, partial(_save_pooler, checkpoint), _read_layer)
        return Pooling(("cls",), (Dense(*pooler, tanh=True),), derived=(_POOLER,))
    if mode != "auto":
        return Pooling((mode,))

    pooling = Pooling(("mean",))
    steps: list[Dense | None] = []
    derived = []
    for place, module in enumerate(modules_in(checkpoint.folder)):
        if module.kind == "Pooling":
            pooling = _described(checkpoint, str(module.path))
        elif module.kind == "Dense":
            derived.append(f"dense-{place}.npz")
            steps.append(_dense(checkpoint, str(module.path), derived[-1]))
        elif module.kind == "Normalize":
            steps.append(None)
        elif module.kind != "Transformer":
            raise zsc.ZscError(
                f"The model {checkpoint.name} has a module of the kind {module.kind}, which zsc cannot run. "
                "Choose another model."
            )
    return replace(pooling, steps=tuple(steps), derived=tuple(derived))


def _described(checkpoint: Checkpoint, path: str) -> Pooling:
    settings = checkpoint.settings(f"{path}/config.json")
    named = settings.get("pooling_mode") or [mode for flag, mode in _MODE_FLAGS.items() if settings.get(flag)]
    modes = tuple(named or ["mean"]) if isinstance(named, list) else (named,)
    return Pooling(modes, includes_prompt=settings.get("include_prompt", True))


def _refuse_unlisted_modules(checkpoint: Checkpoint) -> None:
    """A copy that has lost its modules.json must not pass for a model whose pooling is the mean."""
    for folder in checkpoint.folder.glob("[0-9]*_*/"):
        is_other = folder.name.endswith("_Pooling") and _described(checkpoint, folder.name) != Pooling(("mean",))
        if is_other or folder.name.endswith("_Dense"):
            raise zsc.ZscError(
                f"The model {checkpoint.name} has a folder {folder.name}, but lacks modules.json, which says how to "
                "use it. Copy the whole model again, or set the option pooling yourself."
            )


def _dense(checkpoint: Checkpoint, path: str, name: str) -> Dense:
    activation = str(checkpoint.settings(f"{path}/config.json").get("activation_function", "Tanh")).rpartition(".")[2]
    if activation not in ("Tanh", "Identity"):
        raise zsc.ZscError(
            f"The model {checkpoint.name} uses the activation {activation}, which zsc cannot run. Choose another model."
        )
    layer = checkpoint.derived(name, partial(_save_dense, checkpoint.folder / path), _read_layer)
    return Dense(*layer, tanh=activation == "Tanh")


def _save_dense(folder: Path, draft: Path) -> None:
    import torch
    from safetensors.torch import load_file

    file = folder / "model.safetensors"
    file = file if file.exists() else file.with_name("pytorch_model.bin")
    try:
        tensors = torch.load(file, "cpu", weights_only=True) if file.suffix == ".bin" else load_file(file)
        weight = tensors["linear.weight"].float().numpy()
    except Exception as error:  # Each file format fails in its own way.
        raise damaged(file, first_line(error)) from error
    np.savez(draft, weight=weight, bias=tensors.get("linear.bias", torch.zeros(len(weight))).float().numpy())


def _read_layer(file: Path) -> tuple[zsc.Array, zsc.Array]:
    with file.open("rb") as stream, np.load(stream) as layer:
        return layer["weight"], layer["bias"]


def _save_pooler(checkpoint: Checkpoint, file: Path) -> None:
    from zsc_plugins.neural.torch_models import load_model

    pooler: Any = getattr(load_model(checkpoint, "AutoModel", pooler=True), "pooler", None)
    if not hasattr(pooler, "dense"):
        raise zsc.ZscError(f"The model {checkpoint.name} has no pooler layer. Set the option pooling to auto.")
    np.savez(file, **{name: weight.numpy() for name, weight in pooler.dense.state_dict().items()})
