"""Loading a checkpoint through transformers. Importing this module imports torch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, Self

import torch
import transformers
from safetensors import safe_open
from torch.nn.utils.rnn import pad_sequence

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.failures import first_line, is_out_of_memory
from zsc_plugins.neural.hardware import working_on
from zsc_plugins.neural.model_files import how_to_replace, read_settings, weight_files

# For these, AutoModel would also build a decoder, which a sentence model neither uses nor has weights for.
_WITH_ENCODER_CLASS = ("t5", "mt5", "umt5", "t5gemma")
_TRIAL_TOKENS = 8


@contextmanager
def _reading(checkpoint: Checkpoint) -> Iterator[None]:
    """Silence transformers' loading reports, since zsc checks the weights itself, and name the model in errors."""
    logging = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with working_on("cpu"):
            yield
    except zsc.ZscError:
        raise
    except Exception as error:  # Each file format fails in its own way.
        raise zsc.ZscError(f"Cannot load the model {checkpoint.name}: {_explained(checkpoint, error)}") from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _explained(checkpoint: Checkpoint, error: Exception) -> str:
    if "trust_remote_code" in str(error):
        return "it needs code of its own, which zsc never runs. Choose another model."
    if isinstance(error, ImportError):
        return f"{first_line(error)}\nInstall that package, or choose another model."
    replace = how_to_replace(checkpoint.folder)
    # transformers tries tiktoken on any file that sentencepiece cannot read, and reports only that second failure.
    pieces = [file for file in checkpoint.folder.glob("*.model") if file.name != "tiktoken.model"]
    if pieces and "tiktoken" in str(error).lower():
        return f"sentencepiece cannot read its tokenizer, {pieces[0]}. {replace}"
    if file := _unreadable_file(checkpoint.folder):
        return f"its file {file} is damaged ({first_line(error)}). {replace}"
    return f"{first_line(error)}\n{replace} If that does not help, choose another model."


def _unreadable_file(folder: Path) -> Path | None:
    """The parsers behind transformers do not say which file they failed on."""
    weights = weight_files(folder, PurePosixPath(), lambda file: (folder / file).exists())
    for file in [*sorted(folder.glob("*token*.json")), *folder.glob("vocab.json"), *map(folder.joinpath, weights)]:
        try:
            if file.suffix == ".json":
                read_settings(file)
            elif file.suffix == ".bin":
                torch.load(file, "meta", weights_only=True)
            else:
                safe_open(file, "pt")
        except Exception:  # Each file format fails in its own way.
            return file
    return None


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    with _reading(checkpoint):
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder, trust_remote_code=False)
    # Where it finds no vocabulary, transformers builds a tokenizer that reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise zsc.ZscError(
            f"Cannot load the model {checkpoint.name}: its tokenizer knows no words, so tokenizer.json or the "
            f"vocabulary file is missing or empty. {how_to_replace(checkpoint.folder)}"
        )
    return tokenizer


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
    """Rows of token ids as one batch of the model's inputs, on its device."""
    unpadded = [torch.tensor(row, dtype=torch.long) for row in rows]
    ids = pad_sequence(unpadded, batch_first=True, padding_value=getattr(model.config, "pad_token_id", None) or 0)
    attended = pad_sequence([torch.ones_like(row) for row in unpadded], batch_first=True)
    return {"input_ids": ids.to(model.device), "attention_mask": attended.to(model.device)}


class TokenStates(torch.nn.Module):
    """Token ids to each token's last state. In a masked model, that is the input of the output layer.

    A masked T5 has one blank, the first word of its reply, and gives only the state for that.
    """

    def __init__(self, checkpoint: Checkpoint, masked: bool, precision: str = "float32") -> None:
        super().__init__()
        has_encoder_class = checkpoint.settings("config.json").get("model_type") in _WITH_ENCODER_CLASS
        plain_class = "AutoModelForTextEncoding" if has_encoder_class else "AutoModel"
        self.replies = masked and checkpoint.settings("config.json").get("model_type") in ("t5", "mt5")
        masked_class = "AutoModelForSeq2SeqLM" if self.replies else "AutoModelForMaskedLM"
        model = load_model(checkpoint, masked_class if masked else plain_class, precision)
        if masked and not self.replies:
            self.output_layer = model.get_output_embeddings()
            path = next((name for name, module in model.named_modules() if module is self.output_layer), None)
            if path is None or not isinstance(self.output_layer, torch.nn.Linear):
                raise zsc.ZscError(
                    f"The model {checkpoint.name} has no linear output layer, which zsc needs to score words. "
                    "Use a model such as FacebookAI/roberta-base."
                )
            model.set_submodule(path, torch.nn.Identity())
        # A model that was saved without its decoder says that it has none, but AutoModel builds one all the same.
        has_decoder = model.config.is_encoder_decoder or (hasattr(model, "encoder") and hasattr(model, "decoder"))
        self.model: Any = model.get_encoder() if has_decoder and not masked else model
        self._name = checkpoint.name

    def tried_on(self, device: str) -> Self:
        """Move to the device, and refuse a model that cannot read text there, such as one for images."""
        with working_on(device):
            self.to(device)
            try:
                with torch.no_grad():
                    self([[1] * _TRIAL_TOKENS])
            except Exception as error:  # Each kind of model fails in its own way.
                if is_out_of_memory(error):
                    raise
                raise zsc.ZscError(
                    f"The model {self._name} cannot read text on the device {device}: {first_line(error)}\n"
                    "Choose a model for text, or try the device cpu with the precision float32."
                ) from error
        return self

    def forward(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        inputs = padded(rows, self.model)
        states: torch.Tensor = (self.model.encoder if self.replies else self.model)(**inputs)[0]
        if self.replies:
            start = torch.full_like(inputs["input_ids"][:, :1], self.model.config.decoder_start_token_id)
            read = {"encoder_hidden_states": states, "encoder_attention_mask": inputs["attention_mask"]}
            states = self.model.decoder(start, **read, use_cache=False)[0]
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
