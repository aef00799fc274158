"""Choosing how a model runs: converted for ONNX Runtime on a CPU, or in torch."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.hardware import Precision, int8_weight_bits, torch_precision, working_on
from zsc_plugins.neural.onnx_network import REFUSAL, OnnxNetwork

if TYPE_CHECKING:
    from zsc_plugins.neural.torch_network import TorchNetwork

T = TypeVar("T")

_CONVERTIBLE = {"bert", "mpnet", "roberta", "xlm-roberta"}
# Part of the name of every converted model and int8 vector. Raise it when a conversion would come out differently.
_CONVERSION = 3


@dataclass(frozen=True)
class Plan:
    """How a model runs here. It is known without loading the model, which cached vectors make needless."""

    checkpoint: Checkpoint
    masked: bool
    precision: str
    device: str
    converted: bool = False
    # How many bits the converted weights have, if they are not float32.
    bits: int | None = None

    @property
    def info(self) -> zsc.ModelInfo:
        return zsc.ModelInfo(self.checkpoint.name, self.checkpoint.revision, self.precision)

    @property
    def form(self) -> str:
        """The conversion's name in an export, which later releases must find too."""
        return f"{'masked' if self.masked else 'encoder'}-{f'int8-w{self.bits}' if self.bits else 'float32'}"

    def read_conversion(self, read: Callable[[Path], T]) -> T:
        name = self.form if self.checkpoint.is_exported else f"{self.form}-v{_CONVERSION}"
        return self.checkpoint.derived(name, partial(_convert, self), read)


@zsc.loaded_once
def plan_for(checkpoint: Checkpoint, masked: bool, asked: Precision, device: str) -> Plan:
    if checkpoint.is_exported:
        return _as_exported(checkpoint, masked, asked)
    if device == "cpu" and asked in ("auto", "int8", "float32"):
        bits = None if asked == "float32" else int8_weight_bits()
        precision = f"int8-w{bits}-v{_CONVERSION}" if bits else "float32"
        config = checkpoint.settings("config.json")
        kind = config.get("model_type")
        reason = f"zsc has no conversion for models of the type {kind!r}"
        if str(kind) in _CONVERTIBLE or (masked and kind == "t5" and config.get("feed_forward_proj") == "gated-gelu"):
            plan = Plan(checkpoint, masked, precision, device, converted=True, bits=bits)
            if not (reason := plan.read_conversion(_refusal)):
                return plan
        zsc.notice(f"{checkpoint.name} runs in torch, which is slower on a CPU: {reason}.")
    return Plan(checkpoint, masked, torch_precision(asked, device), device)


@zsc.loaded_once
def network_for(plan: Plan) -> "OnnxNetwork | TorchNetwork":
    if plan.converted:
        with working_on("cpu"):
            return plan.read_conversion(partial(OnnxNetwork, bits=plan.bits))
    from zsc_plugins.neural.torch_network import TorchNetwork

    return TorchNetwork(plan.checkpoint, plan.masked, plan.precision, plan.device)


def _as_exported(checkpoint: Checkpoint, masked: bool, asked: Precision) -> Plan:
    """The weights that the exporting machine chose, so that this one gives its answers."""
    if asked not in ("auto", "int8", "float32"):
        raise zsc.ZscError(f"An export cannot calculate in {asked}. Leave the option precision as it was.")
    plans = [Plan(checkpoint, masked, f"int8-w{bits}", "cpu", converted=True, bits=bits) for bits in (8, 7)]
    held = (plan for plan in plans if asked != "float32" and (checkpoint.folder / plan.form).exists())
    return next(held, Plan(checkpoint, masked, "float32", "cpu", converted=True))


def _refusal(folder: Path) -> str:
    return "" if (folder / "graph.onnx").exists() else (folder / REFUSAL).read_text()


def _convert(plan: Plan, folder: Path) -> None:
    zsc.notice(f"Converting {plan.checkpoint.name} for this CPU. This happens once.")
    from zsc_plugins.neural.conversion import convert

    with working_on("cpu"):
        convert(plan.checkpoint, plan.masked, plan.bits, folder)
