"""A masked model's output layer, and the tokens in it that are whole words."""

from pathlib import Path

import numpy as np

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.tokens import tokens_of


@zsc.loaded_once
def whole_words_of(checkpoint: Checkpoint) -> tuple[list[int], list[str]]:
    words = tokens_of(checkpoint).whole_words()
    return list(words), list(words.values())


@zsc.loaded_once
def output_layer_of(checkpoint: Checkpoint) -> tuple[zsc.Array, zsc.Array]:
    def save(folder: Path) -> None:
        from zsc_plugins.neural.torch_models import TokenStates

        layer = TokenStates(checkpoint, masked=True).output_layer.state_dict()
        folder.mkdir()
        np.save(folder / "weight.npy", layer["weight"].numpy())
        np.save(folder / "bias.npy", layer["bias"].numpy() if "bias" in layer else np.zeros(len(layer["weight"]), "f"))

    def read(folder: Path) -> tuple[zsc.Array, zsc.Array]:
        return np.load(folder / "weight.npy", mmap_mode="r"), np.load(folder / "bias.npy")

    return checkpoint.derived("output-layer", save, read)
