"""The `reply` encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import zsc
from zsc_plugins.neural.exporting.copying import export_model
from zsc_plugins.neural.networks import Plan, network_for
from zsc_plugins.neural.onnx_network import mean_state
from zsc_plugins.neural.pretrained import Pretrained
from zsc_plugins.neural.tokens import Frame


@dataclass(frozen=True)
class Reply(Pretrained):
    """Puts each text as a question to an instruction-tuned T5 model, and takes the vector that begins its reply."""

    model: Path | str = "google/flan-t5-base"
    question: str = ""
    """A question to ask after every text."""

    @property
    def reads_one_aspect(self) -> bool:
        return bool(self.question)

    def encode(self, texts: Sequence[str]) -> zsc.Array:
        return np.stack(network_for(self._replying).states(self._rows(texts), mean_state))

    def model_info(self) -> zsc.ModelInfo:
        return self._replying.info

    def export(self, folder: Path) -> str:
        return export_model(self._replying, folder)

    @property
    def _frame(self) -> Frame:
        return self._tokens.frame("", self.question, self.max_tokens)

    @property
    def _replying(self) -> Plan:
        if self._checkpoint.settings("config.json").get("model_type") not in ("t5", "mt5"):
            raise zsc.ZscError(f"{self._checkpoint.name} is not a T5 model. Use one such as google/flan-t5-base.")
        plan = self._plan(masked=True)
        # T5 overflows in float16.
        return replace(plan, precision="float32") if plan.precision == "float16" else plan
