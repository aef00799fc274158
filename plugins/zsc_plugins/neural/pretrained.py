"""The options that every part with a transformer has."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from annotated_types import Ge

from zsc_plugins.neural.checkpoints import Checkpoint, find_checkpoint
from zsc_plugins.neural.hardware import Precision
from zsc_plugins.neural.tokens import Frame, Tokens, tokens_of


@dataclass(frozen=True)
class Pretrained:
    model: Path | str
    """A name on the Hugging Face hub, or a local folder."""
    revision: str | None = None
    """The hub's branch, tag or commit. By default, the copy on disk or else the newest."""
    precision: Precision = "auto"
    """The number format: auto is the fastest that the hardware has, float32 is exact."""
    max_tokens: Annotated[int, Ge(2)] = 192
    """A text with more tokens than this, or than the model takes, keeps its head and its tail."""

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
