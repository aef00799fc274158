"""Converting a BERT-like model or a T5 for ONNX Runtime, and checking the result. Importing this imports torch."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.onnx_graph import Graph, Linear
from zsc_plugins.neural.onnx_network import REFUSAL, OnnxNetwork, mean_state
from zsc_plugins.neural.tokens import MASK, tokens_of
from zsc_plugins.neural.torch_models import TokenStates

_BATCHES, _TEXTS_A_BATCH = 8, 8
_LEAST_COSINE = 0.98
_LARGEST_GRAPH_BYTES = 2_000_000_000


def convert(checkpoint: Checkpoint, masked: bool, bits: int | None, folder: Path) -> None:
    """Fill `folder` with the converted model, or with the reason why it must run in torch."""
    folder.mkdir()
    module = TokenStates(checkpoint, masked).requires_grad_(False)
    base = module.model.base_model
    converted_layers = base if module.replies else base.encoder
    if sum(weight.numel() for weight in converted_layers.parameters()) * (1 if bits else 4) > _LARGEST_GRAPH_BYTES:
        (folder / REFUSAL).write_text("it is too large for one ONNX file")
        return

    tokens, has_mask = tokens_of(checkpoint), masked and not module.replies
    rows = _sample_rows(checkpoint, has_mask)
    with torch.inference_mode():
        inputs = _observe_inputs(module, rows[:-_TEXTS_A_BATCH])
        checked = rows[-_TEXTS_A_BATCH:]
        exact = module(checked).numpy()
        (_save_t5_embeddings if module.replies else _save_embeddings)(base, tokens.limit, folder)
    graph = _t5_graph(base, bits, inputs) if module.replies else _graph(module.model, masked, bits, inputs)
    (folder / "graph.onnx").write_bytes(graph.SerializeToString())

    expected = exact[np.array(checked) == tokens.mask] if has_mask else exact.mean(axis=1)
    converted = np.stack(OnnxNetwork(folder).states(checked, mean_state, tokens.mask if has_mask else None))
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


def _joined(inputs: dict[torch.nn.Module, zsc.Array], *layers: Any) -> Linear:
    """Layers that have the same input, as one."""
    mean, square = inputs[layers[0]]
    biases = [torch.zeros(layer.out_features) if layer.bias is None else layer.bias for layer in layers]
    weight = torch.cat([layer.weight for layer in layers]).numpy().T
    return Linear(weight, torch.cat(biases).numpy(), mean, np.sqrt(square))


def _save_embeddings(base: Any, limit: int, folder: Path) -> None:
    embeddings = base.embeddings
    first_position = 0 if base.config.model_type == "bert" else embeddings.padding_idx + 1
    positions = embeddings.position_embeddings.weight[first_position:]
    if base.config.model_type == "mpnet":
        np.save(folder / "position_bias.npy", base.encoder.compute_position_bias(torch.zeros(1, limit, 1)).numpy())
    else:
        positions = positions + embeddings.token_type_embeddings.weight[0]
    np.save(folder / "positions.npy", positions.numpy())
    np.save(folder / "words.npy", embeddings.word_embeddings.weight.numpy())


def _graph(model: Any, masked: bool, bits: int | None, inputs: dict[torch.nn.Module, zsc.Array]) -> ModelProto:
    """A graph from `embedded` (texts, tokens, d) to the last states. The texts are of one length, so none is padded.

    A masked model's gives only the states at `positions` (texts, masks, 1). MPNet also takes `position_bias`.
    """
    config, base, joined = model.config, model.base_model, partial(_joined, inputs)
    graph = Graph(bits, config.layer_norm_eps)
    states = graph.norm(graph.input("embedded", ["texts", "tokens", config.hidden_size]), base.embeddings.LayerNorm)
    bias = []
    if config.model_type == "mpnet":
        bias = ["", "", graph.input("position_bias", [1, "heads", "tokens", "tokens"])]

    for block in base.encoder.layer:
        query_key_value, attention_out, attention_norm = _attention_layers(block.attention, config.model_type)
        projected = graph.split(graph.linear(states, joined(*query_key_value)), 3)
        context = graph.op("MultiHeadAttention", *projected, *bias, num_heads=config.num_attention_heads)
        if masked and block is base.encoder.layer[-1]:
            # Nothing reads the other tokens after the last attention.
            positions = graph.input("positions", ["texts", "masks", 1], TensorProto.INT64)
            context, states = (graph.op("GatherND", value, positions, batch_dims=1) for value in (context, states))
        states = graph.norm(graph.op("Add", graph.linear(context, joined(attention_out)), states), attention_norm)
        wide = graph.op("Gelu", graph.linear(states, joined(block.intermediate.dense)))
        narrow = graph.linear(wide, joined(block.output.dense))
        states = graph.norm(graph.op("Add", narrow, states), block.output.LayerNorm)

    if masked:
        head = model.cls.predictions.transform if config.model_type == "bert" else model.lm_head
        norm = head.LayerNorm if config.model_type == "bert" else head.layer_norm
        states = graph.norm(graph.op("Gelu", graph.float_linear(states, joined(head.dense))), norm)
    return graph.finished(states)


def _attention_layers(attention: Any, kind: str) -> tuple[list[Any], Any, Any]:
    """The layers for the query, key and value; the layer for the output; and the norm."""
    if kind == "mpnet":
        return [attention.attn.q, attention.attn.k, attention.attn.v], attention.attn.o, attention.LayerNorm
    own, out = attention.self, attention.output
    return [own.query, own.key, own.value], out.dense, out.LayerNorm


def _save_t5_embeddings(model: Any, limit: int, folder: Path) -> None:
    attention = model.encoder.block[0].layer[0].SelfAttention
    np.save(folder / "position_bias.npy", attention.compute_bias(limit, limit).numpy())
    np.save(folder / "positions.npy", np.zeros((limit, 1), np.float32))
    np.save(folder / "words.npy", model.shared.weight.numpy())


def _t5_graph(model: Any, bits: int | None, inputs: dict[torch.nn.Module, zsc.Array]) -> ModelProto:
    """A graph from `embedded` and `position_bias` to the decoder's state before its first word, (texts, 1, d)."""
    config = model.config
    graph = Graph(bits, config.layer_norm_epsilon)

    def linear(value: str, *layers: Any) -> str:
        return graph.linear(value, _joined(inputs, *layers))

    def norm(value: str, layer: Any) -> str:
        return graph.op("SimplifiedLayerNormalization", value, layer.weight.numpy(), epsilon=graph.epsilon)

    def attended(states: str, out: Any, *given: str) -> str:
        context = graph.op("MultiHeadAttention", *given, num_heads=config.num_heads, scale=1.0)
        return graph.op("Add", states, linear(context, out))

    def fed_forward(states: str, layer: Any) -> str:
        dense = layer.DenseReluDense
        gate, value = graph.split(linear(norm(states, layer.layer_norm), dense.wi_0, dense.wi_1), 2)
        return graph.op("Add", states, linear(graph.op("Mul", graph.op("Gelu", gate), value), dense.wo))

    states = graph.input("embedded", ["texts", "tokens", config.d_model])
    bias = graph.input("position_bias", [1, "heads", "tokens", "tokens"])
    for first, last in (block.layer for block in model.encoder.block):
        own = first.SelfAttention
        projected = graph.split(linear(norm(states, first.layer_norm), own.q, own.k, own.v), 3)
        states = fed_forward(attended(states, own.o, *projected, "", "", bias), last)
    read = norm(states, model.encoder.final_layer_norm)

    shape = graph.op("Concat", graph.op("Shape", read, end=1), np.array([1, 1], np.int64), axis=0)
    states = graph.op("Expand", model.shared.weight[config.decoder_start_token_id].numpy(), shape)
    for first, middle, last in (block.layer for block in model.decoder.block):
        # A lone token can attend only to itself.
        own, cross = first.SelfAttention, middle.EncDecAttention
        states = graph.op("Add", states, linear(linear(norm(states, first.layer_norm), own.v), own.o))
        query = linear(norm(states, middle.layer_norm), cross.q)
        states = fed_forward(attended(states, cross.o, query, *graph.split(linear(read, cross.k, cross.v), 2)), last)
    return graph.finished(norm(states, model.decoder.final_layer_norm))
