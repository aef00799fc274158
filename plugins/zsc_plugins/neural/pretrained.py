"""What the parts that run a transformer share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

from annotated_types import Ge

from zsc_plugins.neural.checkpoints import Checkpoint, find_checkpoint
from zsc_plugins.neural.hardware import Precision, chosen_device
from zsc_plugins.neural.networks import Plan, plan_for
from zsc_plugins.neural.tokens import Frame, Tokens, tokens_of


@dataclass(frozen=True)
class Pretrained:
    model: Path | str
    """The model to use: its name on the Hugging Face hub, or a folder that holds it."""
    revision: str | None = None
    """The version of the model on the hub: a branch, a tag or a commit. By default, zsc uses the copy that it already
    has, and otherwise downloads the newest."""
    precision: Precision = "auto"
    """How exactly the model calculates. `auto` takes the fastest number format that your hardware has, and `float32` is
    exact."""
    max_tokens: Annotated[int, Ge(2)] = 192
    """How much of a text the model reads, in tokens, which are words or pieces of words. If a text is longer than this,
    or than the model can take, its middle is left out."""

    runs_in_any_thread: ClassVar[bool] = True
    fixed_options = True

    def too_long(self, texts: Sequence[str]) -> list[bool]:
        return self._tokens.too_long(texts, self._frame)

    @property
    def _checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.model, self.revision)

    @property
    def _tokens(self) -> Tokens:
        return tokens_of(self._checkpoint)

    @property
    def _frame(self) -> Frame:
        return self._tokens.frame("", "", self.max_tokens)

    def _rows(self, texts: Sequence[str]) -> list[list[int]]:
        return self._tokens.framed(texts, self._frame)

    def _plan(self, masked: bool) -> Plan:
        return plan_for(self._checkpoint, masked, self.precision, chosen_device())

    def _trainable(self, pool: Callable[[list[int], Any], Any], masked: bool) -> Any:
        if self._checkpoint.is_exported:
            # An export has no weights for torch, even where that is installed.
            raise ModuleNotFoundError(name="torch")
        from zsc_plugins.neural.torch_models import TokenStates, Trainable

        return Trainable(TokenStates(self._checkpoint, masked).tried_on(chosen_device()), self._rows, pool)
