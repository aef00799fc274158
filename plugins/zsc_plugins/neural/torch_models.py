"""Loading a checkpoint through transformers. Importing this module imports torch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint


@contextmanager
def _reading(checkpoint: Checkpoint) -> Iterator[None]:
    """Silence transformers' loading reports, since zsc checks the weights itself, and name the model in errors."""
    logging = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # Each file format fails in its own way.
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise zsc.ZscError(
            f"Cannot load the model {checkpoint.name}: {reason}\nFetch it again, or choose another model."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    with _reading(checkpoint):
        return transformers.AutoTokenizer.from_pretrained(checkpoint.folder, trust_remote_code=False)


def load_model(checkpoint: Checkpoint, auto_class: str, precision: str = "float32", *, pooler: bool = False) -> Any:
    """The model as transformers' `auto_class` loads it. Weights that would be left random are an error."""
    with _reading(checkpoint):
        model, report = getattr(transformers, auto_class).from_pretrained(
            checkpoint.folder, dtype=getattr(torch, precision), trust_remote_code=False, output_loading_info=True
        )
    unused = ("decoder.",) if pooler else ("decoder.", "pooler.")
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise zsc.ZscError(
            f"The model {checkpoint.name} has no weights for {missing[0]}, so it was not trained for this use. "
            "Choose another model."
        )
    return model.eval()


def padded(rows: Sequence[Sequence[int]], model: Any) -> dict[str, torch.Tensor]:
    """Rows of token ids as a model's input."""
    width, pad = max(map(len, rows)), model.config.pad_token_id or 0
    ids = [[*row, *[pad] * (width - len(row))] for row in rows]
    attended = [[1] * len(row) + [0] * (width - len(row)) for row in rows]
    return {
        "input_ids": torch.tensor(ids, device=model.device),
        "attention_mask": torch.tensor(attended, device=model.device),
    }


class TokenStates(torch.nn.Module):
    """Token ids to each token's last state. In a masked model, that is the input of the output layer."""

    def __init__(self, checkpoint: Checkpoint, masked: bool, precision: str = "float32") -> None:
        super().__init__()
        model = load_model(checkpoint, "AutoModelForMaskedLM" if masked else "AutoModel", precision)
        if masked:
            self.output_layer = model.get_output_embeddings()
            path = next((name for name, module in model.named_modules() if module is self.output_layer), None)
            if path is None or not isinstance(self.output_layer, torch.nn.Linear):
                raise zsc.ZscError(f"{checkpoint.name} has no linear output layer. Use a model such as RoBERTa.")
            model.set_submodule(path, torch.nn.Identity())
        self.model: Any = model.get_encoder() if model.config.is_encoder_decoder and not masked else model

    def forward(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        states: torch.Tensor = self.model(**padded(rows, self.model))[0]
        return states


class Trainable(torch.nn.Module):
    """Texts to vectors, with gradients."""

    def __init__(
        self,
        states: TokenStates,
        tokenize: Callable[[Sequence[str]], list[list[int]]],
        pool: Callable[[list[int], torch.Tensor], torch.Tensor],
    ) -> None:
        super().__init__()
        self.states, self.tokenize, self.pool = states, tokenize, pool

    @property
    def output_layer(self) -> torch.nn.Module:
        layer: torch.nn.Module = self.states.output_layer
        return layer

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        rows = self.tokenize(texts)
        pairs = zip(rows, self.states(rows), strict=True)
        return torch.stack([self.pool(row, states[: len(row)]) for row, states in pairs])
