"""The `mask` encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

import zsc
from zsc_plugins.neural.exporting.copying import export_model
from zsc_plugins.neural.networks import network_for
from zsc_plugins.neural.onnx_network import mean_state
from zsc_plugins.neural.output_layer import output_layer_of, whole_words_of
from zsc_plugins.neural.tokens import MASK, SLOT, Frame
from zsc_plugins.neural.windows import Windowed

_FILLER_BATCH = 256


@dataclass(frozen=True)
class Mask(Windowed):
    """Puts each text in a sentence with a blank, and takes a language model's vector for that blank."""

    model: Path | str = "FacebookAI/roberta-base"
    template: str = "{} In one word: <mask>."
    """The sentence, in which `{}` stands for the text and `<mask>` for the blank. If it has several blanks, their
    vectors are averaged."""

    def check(self) -> None:
        if self.template.count(SLOT) != 1 or MASK not in self.template:
            raise zsc.ZscError(
                f"The template {self.template!r} needs one {SLOT} for the text and a {MASK} for the blank, "
                f"as in '{SLOT} It is about {MASK}.'"
            )

    def encode(self, texts: Sequence[str]) -> zsc.Array:
        network = network_for(self._plan(masked=True))
        return self._mean_of_windows(texts, lambda rows: network.states(rows, mean_state, self._tokens.mask))

    def model_info(self) -> zsc.ModelInfo:
        return self._plan(masked=True).info

    def export(self, folder: Path) -> str:
        return export_model(self._plan(masked=True), folder)

    def output_layer(self) -> tuple[zsc.Array, zsc.Array]:
        return output_layer_of(self._checkpoint)

    def token_ids(self, words: Sequence[str]) -> list[list[int]]:
        ids = self._tokens.ids([f" {word}" for word in words])
        for word, own in zip(words, ids, strict=True):
            if not own:
                raise zsc.ZscError(f"The model {self.model} reads nothing in the word {word!r}. Use ordinary words.")
        return ids

    def fillers(self, template: str, texts: Sequence[str], limit: int) -> list[list[zsc.Word]]:
        from scipy.special import softmax

        asking = replace(self, template=template)
        (weight, bias), (tokens, words) = self.output_layer(), whole_words_of(self._checkpoint)
        found = []
        with zsc.progress("Asking the masked model", len(texts)) as advance:
            for start in range(0, len(texts), _FILLER_BATCH):
                states = asking.encode(texts[start : start + _FILLER_BATCH])
                for chances in softmax(states @ weight.T + bias, axis=1)[:, tokens]:
                    likeliest = np.argsort(-chances)[:limit]
                    found.append([zsc.Word(words[index], float(chances[index]), "mask") for index in likeliest])
                advance(len(states))
        return found

    def trainable(self) -> Any:
        mask = self._tokens.mask

        def at_masks(row: list[int], states: Any) -> Any:
            return states[[position for position, token in enumerate(row) if token == mask]].mean(dim=0)

        return self._trainable(at_masks, masked=True)

    @property
    def _frame(self) -> Frame:
        self.check()
        before, after = self.template.split(SLOT)
        return self._tokens.frame(before, after, self.max_tokens)
