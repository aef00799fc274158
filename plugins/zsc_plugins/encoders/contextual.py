"""The `contextual` encoder."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.neural.exporting.copying import export_model
from zsc_plugins.neural.networks import network_for
from zsc_plugins.neural.output_layer import output_layer_of, whole_words_of
from zsc_plugins.neural.pretrained import Pretrained
from zsc_plugins.standard.word_encoder import BLANK, WORD

# Enough for the network to find texts of one length, and few enough for all their states to stay small.
_TEXTS_AT_ONCE = 256
_WORDS_AT_ONCE = 1024
# More than any model has positions for.
_CHARACTERS_READ = 20_000
# A word or any other sign, with the space before it, which some tokenizers read as a part of it.
_PIECE = re.compile(rf" ?(?:{WORD.pattern}|\S)")


class _Reading(NamedTuple):
    row: list[int]
    words: list[str]
    spans: list[slice]


@dataclass(frozen=True)
class Contextual(Pretrained):
    """Gives each word of a text a vector that depends on the words around it, as LOTClass and X-Class need."""

    model: Path | str = "google-bert/bert-base-uncased"
    max_tokens: Annotated[int, Ge(2)] = 192
    """How much of a text the model reads, in tokens, which are words or pieces of words. If a text is longer than this,
    or than the model can take, its end is left out."""
    pooling: Literal["mean", "cls"] = "mean"
    """Whether a whole text's vector is the mean of its tokens' vectors, or the first token's, which needs tuning."""

    def encode(self, texts: Sequence[str]) -> zsc.Array:
        rows = self._rows(texts)
        return np.stack(list(map(self._pooled, rows, network_for(self._plan(masked=False)).states(rows))))

    def model_info(self) -> zsc.ModelInfo:
        return self._plan(masked=False).info

    def export(self, folder: Path) -> str:
        return export_model(self._plan(masked=False), folder)

    def word_states(self, texts: Sequence[str]) -> Iterator[tuple[list[str], zsc.Array]]:
        for reading, states in chain.from_iterable(self._read(texts, masked=False)):
            yield reading.words, _word_means(states, reading.spans)

    def substitutes(
        self, texts: Sequence[str], wanted: Callable[[str], bool], limit: int
    ) -> Iterator[dict[int, list[str]]]:
        for chunk in self._read(texts, masked=True):
            places = [[place for place, word in enumerate(own.words) if wanted(word)] for own, _ in chunk]
            means = [_word_means(states, own.spans)[asked] for (own, states), asked in zip(chunk, places, strict=True)]
            likeliest = self._likeliest(np.concatenate(means), limit)
            yield from ({place: next(likeliest) for place in asked} for asked in places)

    def trainable(self) -> Any:
        return self._trainable(self._pooled, masked=False)

    def _pooled(self, row: list[int], states: Any) -> Any:
        if self._tokens.mask in row:
            return states[row.index(self._tokens.mask)]
        return states[0] if self.pooling == "cls" else states.mean(0)

    def _rows(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._reading(text).row for text in texts]

    def _read(self, texts: Sequence[str], masked: bool) -> Iterator[list[tuple[_Reading, zsc.Array]]]:
        with zsc.progress("Reading each word in its context", len(texts)) as advance:
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                readings = [self._reading(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
                states = network_for(self._plan(masked)).states([reading.row for reading in readings])
                advance(len(readings))
                yield list(zip(readings, states, strict=True))

    def _likeliest(self, states: zsc.Array, limit: int) -> Iterator[list[str]]:
        tokens, words = whole_words_of(self._checkpoint)
        weight, bias = (table[tokens] for table in output_layer_of(self._checkpoint))
        for start in range(0, len(states), _WORDS_AT_ONCE):
            for logits in states[start : start + _WORDS_AT_ONCE] @ weight.T + bias:
                best = np.argpartition(logits, -min(limit, len(words)))[-limit:]
                yield [words[one].lower() for one in best[np.argsort(-logits[best])]]

    def _reading(self, text: str) -> _Reading:
        """The text is tokenized a piece at a time, which tells the tokens of each word."""
        frame, tokens = self._frame, self._tokens
        pieces = [piece.group() for piece in islice(_PIECE.finditer(text[:_CHARACTERS_READ]), frame.room)]
        ids = [tokens.blank if BLANK in piece else own for piece, own in zip(pieces, tokens.ids(pieces), strict=True)]
        end = len(frame.before) + frame.room
        bounds = pairwise(accumulate(map(len, ids), initial=len(frame.before)))
        found = [
            (piece.strip().lower(), slice(start, stop))
            for piece, (start, stop) in zip(pieces, bounds, strict=True)
            if WORD.search(piece) and stop <= end
        ]
        row = [*frame.before, *islice(chain.from_iterable(ids), frame.room), *frame.after]
        return _Reading(row, [word for word, _ in found], [span for _, span in found])


def _word_means(states: zsc.Array, spans: Sequence[slice]) -> zsc.Array:
    # A word that the tokenizer drops has no tokens, and gets zeros.
    shares = np.zeros((len(spans), len(states)), np.float32)
    for own, span in zip(shares, spans, strict=True):
        own[span] = 1 / max(1, span.stop - span.start)
    return np.asarray(shares @ states)
