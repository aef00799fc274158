"""The `sentence` encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint, find_checkpoint
from zsc_plugins.neural.exporting.copying import export_model
from zsc_plugins.neural.networks import network_for
from zsc_plugins.neural.pooling import PoolingMode, pooling_of
from zsc_plugins.neural.tokens import Frame
from zsc_plugins.neural.windows import Windowed


@dataclass(frozen=True)
class Sentence(Windowed):
    """Turns each text into a vector with a sentence model, so that texts of similar meaning get similar vectors."""

    model: Path | str = "sentence-transformers/all-mpnet-base-v2"
    pooling: PoolingMode = "auto"
    """How the vectors of a text's tokens become one vector. `auto` uses the model's own method, or the mean if it names
    none. `auto-pooler` falls back on `pooler` instead, which is the extra layer that SimCSE models use."""
    prompt: str | None = None
    """Words to put before every text, which some models expect. Give the words themselves, or the name of one of the
    model's own prompts. By default, the model's default prompt is used if it has one."""

    def encode(self, texts: Sequence[str]) -> zsc.Array:
        network, pool = network_for(self._plan(masked=False)), self._pool(np)
        return self._mean_of_windows(self._cased(texts), lambda rows: network.states(rows, pool))

    def model_info(self) -> zsc.ModelInfo:
        return self._plan(masked=False).info

    def export(self, folder: Path) -> str:
        return export_model(self._plan(masked=False), folder, pooling_of(self._checkpoint, self.pooling).derived)

    def whole_words(self) -> list[str]:
        return list(self._tokens.whole_words().values())

    def trainable(self) -> Any:
        import torch

        pool = self._pool(torch)
        return self._trainable(lambda _, states: pool(states), masked=False)

    def _pool(self, library: Any) -> Callable[[Any], Any]:
        pooling = pooling_of(self._checkpoint, self.pooling)
        return partial(pooling, prompt_length=len(self._frame.before) if self._prompt else 0, library=library)

    @property
    def _checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.model, self.revision, with_pooling=self.pooling.startswith("auto"))

    @property
    def _prompt(self) -> str:
        settings = self._checkpoint.settings("config_sentence_transformers.json")
        asked = settings.get("default_prompt_name") if self.prompt is None else self.prompt
        return str((settings.get("prompts") or {}).get(asked, asked) or "")

    @property
    def _frame(self) -> Frame:
        trained_length = self._checkpoint.settings("sentence_bert_config.json").get("max_seq_length")
        return self._tokens.frame(self._prompt, "", self.max_tokens, trained_length)

    def _rows(self, texts: Sequence[str]) -> list[list[int]]:
        return super()._rows(self._cased(texts))

    def _cased(self, texts: Sequence[str]) -> Sequence[str]:
        lower = self._checkpoint.settings("sentence_bert_config.json").get("do_lower_case")
        return [text.lower() for text in texts] if lower else texts


@dataclass(frozen=True)
class SmallSentence(Sentence):
    """The `sentence` encoder with a small model, which is about six times as fast."""

    model: Path | str = "sentence-transformers/all-MiniLM-L6-v2"
