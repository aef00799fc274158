"""What the encoders share that read a long text in several windows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Annotated

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.neural.pretrained import Pretrained


@dataclass(frozen=True)
class Windowed(Pretrained):
    max_tokens: Annotated[int, Ge(2)] = 192
    """How much of a text the model reads at once, in tokens, which are words or pieces of words."""
    windows: Annotated[int, Ge(1)] = field(default=1, kw_only=True)
    """A longer text is read in up to this many windows, whose vectors are averaged. If it needs more, its middle is
    left out."""

    def too_long(self, texts: Sequence[str]) -> list[bool]:
        frame = self._frame
        return self._tokens.too_long(texts, replace(frame, room=self.windows * frame.room))

    def _mean_of_windows(self, texts: Sequence[str], read: Callable[[list[list[int]]], list[zsc.Array]]) -> zsc.Array:
        windows = self._tokens.windows(texts, self._frame, self.windows)
        vectors = iter(read(list(chain.from_iterable(windows))))
        return np.stack([_mean(list(islice(vectors, len(own)))) for own in windows])


def _mean(vectors: Sequence[zsc.Array]) -> zsc.Array:
    if len(vectors) == 1:
        return vectors[0]
    # A mean is shorter than its vectors, which would set long texts apart from short ones.
    return np.asarray(zsc.unit_length(np.mean(vectors, axis=0)) * np.linalg.norm(vectors, axis=1).mean())
