"""From a text's token states to one vector, the way a sentence-transformers model describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint

PoolingMode = Literal["auto", "mean", "cls", "max", "lasttoken", "pooler", "auto-pooler"]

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
    """Pooling modes, then steps: each a dense layer, or None for scaling to unit length."""

    modes: tuple[str, ...]
    steps: tuple[Dense | None, ...] = ()
    includes_prompt: bool = True

    def __call__(self, states: Any, prompt_length: int, library: Any = np) -> Any:
        """`states` (tokens, d) is an array of `library`: NumPy, or torch for tuning."""
        skipped = 0 if self.includes_prompt else prompt_length
        vector = library.concatenate([_pool(mode, states[skipped:], skipped, library) for mode in self.modes])
        for step in self.steps:
            if step is None:
                vector = vector / (library.linalg.vector_norm(vector) + 1e-12)
            else:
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
    raise zsc.ZscError(f"The model asks for the pooling {mode!r}, which zsc lacks. Set the option pooling to mean.")


@zsc.loaded_once
def pooling_of(checkpoint: Checkpoint, mode: PoolingMode) -> Pooling:
    if mode == "auto-pooler":
        mode = "auto" if checkpoint.settings("modules.json") else "pooler"
    if mode == "pooler":
        with np.load(checkpoint.derived("pooler.npz", lambda draft: _save_pooler(checkpoint, draft))) as pooler:
            return Pooling(("cls",), (Dense(pooler["weight"], pooler["bias"], tanh=True),))
    if mode != "auto":
        return Pooling((mode,))

    modes, includes_prompt = ["mean"], True
    steps: list[Dense | None] = []
    for module in checkpoint.settings("modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            settings = checkpoint.settings(f"{module['path']}/config.json")
            named = settings.get("pooling_mode") or [mode for flag, mode in _MODE_FLAGS.items() if settings.get(flag)]
            modes, includes_prompt = [named] if isinstance(named, str) else named, settings.get("include_prompt", True)
        elif kind == "Dense":
            steps.append(_dense(checkpoint, module["path"]))
        elif kind == "Normalize":
            steps.append(None)
        elif kind != "Transformer":
            raise zsc.ZscError(f"{checkpoint.name} has a module {kind}, which zsc lacks. Choose another model.")
    return Pooling(tuple(modes or ["mean"]), tuple(steps), includes_prompt)


def _dense(checkpoint: Checkpoint, path: str) -> Dense:
    import torch
    from safetensors.torch import load_file

    activation = checkpoint.settings(f"{path}/config.json").get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in ("Tanh", "Identity"):
        raise zsc.ZscError(
            f"{checkpoint.name} uses the activation {activation}, which zsc lacks. Choose another model."
        )
    file = checkpoint.folder / path / "model.safetensors"
    tensors = (
        load_file(file) if file.exists() else torch.load(file.with_name("pytorch_model.bin"), "cpu", weights_only=True)
    )
    weight = tensors["linear.weight"].float().numpy()
    return Dense(weight, tensors.get("linear.bias", torch.zeros(len(weight))).float().numpy(), activation == "Tanh")


def _save_pooler(checkpoint: Checkpoint, file: Path) -> None:
    from zsc_plugins.neural.torch_models import load_model

    pooler: Any = getattr(load_model(checkpoint, "AutoModel", pooler=True), "pooler", None)
    if not hasattr(pooler, "dense"):
        raise zsc.ZscError(f"{checkpoint.name} has no pooler layer. Set the option pooling to auto.")
    np.savez(file, **{name: weight.numpy() for name, weight in pooler.dense.state_dict().items()})
