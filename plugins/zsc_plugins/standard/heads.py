"""The layers between a tuned network and the class logits. Importing this module imports torch."""

from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

import zsc
from zsc_plugins.neural.tuning import Head
from zsc_plugins.standard.word_logits import LabelWords, Scoring


class LinearHead(Head):
    """A new layer, as in ordinary fine-tuning."""

    def __init__(self, dimensions: int, classes: int) -> None:
        super().__init__()
        self.layer = torch.nn.Linear(dimensions, classes)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.layer(vectors)
        return logits

    def state(self) -> zsc.State:
        return {"rows": _array(self.layer.weight), "biases": _array(self.layer.bias)}


class WordHead(Head):
    """`LabelWords` with gradients. It reads the network's own output layer, which is tuned with the network."""

    # KPT's rate for the words' weights, which only its scoring learns.
    learning_rate = 0.06

    def __init__(self, words: LabelWords, scoring: Scoring, output_layer: torch.nn.Linear) -> None:
        super().__init__()
        self.words, self.scoring = words, scoring
        # In a tuple, so that torch does not count the layer's parameters as this module's too.
        self._output = (output_layer.weight, output_layer.bias)
        device = output_layer.weight.device
        self._tokens, self._token_words, self._token_shares = (
            torch.as_tensor(array, device=device) for array in (words.tokens, words.token_words, words.token_shares)
        )
        # The words laid out with a row a label. `_filled` marks the cells that hold one.
        counts = np.bincount(words.owners)
        self._filled = torch.as_tensor(np.arange(counts.max()) < counts[:, None], device=device)
        log_shares = torch.as_tensor(np.log(words.shares), device=device)
        self.log_shares = torch.nn.Parameter(log_shares, requires_grad=scoring == "mean-log")
        self._corrections = torch.zeros_like(log_shares)

    @torch.no_grad()
    def centre_on(self, vector: zsc.Array) -> None:
        """From now on, take from each word's logit what it is at this vector."""
        rows, biases = self._rows_and_biases()
        self._corrections = self._corrections - (rows @ torch.as_tensor(vector, device=rows.device) + biases)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        logits = functional.linear(vectors, *self._rows_and_biases())
        if self.scoring == "mean":
            return self._by_label(logits + self.log_shares, -torch.inf).logsumexp(dim=-1)
        return (self._by_label(logits, 0) * self._shares()).sum(dim=-1)

    def state(self) -> zsc.State:
        rows, biases = map(_array, self._rows_and_biases())
        return replace(self.words, shares=_array(self._shares()[self._filled])).head(rows, biases, self.scoring)

    def _shares(self) -> torch.Tensor:
        return self._by_label(self.log_shares, -torch.inf).softmax(dim=-1)

    def _by_label(self, values: torch.Tensor, padding: float) -> torch.Tensor:
        table = values.new_full((*values.shape[:-1], *self._filled.shape), padding)
        return table.masked_scatter(self._filled, values)

    def _rows_and_biases(self) -> tuple[torch.Tensor, torch.Tensor]:
        weight, bias = self._output
        biases = 0 if bias is None else self._mean_over_tokens(bias[:, None])[:, 0]
        return self._mean_over_tokens(weight), biases + self._corrections

    def _mean_over_tokens(self, table: torch.Tensor) -> torch.Tensor:
        rows = functional.embedding(self._tokens, table) * self._token_shares[:, None]
        return rows.new_zeros(len(self.log_shares), table.shape[1]).index_add(0, self._token_words, rows)


def _array(tensor: torch.Tensor) -> zsc.Array:
    return tensor.detach().cpu().numpy()
