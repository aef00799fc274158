"""Converting a BERT-like checkpoint for ONNX Runtime, and checking the result. Importing this module imports torch."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.onnx_graph import Block, Linear, Norm, Weights, build_graph
from zsc_plugins.neural.onnx_network import REFUSAL, OnnxNetwork
from zsc_plugins.neural.tokens import MASK, tokens_of
from zsc_plugins.neural.torch_models import TokenStates

_BATCHES, _TEXTS_A_BATCH = 8, 8
_LEAST_COSINE = 0.98
_LARGEST_GRAPH_BYTES = 2_000_000_000


def convert(checkpoint: Checkpoint, masked: bool, bits: int | None, folder: Path) -> None:
    """Fill `folder` with the converted model, or with the reason why it must run in torch."""
    folder.mkdir()
    module = TokenStates(checkpoint, masked)
    base = module.model.base_model
    if sum(weight.numel() for weight in base.encoder.parameters()) * (1 if bits else 4) > _LARGEST_GRAPH_BYTES:
        (folder / REFUSAL).write_text("it is too large for one ONNX file")
        return

    tokens = tokens_of(checkpoint)
    rows = _sample_rows(checkpoint, masked)
    with torch.inference_mode():
        inputs = _observe_inputs(module, rows[:-_TEXTS_A_BATCH])
        checked = rows[-_TEXTS_A_BATCH:]
        exact = module(checked).numpy()
        _save_embeddings(base, tokens.limit, folder)
    (folder / "graph.onnx").write_bytes(build_graph(_weights(module.model, masked, inputs), bits).SerializeToString())

    expected = exact[np.array(checked) == tokens.mask] if masked else exact.mean(axis=1)
    converted = OnnxNetwork(folder).vectors(
        checked, lambda states: states.mean(axis=0), tokens.mask if masked else None
    )
    cosine = torch.cosine_similarity(torch.from_numpy(expected), torch.from_numpy(converted)).mean().item()
    if not cosine >= (_LEAST_COSINE if bits else 0.9999):
        for file in folder.iterdir():
            file.unlink()
        (folder / REFUSAL).write_text(f"its converted vectors have a cosine of only {cosine:.3f} with the exact ones")


def _sample_rows(checkpoint: Checkpoint, masked: bool) -> list[list[int]]:
    """Batches of ordinary text, from short to long. A batch's rows are of one length, so no padding is observed."""
    tokens, texts = tokens_of(checkpoint), zsc.background_texts()
    rows = []
    for batch in range(_BATCHES):
        frame = tokens.frame("", f" It is {MASK}." if masked else "", max_tokens=6 + 4 * batch)
        starts = range(batch * _TEXTS_A_BATCH, (batch + 1) * _TEXTS_A_BATCH)
        rows += tokens.framed([" ".join(texts[2 * start : 2 * start + 8]) for start in starts], frame)
    return rows


def _observe_inputs(module: TokenStates, rows: list[list[int]]) -> dict[torch.nn.Module, zsc.Array]:
    """The mean and the mean square of each linear layer's inputs, (2, width)."""
    seen: dict[torch.nn.Module, list[torch.Tensor]] = {}

    def observe(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        values = inputs[0].flatten(0, -2)
        seen.setdefault(layer, []).append(torch.stack([values.mean(dim=0), values.square().mean(dim=0)]))

    layers = [layer for layer in module.modules() if isinstance(layer, torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(observe) for layer in layers]
    for start in range(0, len(rows), _TEXTS_A_BATCH):
        module(rows[start : start + _TEXTS_A_BATCH])
    for hook in hooks:
        hook.remove()
    return {layer: torch.stack(moments).mean(dim=0).numpy() for layer, moments in seen.items()}


def _save_embeddings(base: Any, limit: int, folder: Path) -> None:
    embeddings = base.embeddings
    first_position = 0 if base.config.model_type == "bert" else embeddings.padding_idx + 1
    positions = embeddings.position_embeddings.weight[first_position:]
    if base.config.model_type == "mpnet":
        np.save(folder / "position_bias.npy", base.encoder.compute_position_bias(torch.zeros(1, limit, 1)).numpy())
    else:
        positions = positions + embeddings.token_type_embeddings.weight[0]
    np.save(folder / "positions.npy", positions.detach().numpy())
    np.save(folder / "words.npy", embeddings.word_embeddings.weight.detach().numpy())


def _weights(model: Any, masked: bool, inputs: dict[torch.nn.Module, zsc.Array]) -> Weights:
    def linear(*layers: Any) -> Linear:
        mean, square = inputs[layers[0]]
        weight = torch.cat([layer.weight for layer in layers]).detach().numpy().T
        return Linear(weight, torch.cat([layer.bias for layer in layers]).detach().numpy(), mean, np.sqrt(square))

    def norm(layer: Any) -> Norm:
        return Norm(layer.weight.detach().numpy(), layer.bias.detach().numpy())

    kind, blocks = model.config.model_type, []
    for layer in model.base_model.encoder.layer:
        if kind == "mpnet":
            own = layer.attention.attn
            attention = linear(own.q, own.k, own.v), linear(own.o), norm(layer.attention.LayerNorm)
        else:
            own, out = layer.attention.self, layer.attention.output
            attention = linear(own.query, own.key, own.value), linear(out.dense), norm(out.LayerNorm)
        blocks.append(
            Block(
                *attention, linear(layer.intermediate.dense), linear(layer.output.dense), norm(layer.output.LayerNorm)
            )
        )

    head = None
    if masked and kind == "bert":
        head = linear(model.cls.predictions.transform.dense), norm(model.cls.predictions.transform.LayerNorm)
    elif masked:
        head = linear(model.lm_head.dense), norm(model.lm_head.layer_norm)
    return Weights(
        embedding_norm=norm(model.base_model.embeddings.LayerNorm),
        blocks=blocks,
        head=head,
        attention_heads=model.config.num_attention_heads,
        epsilon=model.config.layer_norm_eps,
        has_position_bias=kind == "mpnet",
    )
