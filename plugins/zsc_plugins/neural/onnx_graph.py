"""The ONNX graph of a BERT-like encoder, in float32 or with int8 products."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

import zsc

_RUNTIME_OPS = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
_FLOAT_INPUTS = 16
_EVENING = 0.4


class Linear(NamedTuple):
    """A layer's weights (in, out) and bias, with the mean and root mean square of each input on ordinary text."""

    weight: zsc.Array
    bias: zsc.Array
    input_mean: zsc.Array
    input_rms: zsc.Array


class Norm(NamedTuple):
    weight: zsc.Array
    bias: zsc.Array


class Block(NamedTuple):
    query_key_value: Linear
    attention_out: Linear
    attention_norm: Norm
    widen: Linear
    narrow: Linear
    out_norm: Norm


@dataclass(frozen=True)
class Weights:
    """An encoder from the embeddings' norm on. `head` is what a masked model has before its output layer."""

    embedding_norm: Norm
    blocks: list[Block]
    head: tuple[Linear, Norm] | None
    attention_heads: int
    epsilon: float
    has_position_bias: bool


def build_graph(weights: Weights, bits: int | None) -> ModelProto:
    """A graph from `embedded` (texts, tokens, d) to the last states. The texts are of one length, so none is padded.

    With a head, it gives only the states at `positions` (texts, masks, 1). MPNet also takes `position_bias`.
    """
    graph = _Graph(bits, weights.epsilon)
    inputs = [
        helper.make_tensor_value_info(
            "embedded", TensorProto.FLOAT, ["texts", "tokens", len(weights.embedding_norm.bias)]
        )
    ]
    bias = []
    if weights.has_position_bias:
        inputs.append(
            helper.make_tensor_value_info("position_bias", TensorProto.FLOAT, [1, "heads", "tokens", "tokens"])
        )
        bias = ["", "", "position_bias"]
    if weights.head:
        inputs.append(helper.make_tensor_value_info("positions", TensorProto.INT64, ["texts", "masks", 1]))

    states = graph.norm("embedded", weights.embedding_norm)
    for block in weights.blocks:
        query_key_value = graph.split(graph.linear(states, block.query_key_value), 3)
        context = graph.op("MultiHeadAttention", *query_key_value, *bias, num_heads=weights.attention_heads)
        if weights.head and block is weights.blocks[-1]:
            # Nothing reads the other tokens after the last attention.
            context, states = (graph.op("GatherND", value, "positions", batch_dims=1) for value in (context, states))
        states = graph.norm(graph.op("Add", graph.linear(context, block.attention_out), states), block.attention_norm)
        wide = graph.op("Gelu", graph.linear(states, block.widen))
        states = graph.norm(graph.op("Add", graph.linear(wide, block.narrow), states), block.out_norm)
    if weights.head:
        dense, norm = weights.head
        states = graph.norm(graph.op("Gelu", graph.float_linear(states, dense)), norm)

    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )


def rounded_weights(weight: zsc.Array, bits: int) -> tuple[zsc.Array, zsc.Array]:
    """The weights in int8, and each column's step. With 7 bits, each pair of neighbours shares the range of one."""
    peak = np.abs(weight).max(axis=0)
    if bits == 7:
        peak = np.maximum(peak, np.abs(weight[:-1:2] + weight[1::2]).max(axis=0))
    step = peak / 127 + 1e-12
    return np.round(weight / step).astype(np.int8), step


class _Graph:
    """Collects nodes. Each method returns the name of the value that it adds."""

    def __init__(self, bits: int | None, epsilon: float) -> None:
        self.bits, self.epsilon = bits, epsilon
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def split(self, value: str, count: int) -> list[str]:
        outputs = [f"{value}.{index}" for index in range(count)]
        self.nodes.append(helper.make_node("Split", [value], outputs, axis=-1))
        return outputs

    def norm(self, value: str, norm: Norm) -> str:
        return self.op("LayerNormalization", value, norm.weight, norm.bias, epsilon=self.epsilon)

    def float_linear(self, value: str, layer: Linear) -> str:
        return self.op("Add", self.op("MatMul", value, layer.weight), layer.bias)

    def linear(self, value: str, layer: Linear) -> str:
        if self.bits is None:
            return self.float_linear(value, layer)

        # A few inputs are far larger than the rest and would use up the range, so they stay in float32.
        outliers = np.sort(np.argsort(-layer.input_rms * np.abs(layer.weight).max(axis=1))[:_FLOAT_INPUTS])

        # The others are evened out, and the weights take the difference on.
        weight_rms = np.sqrt(np.mean(layer.weight**2, axis=1))
        balance = (layer.input_rms + 1e-3) ** _EVENING / (weight_rms + 1e-6) ** (1 - _EVENING)
        weight, input_scale = layer.weight * balance[:, None], 1 / balance
        weight[outliers] = input_scale[outliers] = 0
        rounded, weight_step = rounded_weights(weight, self.bits)
        # The bias makes up for what rounding the weights does to the average input.
        bias = layer.bias + (layer.input_mean * input_scale) @ (weight - rounded * weight_step)

        tokens = self.op("Flatten", value, axis=2)
        product = self._int8_product(self.op("Mul", tokens, input_scale), rounded, weight_step)
        # A column of ones carries the bias, so that one pass over the output adds up all three terms.
        large = self.op("Gather", tokens, outliers.astype(np.int64), axis=1)
        padded = self.op("Pad", large, np.array([0, 0, 0, 1], np.int64), np.float32(1))
        total = self.op("Gemm", padded, np.vstack([layer.weight[outliers], bias]), product)
        shape = self.op("Concat", self.op("Shape", value, end=2), np.array([-1], np.int64), axis=0)
        return self.op("Reshape", total, shape)

    def _int8_product(self, tokens: str, weight: zsc.Array, weight_step: zsc.Array) -> str:
        """Each token has its own scale, so that a text's vector does not depend on its batch."""
        highest, lowest = (self.op(kind, tokens, axes=[1]) for kind in ("ReduceMax", "ReduceMin"))
        peak = self.op("Max", highest, self.op("Neg", lowest), np.float32(1e-12))
        step, zero = self.op("Mul", peak, np.float32(1 / 127)), np.uint8(128)
        zeros = self.op("Expand", zero, self.op("Shape", tokens, end=1))
        quantized = self.op("QuantizeLinear", tokens, self.op("Reshape", step, np.array([-1], np.int64)), zeros, axis=0)
        return self.op("MatMulIntegerToFloat", quantized, weight, step, weight_step, zero)

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name
